"""An experiment as a one-page HTML report, which is self-contained and has no scripts."""

import numpy as np
import pandas as pd

from knn_core.model_selection.metrics import list_score_warnings
from knn_core.tables.leakage import describe_leakage
from pages.views.lab import result_tables, score_figures
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import format_column_name, format_column_names
from pages.views.lab.parameters import MISSING_VALUES
from pages.views.lab.script_export import TEMPLATES
from pages.views.lab.stages.split import describe_test_set

CHART_WIDTH = 600
CHART_HEIGHT = 130


def build_report(experiment: Experiment, evaluation_note: str) -> str:
    data, result, validation = experiment.data, experiment.test_result, experiment.validation
    notes = [evaluation_note]
    if data.dataset.giveaways:
        notes.append(describe_leakage(data.dataset.giveaways))
    notes += [*list_score_warnings(result.score, result.baseline, result.classes), *validation.plan.notes]
    class_scores = None
    if data.is_classification:
        class_scores = result_tables.build_class_score_table(result.score, result.linear, result.classes)
    is_filled = data.scene[MISSING_VALUES] == "fill"
    return TEMPLATES.get_template("report.html").render(
        experiment=experiment,
        data=data,
        result=result,
        validation=validation,
        format_error=experiment.format_error,
        label=format_column_name(data.label),
        features=format_column_names(data.dataset.features),
        missing_value_policy="filled from the training rows" if is_filled else "dropped with their rows",
        test_set=describe_test_set(data),
        chart=_compute_chart_geometry(validation.curve.error),
        class_scores=class_scores,
        max_classes=score_figures.MAX_TABLE_CLASSES,
        has_confusion_matrix=0 < len(result.classes) <= score_figures.MAX_MATRIX_CLASSES,
        notes=notes,
    )


def _compute_chart_geometry(error_by_k: pd.Series) -> dict[str, object]:
    """Return the chart's size, its highest error, and the SVG coordinates of each k on a logarithmic axis."""
    y_max = 1.1 * error_by_k.max() or 1
    x = CHART_WIDTH * np.log(error_by_k.index) / np.log(max(error_by_k.index[-1], 2))
    y = CHART_HEIGHT * (1 - error_by_k / y_max)
    points = dict(zip(error_by_k.index, zip(x.round(1), y.round(1), strict=True), strict=True))
    return {"width": CHART_WIDTH, "height": CHART_HEIGHT, "points": points, "y_max": y_max}
