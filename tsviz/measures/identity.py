"""Telling versions of a user's measure apart by what it computes.

Its source would not do: that may have been edited since it was imported, and says nothing of the modules,
files and variables that it reads.
"""

import numpy as np
import xxhash

from tsviz.engine import rules
from tsviz.errors import InputError
from tsviz.measures.base import Measure
from tsviz.measures.elastic import Warping
from tsviz.series import Collection

_SERIES_AT_ONCE = 256
_SCORING_METHODS = ("against", "_against", "_features", "_distance", "__call__")


def edition(measure: Measure) -> str:
    """A short digest of its distances between some fixed series, and so the same for every dataset."""
    if measure.is_built_in():
        return ""
    walks = np.random.default_rng(0).normal(size=(6, 128)).cumsum(axis=1) / 4
    try:
        distances = " ".join(f"{measure(x, y):.9g}" for x, y in zip(walks[:3], walks[3:], strict=True))
    except InputError:  # it takes only its author's kind of series
        return ""
    return xxhash.xxh32_hexdigest(distances.encode())


def code_digest(measure: Measure, series: Collection) -> str | None:
    """All that the user's code adds to its distances between `series`. None if only running it would tell."""
    if measure.is_built_in():
        return ""
    if not isinstance(measure, Warping) or type(measure.rule()).__module__ != rules.__name__:
        return None
    if any(getattr(type(measure), name) is not getattr(Warping, name) for name in _SCORING_METHODS):
        return None
    digest = xxhash.xxh3_128(repr((measure.rule(), measure.window, measure.lead)).encode())
    for start in range(0, len(series), _SERIES_AT_ONCE):
        part = series.part(start, start + _SERIES_AT_ONCE)
        digest.update(measure.values(part).digest().encode() + measure.words(part).tobytes())
    return digest.hexdigest()
