"""Values that differ only in case or spaces: one value with a typo, or several values."""

from collections.abc import Iterable

import pandas as pd

from knn_core.categories import normalize_name


def count_spellings(names: pd.Series) -> list[dict[str, int]]:
    """Return, for each set of `names` with one `normalize_name` key, the count of each spelling, the largest first."""
    spellings: dict[str, dict[str, int]] = {}
    for name, count in names.value_counts(sort=False).sort_values(ascending=False, kind="stable").items():
        spellings.setdefault(normalize_name(name), {})[name] = count
    return list(spellings.values())


def has_two_common_spellings(counts: Iterable[int]) -> bool:
    """Return whether the second largest of `counts` is too large for that spelling to be a typo."""
    largest, *others = sorted(counts, reverse=True)
    return bool(others) and others[0] >= max(3, (largest + sum(others)) / 10)
