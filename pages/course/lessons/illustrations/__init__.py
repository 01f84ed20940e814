"""SVG illustrations of what a data set measures, shown where the data set first appears."""

from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from xml.etree import ElementTree


@cache
def render_illustration(name: str) -> str:
    """Return an `<img>` element that embeds `name`.svg, with the SVG's title as its alt text."""
    svg = Path(__file__).with_name(f"{name}.svg").read_bytes()
    alt_text = escape(ElementTree.fromstring(svg).findtext("{*}title", ""))
    return f'<img class="drawing" alt="{alt_text}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
