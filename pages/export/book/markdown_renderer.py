"""Render the course's Markdown as HTML. Formulas become MathML, which needs no script."""

import re

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pages.course.routes import parse_route, resolve_links


def _render_mathml(formula: str, options: dict[str, bool]) -> str:
    return convert(formula, display="block" if options["display_mode"] else "inline")


MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=_render_mathml)


def get_page_url(route: str) -> str:
    """Return the relative URL in the book of a route such as "voting/tally"."""
    page, settings = parse_route(route)
    return f"{page}.html#{settings['step']}" if settings else f"{page}.html"


def render_blocks(text: str) -> Markup:
    # The plugin recognises a display formula only as its own paragraph, so add a blank line on each side.
    text = re.sub(r"\$\$.*?\$\$", r"\n\g<0>\n", text, flags=re.DOTALL)
    return Markup(MARKDOWN.render(resolve_links(text, get_page_url)))


def render_inline(text: str) -> Markup:
    return Markup(MARKDOWN.renderInline(resolve_links(text, get_page_url)))
