"""Export an experiment as Python scripts and a notebook. Every name is written with `repr`, so it cannot be code."""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Self

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.model_selection.splits import SplitPlan
from knn_core.neighbors import TIE_BREAK_SEED_SALT
from pages.text.csv_encoding import encode_csv, escape_csv_formula
from pages.views.lab.experiment import Experiment
from pages.views.lab.loaded_table import Arguments, LoadedTable

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["repr"] = repr
TEMPLATES.filters["keywords"] = lambda arguments: ", ".join(f"{name}={value!r}" for name, value in arguments.items())


@dataclass(frozen=True)
class ScriptExport:
    """A snapshot of an experiment, since a download is built after the page's run has ended."""

    source: LoadedTable
    dataset: PreparedDataset
    plan: SplitPlan
    classes: np.ndarray  # in the model's order; empty for regression
    prepare_arguments: Arguments
    model_arguments: Arguments
    k: int

    @classmethod
    def from_experiment(cls, experiment: Experiment) -> Self:
        data, validation = experiment.data, experiment.validation
        arguments = (data.prepare_arguments, experiment.model_arguments)
        return cls(data.source, data.dataset, validation.plan, validation.classes, *arguments, experiment.k)

    @property
    def estimator_type(self) -> str:
        return "Classifier" if self.dataset.task == "classification" else "Regressor"

    @property
    def table_file_name(self) -> str:
        """The name of the original file in the archive."""
        suffix = PurePath(self.source.file.name).suffix.lower()
        return "table" + (suffix if re.fullmatch(r"\.[a-z]{1,5}", suffix) else ".txt")

    @property
    def is_sampled(self) -> bool:
        """Whether cross-validation scored only some of the training rows."""
        return len(self.plan.validation_indices) < len(self.plan.train)

    def get_unused_name(self, name: str) -> str:
        """Return `name`, with underscores appended until no feature or label has it."""
        while name in (*self.dataset.features, self.dataset.label):
            name += "_"
        return name

    def build_prepared_table(self) -> pd.DataFrame:
        """Return the prepared rows, each with its fold number. Fold 0 is the test set."""
        y = self.dataset.y
        folds = np.full(len(y), -1)
        folds[self.plan.test] = 0
        for number, (train_indices, _) in enumerate(self.plan.folds, 1):
            folds[np.setdiff1d(self.plan.train, train_indices)] = number
        table = self.dataset.frame.copy()
        table[self.dataset.label] = [str(label) for label in y] if len(self.classes) else y
        table[self.get_unused_name("fold")] = folds
        if self.is_sampled:
            is_scored = np.isin(np.arange(len(y)), self.plan.validation_indices) | (folds == 0)
            table[self.get_unused_name("scored")] = is_scored.astype(int)
        return table[folds >= 0]

    def build_library_script(self) -> str:
        """Return exact.py, which calls knn_core on the original file."""
        return TEMPLATES.get_template("exact.py.jinja").render(export=self)

    def build_standalone_script(self) -> str:
        """Return study.py, which implements k-NN itself and must run on Python 3.10."""
        frame = self.dataset.frame
        return TEMPLATES.get_template("study.py.jinja").render(
            export=self,
            options=self.model_arguments,
            numeric_columns=[name for name in frame if frame[name].dtype != "category"],
            categorical_columns=[name for name in frame if frame[name].dtype == "category"],
            classes=[escape_csv_formula(str(label)) for label in self.classes],  # as they are written in prepared.csv
            positive=escape_csv_formula(str(self.model_arguments.get("positive"))),
            tie_seed=[TIE_BREAK_SEED_SALT, self.model_arguments["random_state"]],  # as in knn_core.neighbors
        )

    def build_notebook(self) -> str:
        sources = re.split(r"^# %%\n", self.build_standalone_script(), flags=re.MULTILINE)
        cells: list[dict[str, object]] = [
            {
                "cell_type": "code",
                "id": f"cell-{index}",
                "metadata": {},
                "execution_count": None,
                "outputs": [],
                "source": source.strip(),
            }
            for index, source in enumerate(sources)
        ]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}, indent=1)

    def build_archive(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("study.py", self.build_standalone_script())
            archive.writestr("study.ipynb", self.build_notebook())
            archive.writestr("prepared.csv", encode_csv(self.build_prepared_table()))
            archive.writestr("exact.py", self.build_library_script())
            archive.writestr(self.table_file_name, self.source.file.content)
        return buffer.getvalue()
