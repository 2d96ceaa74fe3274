"""The tests behind every verdict. All are two-sided, at one level. SciPy is imported late, as it is slow to load."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

LEVEL = 0.05
_DECIMALS = 10  # accuracies that differ only by rounding are ties


def wilson_interval(right: int, count: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(right, count).proportion_ci(1 - LEVEL, "wilson")
    return float(low), float(high)


def mcnemar(first: np.ndarray, second: np.ndarray) -> float:
    """The exact test of two classifiers' hits on the same series."""
    from scipy.stats import binomtest

    discordant = int((first != second).sum())
    return float(binomtest(int((first & ~second).sum()), discordant).pvalue) if discordant else 1.0


def wilcoxon(gains: np.ndarray) -> float:
    """The signed-rank test of paired gains, with ties at zero dropped."""
    from scipy import stats

    gains = np.round(gains, _DECIMALS)
    return float(stats.wilcoxon(gains).pvalue) if np.count_nonzero(gains) > 1 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def win_tie_loss(gains: np.ndarray) -> tuple[int, int, int]:
    gains = np.round(gains, _DECIMALS)
    return int((gains > 0).sum()), int((gains == 0).sum()), int((gains < 0).sum())


def mean_ranks(scores: np.ndarray) -> np.ndarray:
    """From (datasets, methods); rank 1 is the best."""
    from scipy.stats import rankdata

    return rankdata(-np.round(scores, _DECIMALS), axis=1).mean(axis=0)


def friedman(scores: np.ndarray) -> float | None:
    """None for two methods, where the pairwise test alone applies."""
    from scipy.stats import friedmanchisquare

    scores = np.round(scores, _DECIMALS)
    if scores.shape[1] < 3:
        return None
    return float(friedmanchisquare(*scores.T).pvalue) if np.ptp(scores, axis=1).any() else 1.0


def nemenyi_difference(methods: int, datasets: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - LEVEL, methods, np.inf)) * math.sqrt(
        methods * (methods + 1) / (12 * datasets)
    )


def cliques(order: Sequence[int], differs: np.ndarray) -> list[tuple[int, int]]:
    """The longest runs of `order`, as first and last place, within which no two methods differ."""
    found: list[tuple[int, int]] = []
    for first in range(len(order)):
        last = first
        while last + 1 < len(order) and not any(
            differs[a, b] for a, b in itertools.combinations(order[first : last + 2], 2)
        ):
            last += 1
        if last > first and not (found and found[-1][1] >= last):
            found.append((first, last))
    return found
