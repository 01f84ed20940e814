"""Two-class populations whose posterior τ(x) = P(class 1 | x) is known, and with it the Bayes risk and k-NN's limit.

Samples come from NumPy's RandomState, whose stream is frozen, so a seed gives the same points in every version.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from scipy.special import expit, logit
from scipy.stats import norm

from knn_core._arrays import FloatArray, IntArray
from knn_core.estimators import KNNClassifier
from knn_core.inspection import find_neighbors
from knn_core.model_selection.losses import compute_vote_losses
from knn_core.theory import compute_vote_error
from knn_core.voting import count_votes, find_leading_classes

# The shapes of `LabelNoise`: a disc's centre and radius, or the amplitude of a sinusoidal edge.
DISCS = {"round": (np.array([0.5, 0.5]), 0.39), "pocket": (np.array([0.65, 0.6]), 0.18)}
EDGE_AMPLITUDES = {"half": 0, "winding": 0.8}


class Population(ABC):
    """A joint distribution of points and two classes."""

    @abstractmethod
    def sample(self, row_count: int, rng: RandomState) -> tuple[FloatArray, IntArray]:
        """Return `X`, of shape (row_count, n_features), and `y`, of shape (row_count,)."""

    @abstractmethod
    def compute_posterior_distribution(self) -> tuple[FloatArray, FloatArray]:
        """Return the values that τ(X) takes, and the probability of each."""

    @property
    def bayes_risk(self) -> float:
        posteriors, probabilities = self.compute_posterior_distribution()
        return float(probabilities @ np.minimum(posteriors, 1 - posteriors))

    def compute_limiting_risk(self, k: int = 1) -> float:
        """Return the limit of k-NN's error as the sample grows."""
        posteriors, probabilities = self.compute_posterior_distribution()
        return float(probabilities @ compute_vote_error(posteriors, k))


@dataclass(frozen=True)
class Gaussians(Population):
    """Unit-variance normal classes, `separation` apart along the first coordinate. Other coordinates are noise."""

    separation: float
    prior: float = 0.5  # of class 1
    dimension_count: int = 1

    def sample(self, row_count: int, rng: RandomState) -> tuple[FloatArray, IntArray]:
        y = (rng.random_sample(row_count) < self.prior).astype(int)
        X = rng.standard_normal((row_count, self.dimension_count))
        X[:, 0] += self.separation * (y - 0.5)
        return X, y

    def compute_densities(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return each class's density along the first coordinate, times its prior."""
        offset = self.separation / 2
        return (1 - self.prior) * norm.pdf(x + offset), self.prior * norm.pdf(x - offset)

    def compute_threshold_risk(self, threshold: FloatArray) -> FloatArray:
        """Return the error of predicting class 1 wherever the first coordinate exceeds `threshold`."""
        offset = self.separation / 2
        return (1 - self.prior) * norm.sf(threshold + offset) + self.prior * norm.cdf(threshold - offset)

    @property
    def bayes_risk(self) -> float:
        return float(self.compute_threshold_risk(-logit(self.prior) / self.separation))

    def compute_posterior_distribution(self) -> tuple[FloatArray, FloatArray]:
        x = np.linspace(-8 - self.separation / 2, 8 + self.separation / 2, 2001)
        density = np.add(*self.compute_densities(x))
        return expit(self.separation * x + logit(self.prior)), density / density.sum()


class UnitSquarePopulation(Population):
    """Points that are uniform on the unit square."""

    @abstractmethod
    def compute_posterior(self, X: FloatArray) -> FloatArray:
        """Return τ at each row of `X`."""

    def sample(self, row_count: int, rng: RandomState) -> tuple[FloatArray, IntArray]:
        X = rng.random_sample((row_count, 2))
        return X, self.sample_labels(X, rng)

    def sample_labels(self, X: FloatArray, rng: RandomState) -> IntArray:
        return (rng.random_sample(len(X)) < self.compute_posterior(X)).astype(int)


@dataclass(frozen=True)
class LabelNoise(UnitSquarePopulation):
    """Class 1 fills `shape`, and each label is flipped with probability `noise`. 1-NN attains the Cover–Hart bound."""

    noise: float
    shape: str = "half"

    def compute_posterior(self, X: FloatArray) -> FloatArray:
        if self.shape in DISCS:
            center, radius = DISCS[self.shape]
            is_inside = np.hypot(*(X - center).T) < radius
        else:
            is_inside = X[:, 0] > self._compute_edge(X[:, 1])
        return np.where(is_inside, 1 - self.noise, self.noise)

    def compute_boundary(self) -> FloatArray:
        """Return points along the edge of `shape`, with shape (n_points, 2)."""
        steps = np.linspace(0, 1, 201)
        if self.shape in DISCS:
            center, radius = DISCS[self.shape]
            return center + radius * np.column_stack([np.cos(2 * np.pi * steps), np.sin(2 * np.pi * steps)])
        return np.column_stack([self._compute_edge(steps), steps])

    def compute_posterior_distribution(self) -> tuple[FloatArray, FloatArray]:
        area = np.pi * DISCS[self.shape][1] ** 2 if self.shape in DISCS else 0.5
        return np.array([self.noise, 1 - self.noise]), np.array([1 - area, area])

    def _compute_edge(self, heights: FloatArray) -> FloatArray:
        return 0.5 + EDGE_AMPLITUDES[self.shape] * np.sin(6 * np.pi * heights)


@dataclass(frozen=True)
class AmbiguousBand(UnitSquarePopulation):
    """Two pure regions, with a band between them in which τ is ½. 1-NN's limit is the Bayes risk."""

    band_width: float

    def compute_posterior(self, X: FloatArray) -> FloatArray:
        return np.where(np.abs(X[:, 0] - 0.5) < self.band_width / 2, 0.5, X[:, 0] > 0.5)

    def compute_posterior_distribution(self) -> tuple[FloatArray, FloatArray]:
        pure_width = (1 - self.band_width) / 2
        return np.array([0, 0.5, 1]), np.array([pure_width, self.band_width, pure_width])


class Estimate(NamedTuple):
    """A mean and its standard error."""

    mean: FloatArray
    se: FloatArray

    @classmethod
    def from_repetitions(cls, values: FloatArray) -> Estimate:
        """Summarise `values`, which has one row for each independent repetition."""
        return cls(values.mean(axis=0), values.std(axis=0, ddof=1) / np.sqrt(len(values)))


def simulate_error(
    population: Population,
    row_count: int,
    ks: Sequence[int],
    rng: RandomState,
    repetition_count: int = 20,
    test_count: int = 500,
) -> Estimate:
    """Estimate k-NN's error at each of `ks`. Each repetition draws `row_count` training rows and new test rows."""
    errors = np.zeros((repetition_count, len(ks)))
    # The test sets come first, so that one seed gives the same ones at every `row_count`.
    test_sets = [population.sample(test_count, rng) for _ in range(repetition_count)]
    for error, (X_test, y_test) in zip(errors, test_sets, strict=True):
        X_train, y_train = population.sample(row_count, rng)
        for neighbors in find_neighbors(KNNClassifier(1).fit(X_train, y_train), X_test, max(ks)):
            votes = count_votes(neighbors, y_train, 2, np.array(ks), "uniform")  # a small sample may lack a class
            losses = compute_vote_losses(find_leading_classes(votes), y_test[neighbors.query_indices])
            error += losses.sum(axis=0) / test_count
    return Estimate.from_repetitions(errors)
