"""The course's symbols and terms, loaded from glossary.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pages.text.formatting import format_prose


class Term(NamedTuple):
    """A glossary entry.

    Attributes
    ----------
    name : str
        The symbol or term, as Markdown.
    step_id : str
        The step that teaches it, as lesson/step.
    pattern : str
        A regular expression that matches it in a page's text.
    definition : str
        Its definition, as Markdown.
    """

    name: str
    step_id: str
    pattern: str
    definition: str


def _parse_terms(entries: dict[str, list[str]]) -> list[Term]:
    return [
        Term(format_prose(name), step_id, pattern, format_prose(definition))
        for name, (step_id, pattern, definition) in entries.items()
    ]


_glossary = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SYMBOLS = _parse_terms(_glossary["symbols"])
TERMS = _parse_terms(_glossary["terms"])
SECTIONS = {"Symbols": SYMBOLS, "Terms": TERMS}
INTRODUCTION = "Each term is a link to the step that explains it with a picture."


@lru_cache(512)
def find_terms(text: str) -> list[Term]:
    """Return the symbols and terms that occur in `text`. Only symbols are case-sensitive."""
    text = " ".join(text.split())
    symbols = [symbol for symbol in SYMBOLS if re.search(symbol.pattern, text)]
    return symbols + [term for term in TERMS if re.search(term.pattern, text, re.IGNORECASE)]


def format_entries(terms: list[Term]) -> str:
    """Format `terms` as Markdown paragraphs, each linked to its step."""
    return "\n\n".join(f"**[{term.name}]({term.step_id})** · {term.definition}" for term in terms)
