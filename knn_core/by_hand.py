"""k-nearest neighbours as you would do it on paper: measure, sort, count.

The rest of the package gives the same predictions faster, and also handles ties. The lessons display these functions,
so their names and bodies are part of the course's text.
"""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

Point = Sequence[float]  # one number for each feature


def distance(a: Point, b: Point) -> float:
    """Return the Euclidean distance: square the difference in each feature, add the squares, and take the root."""
    gaps = [a[j] - b[j] for j in range(len(a))]
    return sqrt(sum(gap**2 for gap in gaps))


def nearest(points: Sequence[Point], query: Point, k: int) -> list[int]:
    """Return the indices of the k training points that are closest to the query."""
    # measure
    away = [distance(point, query) for point in points]
    # sort
    rows = list(range(len(points)))
    rows.sort(key=lambda row: away[row])
    return rows[:k]


def classify(points: Sequence[Point], labels: Sequence[str], query: Point, k: int) -> str:
    """Return the most common label among the k nearest points."""
    rows = nearest(points, query, k)
    # count
    votes = Counter(labels[row] for row in rows)
    return max(votes, key=lambda label: votes[label])


def regress(points: Sequence[Point], targets: Sequence[float], query: Point, k: int) -> float:
    """Return the mean target of the k nearest points."""
    rows = nearest(points, query, k)
    return sum(targets[row] for row in rows) / k


def compute_leave_one_out_error(points: list[Point], labels: list[str], k: int) -> float:
    """Classify each point from the others, and return the proportion that is misclassified."""
    error_count = 0
    for row in range(len(points)):
        other_points = points[:row] + points[row + 1 :]
        other_labels = labels[:row] + labels[row + 1 :]
        if classify(other_points, other_labels, points[row], k) != labels[row]:
            error_count += 1
    return error_count / len(points)
