"""The confusion matrix as a table in a figure."""

from collections.abc import Sequence

from knn_core._arrays import IntArray
from knn_core.model_selection.metrics import compute_confusion_matrix
from pages.board.spec import Cell, TableData


def build_confusion_table(y_true: IntArray, y_predicted: IntArray, class_names: Sequence[str]) -> TableData:
    """Return a table with a row for each true class and a column for each predicted class."""
    counts = compute_confusion_matrix(y_true, y_predicted, len(class_names))
    rows: list[list[Cell]] = [
        [(label, name), *(f"{count:,}" for count in counts[label])] for label, name in enumerate(class_names)
    ]
    return TableData(["truly", *(f"called {name}" for name in class_names)], rows)
