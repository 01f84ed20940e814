"""The label, features and split that the settings select from a table."""

from collections.abc import Iterable
from functools import cached_property, partial
from zlib import crc32

from knn_core.errors import AmbiguousInputError
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.tables.column_roles import MAX_NUMERIC_CLASSES, ColumnRoles, infer_roles
from knn_core.tables.table_split import suggest_split_value
from pages.state.parameters import SettingValues
from pages.views.lab import parameters
from pages.views.lab.jobs import run_table_job
from pages.views.lab.loaded_table import Arguments, LoadedTable
from pages.views.lab.parameters import ROW_COUNT_SPLITS, SPLIT, SPLIT_VALUE, ColumnsSetting
from pages.views.lab.preparation import explain_no_features, prepare_with_text_labels
from pages.views.lab.scene import LabScene
from pages.views.lab.split_value import SplitValue, resolve_split_value


class DataSelection:
    """The settings of stages 2 to 4, applied to a table. An instance lasts for one run, and computes lazily."""

    def __init__(self, scene: LabScene, source: LoadedTable) -> None:
        self.scene = scene
        self.source = source
        self.table = source.parsed.table
        self.column_names: list[str] = list(self.table)
        self.columns_checksum = f"{crc32(repr(self.column_names).encode()) % 16**4:04x}"

    def get_column_names(self, setting: ColumnsSetting) -> list[str]:
        return [self.column_names[index] for index in self.scene[setting] or () if index < len(self.column_names)]

    def get_column_indices(self, names: Iterable[str]) -> tuple[int, ...]:
        selected = set(names)
        return tuple(index for index, name in enumerate(self.column_names) if name in selected)

    def sort_for_plotting(self, names: list[str]) -> list[str]:
        """Return `names` with the columns that have few distinct values last."""
        return sorted(names, key=lambda name: self.table[name][:500].nunique() <= MAX_NUMERIC_CLASSES)

    @property
    def is_label_confirmed(self) -> bool:
        return bool(self.get_column_names(parameters.LABEL))

    @cached_property
    def suggested_roles(self) -> ColumnRoles:
        """The inferred column roles for the confirmed label, or else for the most likely label."""
        default_roles = run_table_job(self.source, "default roles", None, partial(infer_roles, self.table))
        label = next(iter(self.get_column_names(parameters.LABEL)), default_roles.label)
        if label == default_roles.label:
            return default_roles
        return run_table_job(self.source, "roles", label, partial(infer_roles, self.table, label))

    @property
    def label(self) -> str:
        return self.suggested_roles.label

    @property
    def non_label_columns(self) -> list[str]:
        return [name for name in self.column_names if name != self.label]

    @property
    def task(self) -> str:
        return self.scene[parameters.TASK] or self.suggested_roles.task

    @property
    def is_classification(self) -> bool:
        return self.task == "classification"

    @property
    def features(self) -> list[str]:
        is_set = self.scene[parameters.FEATURES] is not None
        names = self.get_column_names(parameters.FEATURES) if is_set else self.suggested_roles.features
        return [name for name in names if name != self.label]

    @property
    def categories(self) -> list[str]:
        is_set = self.scene[parameters.CATEGORIES] is not None
        return self.get_column_names(parameters.CATEGORIES) if is_set else self.suggested_roles.categories

    @property
    def split_column(self) -> str | None:
        return next(iter(self.get_column_names(parameters.SPLIT_COLUMN)), None)

    @property
    def date_order(self) -> str:
        """The order of day and month for the controls. If it matters and is not set, `prepare` asks for it."""
        return self.scene[parameters.DATE_ORDER] or "day-first"

    @cached_property
    def upload_split(self) -> SplitValue | None:
        """The split value and its URL reference. None unless an upload is split by a column's value."""
        if self.scene[parameters.TABLE] or self.scene[SPLIT] != "value" or self.split_column is None:
            return None
        text = self.scene[SPLIT_VALUE]
        arguments = (text, "" if text else self.scene[parameters.SPLIT_REFERENCE], self.date_order)
        resolve = partial(resolve_split_value, self.table[self.split_column], *arguments)
        return run_table_job(self.source, "split value", (self.split_column, arguments), resolve)

    @cached_property
    def split_value(self) -> str:
        """The value or row count to split at. The default tests on the last period, or about a quarter of the rows."""
        if self.upload_split:
            return self.upload_split.text
        if self.scene[SPLIT_VALUE]:
            return self.scene[SPLIT_VALUE]
        if self.scene[SPLIT] in ROW_COUNT_SPLITS:
            return str(len(self.table) // 4)
        if self.split_column is None:
            return ""
        suggest = partial(suggest_split_value, self.table[self.split_column], self.date_order)
        return run_table_job(self.source, "default split value", (self.split_column, self.date_order), suggest)

    @cached_property
    def prepare_arguments(self) -> Arguments:
        arguments: Arguments = {"label": self.label, "features": self.features, "task": self.task}
        if spellings := self.scene[parameters.SPELLINGS]:
            arguments["spellings"] = spellings
        if categories := [name for name in self.categories if name in arguments["features"]]:
            arguments["categories"] = categories
        arguments["gaps"] = "keep" if self.scene[parameters.MISSING_VALUES] == "fill" else "drop"
        return arguments | self._build_split_arguments()

    def _build_split_arguments(self) -> Arguments:
        split = self.scene[SPLIT]
        arguments: Arguments = {"split": split}
        if split in parameters.COLUMN_SPLITS:
            if self.split_column is None:
                raise ValueError("The split needs a column. Choose one in stage 4, Split.")
            arguments["by"] = self.split_column
        if self.upload_split and not self.split_value:
            raise ValueError(
                f"Choose again which value of column {self.split_column!r} marks the test rows, in stage 4, Split. A "
                "link holds no value from your table, and the lab cannot tell from this file which one was chosen."
            )
        if split in ("random", "groups"):
            arguments["seed"] = self.scene[parameters.SEED]
        else:
            digits = self.split_value.replace(",", "").strip()
            arguments["at"] = int(digits) if split in ROW_COUNT_SPLITS and digits.isdecimal() else self.split_value
        if split == "value" and (date_order := self.scene[parameters.DATE_ORDER]):
            arguments["dates"] = date_order
        if dependence := self.scene[parameters.DEPENDENCE]:
            arguments["dependence"] = dependence
        return arguments

    @cached_property
    def dataset(self) -> PreparedDataset:
        if not self.features:
            raise ValueError(explain_no_features(self.suggested_roles))
        prepare = partial(prepare_with_text_labels, self.table, **self.prepare_arguments)
        return run_table_job(self.source, "dataset", repr(self.prepare_arguments), prepare)

    def check_independence(self) -> None:
        """Raise `AmbiguousInputError` if the question about related rows is unanswered."""
        if error := self.dataset.question:
            raise AmbiguousInputError(error.question, error.answers)  # a copy, since sessions may share the dataset

    def apply_answer(self, arguments: Arguments) -> None:
        """Update the settings to match `arguments` of `prepare`, which answer an `AmbiguousInputError`."""
        settings = (parameters.SPELLINGS, parameters.DATE_ORDER, parameters.DEPENDENCE, SPLIT)
        values: SettingValues = {setting: arguments[setting.name] for setting in settings if setting.name in arguments}
        if "split" in arguments:
            indices = self.get_column_indices([arguments["by"]]) if "by" in arguments else None
            values = {**values, **parameters.CLEARED_SPLIT_VALUE, parameters.SPLIT_COLUMN: indices}
        self.scene.set_values(values)

    def write_to_url(self) -> None:
        """Write the suggested columns and task to the URL, so that a link does not depend on the inference."""
        self.scene.update_values(
            {
                parameters.FEATURES: self.get_column_indices(self.features),
                parameters.CATEGORIES: self.get_column_indices(self.categories),
                parameters.COLUMNS_CHECKSUM: self.columns_checksum,
                parameters.TASK: self.task,
            }
        )
        self.scene.update_values({parameters.SPLIT_REFERENCE: self.upload_split.reference if self.upload_split else ""})
