"""Infer a table's label, its features, and the columns that would mislead a model."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._validation import quote_value
from knn_core.categories import format_as_text
from knn_core.tables.number_parsing import TextColumn, is_number, is_quantity, strip_unit_symbol

STRAY_TEXT_ADVICE = "Mend or empty any cell that is not a plain number"
MAX_CLASSES = 50
MAX_NUMERIC_CLASSES = 12  # a numeric column with more distinct values is taken for an amount
MAX_CATEGORIES = 300
MAX_SUGGESTED_CATEGORIES = 25
# Column names that suggest the label, in the order in which `_infer_label` tries them.
CLASS_NAMES = {"class", "label", "species", "diagnosis", "variety", "cultivar"}
LABEL_NAMES = CLASS_NAMES | {"target", "outcome", "quality", "response"}
LAST_COLUMN_NAMES = {"kind", "type", "category", "group", "status", "result", "y"}
EVENT_NAMES = {"survived", "survival", "died", "churn", "default", "purchase", "direction", "fraud", "spam", "admit"}
AMOUNT_NAMES = {"price", "sale price", "sales", "salary", "wage", "charges", "mpg", "medv", "tip", "rings", "balance"}
UNLIKELY_LABEL_NAMES = {"sex", "gender", "year", "age"}
ORANGE_ROLES = {"class": "label", "c": "label"} | dict.fromkeys(["meta", "m", "ignore", "i", "weight", "w"], "ignored")
ID_WORDS = {"id", "identifier", "rownames", "rowid", "unnamed", "idx"}  # as the first or last word of a name
ID_NAMES = {"", "index", "row", "no", "nr", "number", "row number", "case", "obs", "sample", "sample code number"}
CODE_NAMES = {"origin", "code", "region", "zip", "postcode", "category", "group", "type", "site", "batch"}


class ColumnRoles(NamedTuple):
    label: str
    features: list[str]
    task: str
    exclusion_reasons: dict[str, str]  # for each column that is neither the label nor a feature
    categories: list[str]  # the numeric columns that look like codes
    stray_text_columns: list[str]  # the columns that are excluded for text among their numbers


def infer_roles(table: pd.DataFrame, label: str | None = None) -> ColumnRoles:
    """Suggest the features and the task for `label`, which is inferred too if it is None."""
    label = _infer_label(table) if label is None else label
    roles = ColumnRoles(label, [], _infer_task(table[label]), {}, [], [])
    for index, (name, original) in enumerate(table.items()):
        if name == label:
            continue
        column = coerce_to_numbers(original)
        if _get_declared_role(table, name):
            roles.exclusion_reasons[name] = "the file's header says that it is not a feature"
        elif stray_text := _find_stray_text_in_feature(column):
            roles.exclusion_reasons[name] = f"{stray_text}. {STRAY_TEXT_ADVICE}"
            roles.stray_text_columns.append(name)
        elif reason := _find_exclusion_reason(index, column, table):
            roles.exclusion_reasons[name] = reason
        else:
            roles.features.append(name)
        if _normalize_header(name) in CODE_NAMES and _has_few_numbers(column):
            roles.categories.append(name)
    return roles


def coerce_to_numbers(column: pd.Series) -> pd.Series:
    """Return `column` as floats if its text is all numbers, such as money or zero-padded codes, or else unchanged."""
    if column.dtype == "category" or column.dtype.kind != "O":
        return column
    text = TextColumn.from_cells(format_as_text(column).to_numpy(object, na_value=""))
    if not text.is_numeric:
        return column
    if len(text.mark_examples) != 1 and "," in text.ambiguous_cell:
        raise ValueError(
            f"In column {quote_value(column.name)}, the comma in {text.ambiguous_cell} may mark decimals or "
            "thousands. Write it with a decimal point, and with nothing between the thousands."
        )
    decimal = "," if list(text.mark_examples) == [","] else "."
    return pd.Series(text.to_numbers(decimal), column.index, name=column.name)


def describe_stray_text(column: pd.Series, min_numeric_proportion: float = 0.5) -> str:
    """List the first cells that are not numbers, with their data rows. Return "" unless `column` is mostly numbers."""
    if column.dtype == "category" or is_numeric_dtype(column) or (values := column.dropna()).empty:
        return ""
    counts = Counter(map(str, values.iloc[:500].tolist()))
    if sum(counts[cell] for cell in counts if is_quantity(cell)) <= min_numeric_proportion * counts.total():
        return ""
    cells = [cell if isinstance(cell, str) else "0" for cell in column]
    indices = (index for index, amount in enumerate(strip_unit_symbol(cells)) if not is_number(amount))
    examples = [f"data row {index + 1} holds {cells[index]!r}" for index in islice(indices, 6)]
    return ", ".join(examples[:5]) + (", and there are more" if len(examples) > 5 else "")


def could_be_categorical(column: pd.Series, max_count: int = MAX_CATEGORIES) -> bool:
    """Return whether `column` has few enough distinct values to be categories, and not names or free text."""
    return column.nunique() <= min(max_count, max(2, column.count() / 2))


def has_default_names(table: pd.DataFrame) -> bool:
    return list(table) == [f"c{index + 1}" for index in range(table.shape[1])]


def _infer_label(table: pd.DataFrame) -> str:
    """Return the best candidate for the label. It may still have too many classes, or only one."""
    columns = {name: _parse_digits(column) for name, column in table.items()}  # much faster to index than `table`
    names = [
        name
        for index, (name, column) in enumerate(columns.items())
        if not _is_identifier(index, column, table) and _get_declared_role(table, name) != "ignored"
    ]
    headers = {name: _normalize_header(name) for name in reversed(names) if columns[name].count()}

    def find_named(vocabulary: set[str]) -> list[str]:
        return [name for name, header in headers.items() if header in vocabulary]

    names = [name for name in names if 2 * columns[name].count() >= len(table)] or list(table)
    first, last = names[0], names[-1]
    texts = [name for name in names if not is_numeric_dtype(columns[name]) and not describe_stray_text(columns[name])]
    discrete = [name for name in names if _has_classes(columns[name]) and headers.get(name) not in UNLIKELY_LABEL_NAMES]
    outer_texts = [name for name in (last, first) if name in texts and name in discrete]
    has_evident_text_label = last in outer_texts and len(set(texts) & set(discrete)) == 1
    candidates = [
        *(name for name in table if _get_declared_role(table, name) == "label"),
        *find_named(LABEL_NAMES),
        *(name for name in find_named(LAST_COLUMN_NAMES) if name == last and name in discrete),
        *(name for name in find_named(EVENT_NAMES) if name in discrete),
        *(name for name in find_named(AMOUNT_NAMES) if name not in texts and not has_evident_text_label),
        *outer_texts,
        *(name for name in [last] if name in discrete or (name in texts and _has_repeats(columns[name]))),
        *(name for name in [first, *texts] if name in discrete),
        # A table that ends in free text, such as a name, tends to start with its target.
        *(name for name in [last, *names] if name not in texts),
    ]
    return next(iter(candidates), last)


def _infer_task(label: pd.Series) -> str:
    label = _parse_digits(label)
    if is_numeric_dtype(label) and _normalize_header(label.name) in CLASS_NAMES and _has_repeats(label):
        is_amount = (label.dropna() % 1).any()
    else:
        is_amount = (is_numeric_dtype(label) or describe_stray_text(label)) and label.nunique() > 1
    return "regression" if is_amount and not _has_classes(label) else "classification"


def _find_stray_text_in_feature(column: pd.Series) -> str:
    if is_numeric_dtype(column):
        return ""
    # Ticket numbers, of which some have letters, are not a corrupted measurement.
    return describe_stray_text(column, 0.5 if could_be_categorical(column) else 0.8)


def _find_exclusion_reason(index: int, column: pd.Series, table: pd.DataFrame) -> str:
    is_numeric = is_numeric_dtype(column)
    if not (value_count := column.count()):
        return "it is empty"
    if 2 * value_count < len(column):
        return "more than half of it is missing"
    if not is_numeric and not could_be_categorical(column):
        return "it holds names, dates or free text, in which few rows are alike"
    if not is_numeric and column.nunique() > MAX_SUGGESTED_CATEGORIES:
        return f"it has {column.nunique()} categories, so few rows share one"
    if _is_identifier(index, column, table):
        return "it looks like an id or a row number, which can give the label away"
    if column.min() == column.max() if is_numeric else column.nunique() == 1:
        return "it is constant"
    if _normalize_header(column.name) == "year" and _has_few_numbers(column) and column.min() > 1800:
        return "it looks like the year of the study"
    return ""


def _is_identifier(index: int, column: pd.Series, table: pd.DataFrame) -> bool:
    name = str(column.name)
    words = _normalize_header(name).split()
    if ID_WORDS & {*words[:1], *words[-1:]}:
        return True
    if not is_numeric_dtype(column):
        return False
    values = column.to_numpy(float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if len(values) < 3 or (values != values.round()).any():
        return False
    has_r_default_name = re.fullmatch(r"X(\.\d)?|\.\.\.1", name) and not {"Y", "y"} & set(table)
    is_sorted_first_column = index == 0 and (np.diff(values) >= 0).all()
    is_row_number = np.ptp(values) == len(values) - 1 or is_sorted_first_column or has_r_default_name
    is_leading_column = index == 0 or (table.shape[1] > 10 and index < 3)
    is_serial_number = is_leading_column and has_default_names(table) and values.min() >= 10_000
    has_id_name = " ".join(words) in ID_NAMES and not name.isdigit()
    if is_serial_number or has_id_name:
        return len(np.unique(values)) > 0.8 * len(values)
    return bool(is_row_number) and len(np.unique(values)) == len(values)


def _normalize_header(name: object) -> str:
    """Return the words of a column name in lower case: "SalePrice" and "sale_price2" give "sale price"."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()))


def _parse_digits(column: pd.Series) -> pd.Series:
    """Return as numbers a column that was kept as text for its leading zeros or its length."""
    is_digits = column.dtype == "str" and column.str.isdigit().sum() == column.count()
    return coerce_to_numbers(column) if is_digits else column


def _get_declared_role(table: pd.DataFrame, name: str) -> str | None:
    return ORANGE_ROLES.get(table.attrs.get("roles", {}).get(name))


def _has_classes(column: pd.Series) -> bool:
    max_count = MAX_NUMERIC_CLASSES if is_numeric_dtype(column) else MAX_CLASSES
    return could_be_categorical(column, max_count) and column.nunique() >= 2


def _has_few_numbers(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and column.nunique() <= MAX_NUMERIC_CLASSES


def _has_repeats(column: pd.Series) -> bool:
    return column.nunique() <= column.count() / 2
