"""Find the features that predict the label by themselves, which is more often leakage than good luck."""

import numpy as np
import pandas as pd

from knn_core._validation import quote_value

SAMPLE_SIZE = 5000
MIN_EXPECTED_PAIRS = 10  # that would differ by chance; in a smaller table, any column may sort the labels
MAX_RELATIVE_DISAGREEMENT = {"classification": 0.02, "regression": 0.01}  # compared with random pairs of rows


def find_leaking_features(features: pd.DataFrame, y: np.ndarray, task: str) -> list[str]:
    """Return the features by which, once the rows are sorted, adjacent rows nearly always have the same label."""
    sample = np.random.RandomState(0).permutation(len(y))[:SAMPLE_SIZE]  # the file's order may follow the label
    targets = pd.factorize(y)[0][sample] if task == "classification" else y[sample] / np.abs(y).max()
    tolerance = MAX_RELATIVE_DISAGREEMENT[task]

    def is_leaking(column: pd.Series) -> bool:
        is_category = column.dtype == "category"
        values = (column.cat.codes if is_category else column).to_numpy()[sample]
        order = values.argsort(kind="stable")
        differences = np.diff(targets[order])
        if is_category:  # categories have no order, so only rows of one category are adjacent
            differences = differences[np.diff(values[order]) == 0]
        if task == "regression":
            chance_mean_square = 2 * targets.var()
            return (
                len(differences) >= 2 * MIN_EXPECTED_PAIRS and (differences**2).mean() <= tolerance * chance_mean_square
            )
        class_counts = np.bincount(targets)
        expected_count = (1 - ((class_counts / len(targets)) ** 2).sum()) * len(differences)
        boundary_count = 0 if is_category else np.count_nonzero(class_counts) - 1
        differing_count = np.count_nonzero(differences) - boundary_count
        return bool(expected_count >= MIN_EXPECTED_PAIRS and differing_count <= tolerance * expected_count)

    return [name for name, column in features.items() if is_leaking(column)]


def describe_leakage(names: list[str]) -> str:
    listed_names = ", ".join(map(quote_value, names[:3]))
    subject = f"Column {listed_names}" if len(names) == 1 else f"Each of {listed_names}"
    remainder = f" (and so do {len(names) - 3} more)" if len(names) > 3 else ""
    return (
        f"{subject} gives the label away{remainder}: by itself it predicts it almost perfectly. If it is worked out "
        "from the label, or is known only afterwards, this is data leakage, and you should leave it out. If you will "
        "really know it for new cases, the problem is simply an easy one."
    )
