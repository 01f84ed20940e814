"""k-NN's distances and voters in exact fractions: the oracle for ties."""

from fractions import Fraction
from statistics import variance

import numpy as np
from scipy.stats import rankdata


def compute_exact_distances(rows, query, metric, scaling="none"):
    """Return values that order and tie as the distances do. They equal the distances where the metric has no root."""
    if metric == "rank":
        ranks = rankdata(np.array([*rows, query], dtype=float), axis=0)
        return [Fraction(difference) for difference in np.abs(ranks[:-1] - ranks[-1]).max(axis=1)]
    if metric == "cosine":
        dots = [sum(a * b for a, b in zip(row, query, strict=True)) for row in rows]
        return [Fraction(-dot * abs(dot), sum(a * a for a in row)) for dot, row in zip(dots, rows, strict=True)]
    columns = list(zip(*rows, strict=True))
    spreads = [max(column) - min(column) if scaling == "minmax" else 1 for column in columns]
    differences = [[abs(a - b) / spread for a, b, spread in zip(row, query, spreads, strict=True)] for row in rows]
    if metric == "euclidean":
        variances = [variance(column) if scaling == "standard" else 1 for column in columns]
        return [sum(a * a / b for a, b in zip(row, variances, strict=True)) for row in differences]
    combine = {"manhattan": sum, "chebyshev": max}[metric]
    return [combine(row) for row in differences]


def select_exact_voters(distances, k):
    kth_distance = sorted(distances)[k - 1]
    return [index for index, distance in enumerate(distances) if distance <= kth_distance]


def make_lattice_sample(seed, row_count):
    """Return rows on a lattice of tenths, where distances often tie: as fractions, as floats, and their labels."""
    rng = np.random.RandomState(seed)
    rows = [[Fraction(int(value), 10) for value in row] for row in rng.randint(1, 8, size=(row_count, 2))]
    return rows, np.array(rows, dtype=float), rng.permutation(row_count) % 3
