"""Each generator against an oracle that reads only what the student sees, and does not use knn_core."""

import math
import re
import statistics
from itertools import product

import pytest
from scipy.spatial.distance import cosine
from scipy.stats import rankdata

from pages.course.practice.registry import QUESTION_KINDS, TOPICS

pytestmark = pytest.mark.xdist_group("practice")  # shares the cache of get_questions


def read_table(question):
    """Return the table's rows, with numbers parsed and each class as its index."""

    def parse_cell(cell):
        if isinstance(cell, tuple):
            return cell[0]
        return float(cell.rstrip("%")) if re.fullmatch(r"[\d.]+%?", cell) else cell

    return [[parse_cell(cell) for cell in row] for row in question.table.rows]


def read_number(text, pattern):
    return float(re.search(pattern, text)[1])


def compute_differences(points):
    *rows, query = points
    return [[abs(value - query_value) for value, query_value in zip(row, query, strict=True)] for row in rows]


def compute_distances(rows, text):
    multiplier = read_number(text, r" by (\d+)") if "multipli" in text else 1
    scale1, scale2 = (1, multiplier) if "Every x₂" in text else (multiplier, 1)
    differences = compute_differences([row[1:] for row in rows])
    return [math.sqrt((dx1 * scale1) ** 2 + (dx2 * scale2) ** 2) for dx1, dx2 in differences]


def compute_rank_distances(rows):
    return list(map(max, compute_differences(rankdata([row[1:] for row in rows], axis=0))))


def find_nearest(distances, k=1):
    return frozenset(index for index, distance in enumerate(distances) if distance <= sorted(distances)[k - 1])


def compute_neighbor_mean(rows, k, is_weighted=False, query=0):
    distances = [abs(x - query) for x, _ in rows]
    indices = find_nearest(distances, k)
    weights = [1 / distances[index] if is_weighted else 1 for index in indices]
    return statistics.fmean([rows[index][1] for index in indices], weights)


def scale_test_value(rows, compute_center, compute_spread):
    *x_train, x_test = (row[1] for row in rows)
    return (x_test - compute_center(x_train)) / compute_spread(x_train)


def compute_leave_one_out_error(rows, text):
    def predict_label(x):
        return min((abs(x - other_x), label) for other_x, label in rows if other_x != x)[1]

    return statistics.mean(label != predict_label(x) for x, label in rows)


def compute_extrapolation_difference(rows, text):
    _, x, y = zip(*rows, strict=True)
    slope, intercept = statistics.linear_regression(x, y)
    return slope * read_number(text, r"x = (\d+)") + intercept - statistics.mean(y[-2:])


def compute_precision(rows, text):
    min_votes = read_number(text, r"least (\d)")
    return statistics.mean(label == "fraud" for _, votes, label in rows if votes >= min_votes)


def find_cost_threshold(rows, text):
    (_, alarm_cost), (_, miss_cost) = rows
    k = read_number(text, r"k = (\d+)")
    return min(votes for votes in range(99) if (k - votes) * alarm_cost < votes * miss_cost)


def count_distances(rows, text):
    (_, row_count), _, _, (_, fold_count) = rows
    return row_count * (row_count - row_count / fold_count)


def compute_box_distance(rows, text):
    query = [row[1] for row in rows]
    grid = product(*(range(int(lower), int(upper) + 1) for _, _, lower, upper in rows))
    return min(math.dist(query, point) for point in grid)


def find_flawed_step(rows, text):
    return " ".join(name for name, method in rows if re.search("Before|own mean|lowest|conclude", method))


# Each oracle takes the rows of the question's table, and its text.
ORACLES = {
    "nearest-distance": lambda rows, text: min(compute_distances(rows, text)),
    "pick-voters": lambda rows, text: find_nearest(compute_distances(rows, text), 3),
    "weighted-share": lambda rows, text: compute_neighbor_mean(rows, 3, is_weighted=True),
    "vote-share": lambda rows, text: compute_neighbor_mean(rows, int(read_number(text, r"k = (\d)"))),
    "rescaled-distance": lambda rows, text: compute_distances(rows, text)[0],
    "pick-after-stretch": lambda rows, text: find_nearest(compute_distances(rows, text)),
    "standardise": lambda rows, text: scale_test_value(rows, statistics.mean, statistics.stdev),
    "min-max": lambda rows, text: scale_test_value(rows, min, lambda values: max(values) - min(values)),
    "rank-distance": lambda rows, text: compute_rank_distances(rows)[0],
    "pick-by-rank": lambda rows, text: find_nearest(compute_rank_distances(rows)),
    "choose-k": lambda rows, text: min(rows, key=lambda row: row[2])[0],
    "pooled-error": lambda rows, text: sum(row[2] for row in rows) / sum(row[1] for row in rows),
    "baseline": lambda rows, text: max(sum(row[1:]) for row in rows) / sum(sum(row[1:]) for row in rows),
    "same-score": lambda rows, text: rows[0][1] + rows[1][1] - 2 * rows[2][1],
    "perfect-on-paper": compute_leave_one_out_error,
    "wrong-turn": find_flawed_step,
    "cover-hart": lambda rows, text: 2 * rows[1][1] * (1 - rows[1][1]),
    "two-regions": lambda rows, text: sum(proportion * 2 * tau * (1 - tau) for _, proportion, tau in rows),
    "neighbour-mean": lambda rows, text: compute_neighbor_mean(rows, 3, query=read_number(text, r"x = (\d+)")),
    "weighted-mean": lambda rows, text: compute_neighbor_mean(
        rows, 2, is_weighted=True, query=read_number(text, r"x = (\d+)")
    ),
    "line-or-neighbours": compute_extrapolation_difference,
    "effective-parameters": lambda rows, text: rows[0][1] / (rows[1][1] + 1),
    "precision": compute_precision,
    "cost-threshold": find_cost_threshold,
    "word-cosine": lambda rows, text: cosine(*(row[1:] for row in rows)),
    "one-hot": lambda rows, text: math.sqrt(2 * sum(first != second for _, first, second in rows)),
    "count-distances": count_distances,
    "box-distance": compute_box_distance,
}


def test_every_topic_has_several_kinds():
    assert all(len(kinds) >= 2 for kinds in TOPICS.values())


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_answer_matches_oracle(get_questions, kind_name):
    for question in get_questions(kind_name):
        expected = ORACLES[kind_name](read_table(question), question.text)
        assert question.answer == (pytest.approx(expected) if isinstance(question.answer, float) else expected)


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_question_is_well_formed(get_questions, kind_name):
    for question in get_questions(kind_name):
        assert question.distractors
        assert "**" in question.solution
        assert not re.search(r"np\.|\bnan\b|\de-\d|\d{7}", question.text + question.solution)
