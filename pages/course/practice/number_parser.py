"""Parse a number in the forms that students type. The text is matched against patterns, never evaluated."""

import re

MAX_ANSWER_LENGTH = 40
SYMBOL_TRANSLATION = str.maketrans({"−": "-", "–": "-", "·": ".", "÷": "/", "’": "'"})
# A name or some working before the number, as in "k = 3" or "√5 ≈ 2.24". An inequality is not a prefix.
PREFIX = r"(?:.*(?<![<>!])[=≈~]|[a-z ]+:|about|approximately|approx\.?)"
# Only nouns that the questions count. Any other word, such as "thousand" or "squared", could change the value.
UNIT = r"(?:distance|neighbou?r|point|rank|row|unit|vote)s?"
NUMERAL = r"(?:[+-] ?)?[.,]?[0-9](?:[0-9.,' ]*[0-9])?"
NUMBER_PATTERN = re.compile(
    rf"(?:{PREFIX} ?)?"
    rf"(?P<number>(?P<numerator>{NUMERAL})(?: ?/ ?(?P<denominator>{NUMERAL}))? ?(?P<percent>%|per ?cent)?)"
    rf"(?: ?{UNIT})?[.,]?",
    re.IGNORECASE,
)
UNGROUPED_PATTERN = re.compile(r"(?P<integer>[0-9]*)(?:[.,](?P<decimals>[0-9]+))?")
GROUPED_PATTERN = re.compile(
    r"(?P<integer>[1-9][0-9]{0,2}(?P<separator>[.,' ])[0-9]{3}(?:(?P=separator)[0-9]{3})*)"
    r"(?:(?!(?P=separator))[.,](?P<decimals>[0-9]+))?"
)
AMBIGUOUS_SEPARATOR_PATTERN = re.compile(r"[1-9][0-9]{0,2}(?P<separator>[.,])[0-9]{3}")
FORMAT_HELP = "Type one number, such as `0.3` or `0,3` or `3/10` or `30%`."
NOT_A_NUMBER_MESSAGE = f"That does not read as a number. {FORMAT_HELP}"


class InvalidAnswerError(ValueError):
    """A response that cannot be graded, and does not count as an attempt. The message is shown to the student."""


class ParsedNumber(float):
    """A number with the precision at which it was typed: 0.30 and 30% both have two decimal places."""

    decimal_places: int | None  # None for a fraction, which is exact
    text: str  # without its prefix and unit, so it contains no Markdown


def _parse_numeral(numeral: str, is_large_count: bool) -> tuple[float, int]:
    """Return the value of `numeral` and its number of decimal places."""
    digits = numeral.lstrip("+- ")
    match = UNGROUPED_PATTERN.fullmatch(digits) or GROUPED_PATTERN.fullmatch(digits)
    if ambiguous := AMBIGUOUS_SEPARATOR_PATTERN.fullmatch(digits):
        if ambiguous["separator"] == "," and is_large_count:
            match = GROUPED_PATTERN.fullmatch(digits)
        elif ambiguous["separator"] == ",":
            raise InvalidAnswerError(
                "That comma could mark thousands or decimals. Use a point for decimals, or leave the comma out."
            )
        elif is_large_count:
            raise InvalidAnswerError(
                "That point could mark thousands or decimals. Type a whole number, with digits only."
            )
    if not match:
        raise InvalidAnswerError(NOT_A_NUMBER_MESSAGE)
    integer = re.sub(r"\D", "", match["integer"])
    decimals = match["decimals"] or ""
    value = float(f"{integer}.{decimals}")
    return -value if numeral.startswith("-") else value, len(decimals)


def parse_number(raw_text: str, is_large_count: bool = False) -> ParsedNumber:
    """Parse `raw_text`, or raise `InvalidAnswerError`. If `is_large_count`, the comma in "29,160" groups thousands."""
    text = " ".join(raw_text.translate(SYMBOL_TRANSLATION).split())
    if not text:
        raise InvalidAnswerError(f"The box is empty. {FORMAT_HELP}")
    if len(text) > MAX_ANSWER_LENGTH or not (match := NUMBER_PATTERN.fullmatch(text)):
        raise InvalidAnswerError(NOT_A_NUMBER_MESSAGE)
    numerator, decimal_places = _parse_numeral(match["numerator"], is_large_count)
    denominator, _ = _parse_numeral(match["denominator"] or "1", is_large_count)
    if denominator == 0:
        raise InvalidAnswerError("A fraction cannot have 0 underneath.")
    percent_exponent = 2 if match["percent"] else 0
    number = ParsedNumber(numerator / denominator / 10**percent_exponent)
    number.decimal_places = None if match["denominator"] else decimal_places + percent_exponent
    number.text = match["number"].strip()
    return number
