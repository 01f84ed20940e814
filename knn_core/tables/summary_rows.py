"""Recognise the footnotes, totals and summaries among a table's rows. A line that could be data is data."""

import re
from itertools import pairwise

import numpy as np

from knn_core.tables.cell_grid import Line
from knn_core.tables.number_parsing import is_missing_number, is_quantity
from knn_core.tables.row_profile import NumericCell, RowProfile, Statistic, is_majority, is_unique_in_column

# The names of a summary row, and the statistic that it must then hold.
STATISTICS: dict[str, Statistic] = {
    "totals?|sums?|summe|gesamt|somme|suma|totale|totaal|итого|合计|合計": np.sum,
    "means?|averages?|avg|mittelwert|moyenne": np.mean,
    "median": np.median,
    "sd|std|stdev": lambda column: [column.std(), column.std(ddof=min(1, len(column) - 1))],
    "min": np.min,
    "max": np.max,
    "count": np.size,
}
SUMMARY_NAME = re.compile(rf"(?:grand |sub-?|column )?(?:{'|'.join(f'({names})' for names in STATISTICS)})\W*", re.I)


def is_footnote(line: Line, rows: list[Line], profile: RowProfile) -> bool:
    """Return whether `line`, which follows `rows`, is one cell of text that cannot be a value of its column."""
    if not rows or not len(line.filled_cells) == 1 < profile.filled_width:
        return False
    if is_quantity(text := line.filled_cells[0]) or is_missing_number(text):
        return False
    is_detached = line.number > rows[-1].number + 1 and rows[-1].number - rows[0].number == len(rows) - 1
    is_prose = ":" in text or len(text.split()) > 2 or text[0] in "*#"
    is_misplaced = line.find_column(text) in profile.numeric_columns
    is_short = len(line.cells) < profile.width
    return is_short or ((is_detached or is_prose or is_misplaced) and is_unique_in_column(text, line, rows))


def is_summary(line: Line, rows: list[Line], profile: RowProfile) -> bool:
    """Return whether `line` summarises `rows`. A passenger may be called Max, so the numbers must match the name."""
    words = [cell for cell in line.filled_cells if not is_quantity(cell) and not is_missing_number(cell)]
    name = next(filter(None, map(SUMMARY_NAME.fullmatch, words)), None)
    if name is None or not is_unique_in_column(name[0], line, rows):
        return _is_unnamed_total(line, rows, profile)
    index = line.find_column(name[0])
    statistic = list(STATISTICS.values())[(name.lastindex or 1) - 1]
    rows = [row for row in rows if not SUMMARY_NAME.fullmatch("".join(row.cells[index : index + 1]).strip())]
    if statistic is np.sum and is_majority(
        profile.check_numbers(line, rows, lambda cell: cell.is_nontrivial_sum() or cell.is_outlier())
    ):
        return True
    matches = list(profile.check_numbers(line, rows, lambda cell: cell.equals(statistic)))
    is_match = all(matches) or (statistic not in (np.min, np.max) and is_majority(matches))
    return is_match and all(word == name[0] or word.startswith("#") for word in words)


def _is_unnamed_total(line: Line, rows: list[Line], profile: RowProfile) -> bool:
    if len(rows) < 4 or profile.has_known_categories(line):
        return False
    required_count = 1 if len(line.filled_cells) < profile.filled_width else 2
    is_sum = all(profile.check_numbers(line, rows, NumericCell.is_sum))
    return is_sum and sum(profile.check_numbers(line, rows, NumericCell.is_nontrivial_sum)) >= required_count


def find_subtotals(rows: list[Line], profile: RowProfile) -> set[int]:
    """Return the numbers of lines such as "Adelie total", if most such lines sum the rows above them."""
    indices = [index for index, line in enumerate(rows) if "total" in "".join(line.cells).casefold()]
    candidates = [(rows[end], rows[start + 1 : end]) for start, end in pairwise([-1, *indices])]
    totals = [
        (line, block)
        for line, block in candidates
        if profile.count_numbers_and_words(line)[0] and all(profile.check_numbers(line, block, NumericCell.is_sum))
    ]
    is_nontrivial = any(any(profile.check_numbers(*pair, NumericCell.is_nontrivial_sum)) for pair in totals)
    return {line.number for line, _ in totals} if is_nontrivial and 2 * len(totals) > len(candidates) else set()
