"""Leave-one-out neighbours under many settings, sharing work between them.

Many distances are the least of some linear functions of a parameter, such as MPDTW's alpha, and so
concave in it. Between two settings whose matrices are known, the straight line is then a lower
bound on every pair, and only the few pairs that it cannot rule out need computing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from tsviz.compute.matrices import pairwise
from tsviz.compute.neighbours import search, smallest
from tsviz.compute.tiling import Job
from tsviz.measures import Measure
from tsviz.progress import Progress, stages
from tsviz.series import Collection, as_collection

_MOST_SERIES = 2000  # beyond this, whole matrices would not be a bounded working set
_LEAST_SETTINGS = 5
_SPAN = 10
_ROUNDING = 1 - 1e-9


def nearest_under_each(
    X: Any, measures: Sequence[Measure], *, progress: Progress = None, threads: int | None = None
) -> np.ndarray:
    """(measures, series): the index of each series' nearest other, exactly as `nearest` would give it."""
    series = as_collection(X)
    found: dict[Measure, np.ndarray] = {}
    groups = _along_concave_parameter(list(dict.fromkeys(measures)), series)
    for (name, group), report in stages(groups, progress, (len(group) for _, group in groups)):
        if name:
            found.update(_between_anchors(series, name, group, report, threads))
        else:
            found[group[0]] = search(Job.of(series, None, group[0]), 1, report, threads).indices[:, 0]
    return np.array([found[measure] for measure in measures])


def _along_concave_parameter(measures: list[Measure], series: Collection) -> list[tuple[str, list[Measure]]]:
    """Runs of measures that differ only in one concave parameter, and the rest alone with no name."""
    lines = defaultdict(list)
    for measure in measures:
        names = [name for name, parameter in measure.parameters().items() if parameter.concave]
        usable = (
            measure.is_built_in()
            and (measure.joins_channels or series.channels == 1)
            and 1 < len(series) <= _MOST_SERIES
        )
        name = (
            max(names, key=lambda name: len({getattr(other, name, None) for other in measures}))
            if names and usable
            else ""
        )
        lines[name, measure.replace(**{name: 0}) if name else measure].append(measure)
    groups = []
    for (name, _), line in lines.items():
        long_enough = len(line) >= _LEAST_SETTINGS
        groups += (
            [(name, sorted(line, key=lambda each: getattr(each, name)))]
            if long_enough
            else [("", [each]) for each in line]
        )
    return groups


def _between_anchors(
    series: Collection, name: str, line: list[Measure], progress: Progress, threads: int | None
) -> Iterator[tuple[Measure, np.ndarray]]:
    # Distances bend most near zero, so the second setting is an anchor too.
    anchors = sorted({0, *np.linspace(1, len(line) - 1, 2 + (len(line) - 3) // _SPAN).round().astype(int)})
    steps = iter(stages(line, progress))
    known: dict[int, np.ndarray] = {}

    def between(low: int, high: int, value: float) -> np.ndarray:
        share = (value - getattr(line[low], name)) / (getattr(line[high], name) - getattr(line[low], name))
        return (known[low] * (1 - share) + known[high] * share) * _ROUNDING

    for low, high in zip([0, *anchors], anchors, strict=False):
        known = {
            low: known.get(low),
            high: pairwise(series, None, line[high], progress=next(steps)[1], threads=threads),
        }  # type: ignore[dict-item]
        yield line[high], smallest(known[high] + np.diag(np.full(len(series), np.inf)), 1)[:, 0]
        for measure in line[low + 1 : high]:
            floors = partial(between, low, high, getattr(measure, name))
            yield measure, search(Job.of(series, None, measure), 1, next(steps)[1], threads, floors).indices[:, 0]
