"""k-nearest neighbours, with ties decided as they would be in exact arithmetic.

Read `by_hand` first: it is the whole algorithm on one page. Then follow a query through `scaling`, `distances`,
`neighbors` and `voting`, which `estimators` joins together. `model_selection` scores a model and chooses k.
`_search` makes the search fast and bounds its rounding errors, and a first reading can skip it.
"""

from knn_core.estimators import KNNClassifier, KNNRegressor
from knn_core.model_selection.cross_validation import error_curve
from knn_core.model_selection.tuning import tune, tune_and_test
from knn_core.theory import cover_hart_bound
lazy from knn_core.tables import prepare, read_table

__all__ = [
    "KNNClassifier",
    "KNNRegressor",
    "cover_hart_bound",
    "error_curve",
    "prepare",
    "read_table",
    "tune",
    "tune_and_test",
]
