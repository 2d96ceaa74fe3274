"""Which series must not vouch for each other: those of one group, and pieces of a recording that overlap.

Each series gets a span of whole numbers, and two are related if their spans overlap.
"""

from typing import Any

import numpy as np


def spans_of(groups: Any, count: int) -> np.ndarray:
    """(series, 2), from a group or a span for each series. With None, a series is related only to itself."""
    if np.ndim(groups) == 2:
        return np.asarray(groups)
    codes = np.arange(count) if groups is None else np.unique(groups, return_inverse=True)[1]
    return np.column_stack((codes, codes + 1))


def related(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of spans that broadcast against each other."""
    return (first[..., 0] < second[..., 1]) & (second[..., 0] < first[..., 1])


def relatives_among(spans: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(spans, 2): where each one's relatives start and end among the others, once those are sorted."""
    starts, ends = np.sort(others, axis=0).T
    return np.column_stack((np.searchsorted(ends, spans[:, 0], "right"), np.searchsorted(starts, spans[:, 1])))


def most_relatives(spans: np.ndarray, others: np.ndarray) -> int:
    return int(np.diff(relatives_among(spans, others)).max())


def fewest_outsiders(spans: np.ndarray) -> int:
    """How many unrelated neighbours every series can have."""
    return len(spans) - most_relatives(spans, spans)
