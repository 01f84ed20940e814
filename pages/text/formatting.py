"""Format numbers, lists and paragraphs consistently on every page."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark", {"html": False})  # for text that Streamlit does not render
TIE_CONVENTION = "Points as near as the k-th also vote, and a tied vote is settled by lot."
TIE_SCORING = "In a score, a tied vote counts as its chance of being wrong, such as half a mistake."
CAPTION_DETAILS_SEPARATOR = "\n"  # the rest of a figure's caption is collapsed behind "Details"
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def format_prose(text: str) -> str:
    """Unwrap the paragraphs of Markdown `text`, and prevent line breaks inside expressions such as "k = 7"."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))
    parts = re.split(r"(\$.+?\$)", "\n\n".join(paragraphs))
    for index in range(0, len(parts), 2):  # the odd parts are LaTeX
        part = re.sub(r" ([=+−×→]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", parts[index])
        part = re.sub(r"R\*(?!\*)", r"R\\*", part)  # the asterisk of the Bayes risk is not emphasis
        parts[index] = re.sub(r"(?<=-)(?=NN)|(?<=R\\\*)(?=\()", "\N{WORD JOINER}", part)
    return "".join(parts)


def format_percent(proportion: float, decimals: int = 0) -> str:
    """Format `proportion` as a percentage. One that would be rounded to 0% or 100% becomes "<1%" or ">99%"."""
    resolution = 10 ** -(decimals + 2)
    if 1e-12 < proportion < resolution / 2:
        return f"<{resolution:.{decimals}%}"
    if 1 - resolution / 2 <= proportion < 1 - 1e-12:
        return f">{1 - resolution:.{decimals}%}"
    return f"{proportion:.{decimals}%}"


def format_number(value: float, significant_digits: int = 3) -> str:
    """Format `value` with thousands separators, a Unicode minus sign and no exponent."""
    rounded = float(f"{value:.{significant_digits}g}")
    return f"{rounded:,.12f}".rstrip("0").rstrip(".").replace("-", "−")


def format_count(count: float, noun: str, plural: str = "") -> str:
    """Return text such as "1 row" or "2 rows". `plural` is needed only if it is irregular."""
    return f"{format_number(count, 6)} {noun if count == 1 else plural or noun + 's'}"


def format_list(items: Iterable[object]) -> str:
    """Return text such as "a, b and c"."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def format_conventions(k: int | str, scaling: str = "no scaling", metric: str = "Euclidean") -> str:
    """Return the collapsed part of a caption, which states the model's parameters and the tie rules."""
    return f"{CAPTION_DETAILS_SEPARATOR}k = {k}, {metric} distance, {scaling}. {TIE_CONVENTION} {TIE_SCORING}"


def spell_number(count: float) -> str:
    """Return an integer from 0 to 10 as a word, and any other number in digits."""
    return NUMBER_WORDS[int(count)] if count in range(len(NUMBER_WORDS)) else format_number(count, 6)


def format_times(count: int) -> str:
    """Return "once", "twice", "three times" and so on."""
    return {1: "once", 2: "twice"}.get(count, f"{spell_number(count)} times")


def format_bullets(items: Iterable[str], marker: str = "-") -> str:
    return "\n".join(f"{marker} {format_prose(item)}" for item in items)


def format_out_of(count: int, total: int) -> str:
    """Return text such as "none of the 5", "2 of the 5" or "all 5"."""
    if count == 0:
        return f"none of the {total}"
    return f"all {total}" if count == total else f"{count} of the {total}"


def label_proportions(names: Iterable[str], proportions: Iterable[float]) -> list[tuple[str, float]]:
    """Return pairs such as ("mass 25%", 0.25), for the segments of a stacked bar."""
    return [(f"{name} {format_percent(value)}", value) for name, value in zip(names, proportions, strict=True)]
