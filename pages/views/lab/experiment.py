"""The model that the settings describe, with its cross-validation and test results."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from knn_core import KNNClassifier, KNNRegressor, tune
from knn_core.model_selection.metrics import Score
from knn_core.model_selection.search_cost import estimate_tuning_cost
from knn_core.model_selection.tuning import CrossValidationResult, HoldoutResult
from pages.state.model_parameters import ModelOptions
from pages.text.formatting import format_number, format_percent
from pages.ui.session_cache import get_session_cached
from pages.views.lab import parameters
from pages.views.lab.data_selection import DataSelection
from pages.views.lab.jobs import run_table_job
from pages.views.lab.loaded_table import Arguments
from pages.views.lab.signature import compute_signature
from pages.workers.progress import report_progress

MAX_LIGHT_JOB_NANOSECONDS = 5e8
MIN_ASSUMED_FEATURES = 20  # categories add columns, and voting costs as much as a search over few features

type Model = KNNClassifier | KNNRegressor


class Experiment:
    """The settings of stage 5, applied to `data`. An instance lasts for one run, and computes lazily.

    The properties that start with `base_` ignore the threshold, so moving it needs no new neighbour search.
    """

    def __init__(self, data: DataSelection) -> None:
        self.data = data
        self.scene = data.scene
        self.options = ModelOptions(*(self.scene[setting] for setting in parameters.MODEL_SETTINGS))

    @cached_property
    def binary_classes(self) -> list[str]:
        """The rarer class among the training rows, then the other. Empty unless there are exactly two classes."""
        if not self.data.is_classification or len(classes := sorted(set(self.data.dataset.y))) != 2:
            return []
        y_train = np.delete(self.data.dataset.y, self.data.dataset.test)  # type: ignore[arg-type]
        first, second = classes
        return [first, second] if (y_train == first).sum() < (y_train == second).sum() else [second, first]

    @property
    def positive_class(self) -> str:
        rarer, commoner = self.binary_classes
        return commoner if self.scene[parameters.POSITIVE_CLASS] == "commoner" else rarer

    @property
    def threshold(self) -> float | None:
        threshold = self.scene[parameters.THRESHOLD]
        return threshold if self.binary_classes and threshold != parameters.NO_THRESHOLD else None

    @property
    def base_model_arguments(self) -> Arguments:
        """The estimator's arguments, without k. It always fills missing values, since a new row may have some."""
        arguments = self.options.to_estimator_arguments(self.data.is_classification)
        return arguments | {"gaps": "fill", "random_state": self.scene[parameters.SEED]}

    @property
    def model_arguments(self) -> Arguments:
        if self.threshold is None:
            return self.base_model_arguments
        return self.base_model_arguments | {"threshold": self.threshold, "positive": self.positive_class}

    @property
    def base_cache_key(self) -> str:
        return repr((self.data.source.cache_key, self.data.prepare_arguments, self.base_model_arguments))

    @property
    def cache_key(self) -> str:
        return repr((self.data.source.cache_key, self.data.prepare_arguments, self.model_arguments))

    def get_cached[T](self, name: str, create: Callable[[], T], extra_key: Hashable = None) -> T:
        """Return `create()`, cached in the session as `name` until the data, the model or `extra_key` changes."""
        return get_session_cached(name, (self.cache_key, extra_key), create)

    @property
    def is_heavy(self) -> bool:
        """Whether the jobs that search this dataset are scheduled as heavy."""
        model = KNNRegressor(**self.options.to_estimator_arguments(is_classification=False))
        feature_count = max(len(self.data.dataset.features), MIN_ASSUMED_FEATURES)
        return estimate_tuning_cost(model, len(self.data.dataset.y), feature_count) > MAX_LIGHT_JOB_NANOSECONDS

    @cached_property
    def base_validation(self) -> CrossValidationResult:
        self.data.check_independence()
        model = (KNNClassifier if self.data.is_classification else KNNRegressor)(**self.base_model_arguments)
        progress = partial(report_progress, "Cross-validating")
        validate = partial(tune, model, self.data.dataset, progress=progress, linear=True)
        return run_table_job(self.data.source, "tuning", self.base_cache_key, validate, self.is_heavy)

    @cached_property
    def validation(self) -> CrossValidationResult:
        if self.threshold is None:
            return self.base_validation
        apply_threshold = partial(self.base_validation.with_threshold, self.threshold, self.positive_class)
        return self.get_cached("threshold", apply_threshold)

    @property
    def k(self) -> int:
        return min(self.scene[parameters.K], max(self.validation.scores)) or self.validation.best_k

    @property
    def validation_score(self) -> Score:
        return self.validation.scores[self.k]

    @cached_property
    def model(self) -> Model:
        """The estimator, fitted on all the training rows."""
        return self.get_cached("model", partial(self.validation.fit, self.k), self.k)

    @cached_property
    def signature(self) -> str:
        data = self.data
        return compute_signature(data.source.read_options, data.prepare_arguments, self.model_arguments, self.k)

    @cached_property
    def test_result(self) -> HoldoutResult:
        validation = replace(self.validation, estimates=None)  # unused here, and the largest part of the pickle
        evaluate = partial(validation.test, self.k, partial(report_progress, "Scoring the test rows"))
        return run_table_job(self.data.source, "test", self.signature, evaluate, self.is_heavy)

    @property
    def error_name(self) -> str:
        return "error" if self.data.is_classification else "mean squared error"

    def format_error(self, error: float) -> str:
        return format_percent(error, 1) if self.data.is_classification else format_number(error)

    def describe_settings(self) -> str:
        """Return the model's settings, except k and the tie rules, as a phrase."""
        summary = self.options.format_summary()
        if self.threshold is None:
            return summary
        return f"{summary}, predicting {self.positive_class!r} from {format_percent(self.threshold)} of the vote"

    def describe_tie_rules(self) -> str:
        return self.options.format_tie_rules(self.data.is_classification)
