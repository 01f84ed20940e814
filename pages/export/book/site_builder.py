"""Generate the book's files from the same step definitions that the app displays."""

from collections.abc import Callable, Iterator
from inspect import cleandoc
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pages.course import glossary, registry, routes
from pages.course.lessons import conclusion, home_figure, illustrations
from pages.course.model import StepInputs
from pages.export.book.bundler import build_import_map
from pages.export.book.figures import BookFigure
from pages.export.book.markdown_renderer import get_page_url, render_blocks, render_inline
from pages.text.formatting import format_bullets, format_prose

BOOK_DIRECTORY = Path(__file__).parent
PAGES_DIRECTORY = BOOK_DIRECTORY.parents[1]
STEP_COUNT = sum(len(lesson.steps) for lesson in registry.LESSONS.values())
MAIN_FILE_NAMES = ["index.html", "book.css", *(f"{path}.html" for path in registry.GUIDED_LESSONS)]
HOME_FIGURE = BookFigure(
    "welcome",
    settings=[home_figure.K, home_figure.QUERY],
    controls=[home_figure.K],
    build_variant=lambda _: home_figure.build_home_figure(),
)


def _read_asset(relative_path: str) -> str:
    return (PAGES_DIRECTORY / relative_path).read_text(encoding="utf-8")


TEMPLATES = Environment(
    loader=FileSystemLoader(BOOK_DIRECTORY / "templates"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
TEMPLATES.filters |= {
    "cleandoc": cleandoc,
    "format_bullets": format_bullets,
    "format_prose": format_prose,
    "get_page_url": get_page_url,
    "render_blocks": render_blocks,
    "render_inline": render_inline,
}
TEMPLATES.globals |= {
    "conclusion": conclusion,
    "glossary": glossary,
    "home_figure": home_figure,
    "icon_url": "data:image/svg+xml," + quote(_read_asset("ui/icon.svg")),
    "registry": registry,
    "render_illustration": illustrations.render_illustration,
    "routes": routes,
}


def _render_page(template_name: str, root_url: str = "", **context: object) -> str:
    return TEMPLATES.get_template(template_name).render(root_url=root_url, **context)


def _build_script() -> str:
    """Return book.js, a classic script that checks the browser and installs the import map."""
    imports = build_import_map(BOOK_DIRECTORY / "web" / "book.js", PAGES_DIRECTORY)
    template = TEMPLATES.get_template("modules.js.jinja")
    loader = template.render(imports=imports, board_style=_read_asset("board/web/board.css"))
    return _read_asset("server/browser_support.js") + loader


def generate_files(on_step: Callable[[str], None]) -> Iterator[tuple[str, str]]:
    """Yield the relative path and the text of each file. `on_step` receives each step's ID before it is computed."""
    yield "book.js", _build_script()
    yield "book.css", _read_asset("export/book/web/book.css")
    built_steps = {}
    for lesson in registry.LESSONS.values():
        for step in lesson.steps.values():
            on_step(step.step_id)
            content = step.build_content(StepInputs())
            figure = BookFigure.from_step(step, content)
            built_steps[step.step_id] = (step, content, figure)
            yield f"pictures/{figure.name}.js", figure.serialize_variants()
            yield f"figures/{figure.name}.html", _render_page("figure.html", "../", title=step.title, figure=figure)
    for lesson in registry.GUIDED_LESSONS.values():
        steps = [built_steps[step.step_id] for step in lesson.steps.values()]
        yield f"{lesson.path}.html", _render_page("lesson.html", lesson=lesson, steps=steps)
    yield f"pictures/{HOME_FIGURE.name}.js", HOME_FIGURE.serialize_variants()
    yield "index.html", _render_page("index.html", figure=HOME_FIGURE)
    yield "glossary.html", _render_page("glossary.html")
    yield f"{routes.CONCLUSION_PAGE}.html", _render_page("conclusion.html")
