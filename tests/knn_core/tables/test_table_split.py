import numpy as np

from knn_core import KNNClassifier, read_table, tune_and_test
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import prepare_defaults


def test_tripled_noise_scores_at_chance():
    data = prepare_defaults(read_table(TABLE_FILES / "noise_three_times.csv"))
    errors = [tune_and_test(KNNClassifier(random_state=seed), data.X, data.y).error for seed in range(10)]
    assert 0.4 < np.mean(errors) < 0.6
