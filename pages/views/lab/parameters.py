"""The lab's settings and their URL encoding. A URL refers to a column by its position, never by its name."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from knn_core.model_selection.search_cost import MAX_TUNED_K
from knn_core.tables.cell_grid import MAX_COLUMNS
from knn_core.tables.dates import DATE_ORDERS
from pages.state.model_parameters import build_model_settings
from pages.state.parameters import Choice, Seed, Setting, SettingValues, Slider
from pages.state.ranges import build_linear_range
from pages.text.formatting import format_percent

MAX_TEXT_LENGTH = 2000


@dataclass(frozen=True, eq=False)
class StringSetting(Setting[str]):
    def _parse(self, text: str) -> str:
        return text[:MAX_TEXT_LENGTH]


@dataclass(frozen=True, eq=False)
class ColumnsSetting(Setting[tuple[int, ...] | None]):
    """Column indices, or None until some are chosen. The URL has ranges of positions that count from 1: `2-5_8`."""

    def serialize(self, value: tuple[int, ...] | None) -> str:
        if not value:
            return "" if value is None else "none"
        # Along a run of consecutive indices, the index minus its rank is constant.
        groups = groupby(enumerate(value), lambda pair: pair[1] - pair[0])
        runs = [[index + 1 for _, index in group] for _, group in groups]
        return "_".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)

    def _parse(self, text: str) -> tuple[int, ...] | None:
        if text == "none":
            return ()
        indices: set[int] = set()
        for run in text.split("_", MAX_COLUMNS):
            first, _, last = run.partition("-")
            indices.update(range(max(int(first), 1) - 1, min(int(last or first), MAX_COLUMNS)))
        return tuple(sorted(indices))


@dataclass(frozen=True, eq=False)
class ReadOptionsSetting(Setting[Mapping[str, Any]]):
    """Arguments of `read_table`, as JSON. `types` maps each accepted argument to its type."""

    types: Mapping[str, type]
    sort_keys: bool = True

    def serialize(self, value: Mapping[str, Any]) -> str:
        return json.dumps(value, separators=(",", ":"), sort_keys=self.sort_keys) if value else ""

    def _parse(self, text: str) -> Mapping[str, Any]:
        try:
            return {name: value for name, value in json.loads(text).items() if type(value) is self.types.get(name)}
        except AttributeError, RecursionError:
            return self.default


class AutoSlider(Slider[int]):
    """A slider whose value is 0, and absent from the URL, until the user moves it."""

    def serialize(self, value: int) -> str:
        return str(value or "")


TABLE = StringSetting("table", "")  # empty for an upload
STAGE_IDS = ("data", "question", "features", "split", "choose", "test", "use")
STAGE = Choice("stage", "data", "Stage", {name: f"{number} {name.title()}" for number, name in enumerate(STAGE_IDS, 1)})
VIEW = StringSetting("view", "")  # a stage shows its first view unless this names another of its views

FORMAT_OPTION_TYPES = {"separator": str, "decimal": str, "header_line": int}
READ_OPTIONS = ReadOptionsSetting("reading", {}, FORMAT_OPTION_TYPES | {"sheet": str, "missing": dict})
# An upload's read options. `sheet` is an index. The key order is kept, because `compute_signature` hashes it.
CORRECTIONS = ReadOptionsSetting("corrections", {}, FORMAT_OPTION_TYPES | {"sheet": int}, sort_keys=False)
FILE_CHECKSUM = StringSetting("file", "")  # of the upload that CORRECTIONS applies to
COLUMNS_CHECKSUM = StringSetting("columns", "")  # of the names, so that indices are never applied to other columns

LABEL = ColumnsSetting("label", None)
FEATURES = ColumnsSetting("features", None)
CATEGORIES = ColumnsSetting("categories", None)
TASK = Choice("task", "", "Its values are", {"classification": "Classes", "regression": "Amounts"})
SPELLINGS = Choice("spellings", "", "Spellings", {"same": "One class", "different": "Different classes"})
MISSING_VALUES = Choice("gaps", "fill", "Gaps", {"fill": "Fill the gaps", "drop": "Drop rows with gaps"})

SPLIT = Choice(
    "split",
    "random",
    "Test on",
    {
        "random": "A quarter of the rows, at random",
        "first": "The first rows of the table",
        "last": "The last rows, as a series in time",
        "value": "Rows picked by a column's value",
        "groups": "A quarter of the groups, kept whole",
    },
)
ROW_COUNT_SPLITS = ("first", "last")  # for these, SPLIT_VALUE is a number of rows
COLUMN_SPLITS = ("value", "groups")  # these need SPLIT_COLUMN
SPLIT_COLUMN = ColumnsSetting("by", None)
SPLIT_VALUE = StringSetting("at", "")
SPLIT_REFERENCE = StringSetting("at_row", "")  # replaces SPLIT_VALUE in the URL of an upload: see split_value.py
CLEARED_SPLIT_VALUE: SettingValues = {SPLIT_VALUE: "", SPLIT_REFERENCE: ""}
DATE_ORDER = Choice("dates", "", "In its dates", DATE_ORDERS)
DEPENDENCE = Choice("dependence", "", "Related rows", {"copies": "Copies of one case", "none": "Separate cases"})
SEED = Seed()

MODEL_SETTINGS = build_model_settings(scaling="standard")
K = AutoSlider("k", 0, "Neighbours, k", range(1, MAX_TUNED_K + 1))  # 0 selects the best k
NO_THRESHOLD = 0.5  # the class with the most votes wins, and the tie rule applies
THRESHOLD = Slider(
    "threshold",
    NO_THRESHOLD,
    "Threshold",
    build_linear_range(0.05, 0.95, 0.05),
    format_value=lambda threshold: "most votes" if threshold == NO_THRESHOLD else format_percent(threshold),
    marks=(0.05, NO_THRESHOLD, 0.95),
)
POSITIVE_CLASS = Choice("positive", "rarer", "Look for", {"rarer": "The rarer class", "commoner": "The commoner class"})

# A change of label, columns or file invalidates the settings in its list.
LABEL_SETTINGS: list[Setting[Any]] = [TASK, SPELLINGS, FEATURES, CATEGORIES, K, THRESHOLD, POSITIVE_CLASS]
SPLIT_SETTINGS: list[Setting[Any]] = [SPLIT, SPLIT_COLUMN, SPLIT_VALUE, SPLIT_REFERENCE, DATE_ORDER, DEPENDENCE]
COLUMN_SETTINGS: list[Setting[Any]] = [COLUMNS_CHECKSUM, LABEL, *LABEL_SETTINGS, MISSING_VALUES, *SPLIT_SETTINGS]
FILE_SETTINGS: list[Setting[Any]] = [READ_OPTIONS, FILE_CHECKSUM, CORRECTIONS, *COLUMN_SETTINGS]
ALL_SETTINGS: list[Setting[Any]] = [TABLE, STAGE, VIEW, *FILE_SETTINGS, SEED, *MODEL_SETTINGS]
