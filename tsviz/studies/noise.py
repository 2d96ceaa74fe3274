"""Accuracy as the data is damaged more and more."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tsviz.classifiers import Method
from tsviz.data import Dataset
from tsviz.data.distortions import DISTORTIONS, check_level, distortion
from tsviz.errors import InputError
from tsviz.measures import PAPER_MEASURES, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row, tied_for_best
from tsviz.studies.classify import classify
from tsviz.studies.registry import Methods, Option, Seed, method_list, study
from tsviz.wording import listed

ORIGINAL = "Original"
KINDS = {kind: each.title for kind, each in DISTORTIONS.items()}
Repeats = Annotated[int, Option("Repeats", "The number of random draws", 1, 1000)]
TestOnly = Annotated[bool, Option("Test split only", "Leave the training split clean")]


@dataclass(frozen=True, eq=False)
class Curves(Result):
    """Accuracy on the original data, then under each (kind, level) of `cases`."""

    data: Dataset
    methods: dict[str, Method]
    cases: list[tuple[str, float]]
    accuracies: np.ndarray  # (methods, 1 + cases, repeats)
    seed: int
    test_only: bool

    @property
    def example(self) -> tuple[str, float]:
        """A case that is harsh enough to see."""
        return self.cases[len(self.cases) * 2 // 3]

    def summary(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean, least and greatest accuracy over the repeats."""
        mean = self.accuracies.mean(axis=2).round(12)  # or three times 0.7 would average 0.6999…
        return mean, self.accuracies.min(axis=2), self.accuracies.max(axis=2)

    def rows(self) -> list[Row]:
        mean, low, high = self.summary()
        return [
            {
                "method": name,
                "distortion": kind,
                "level": level,
                "accuracy": float(mean[m, c]),
                "lowest": float(low[m, c]),
                "highest": float(high[m, c]),
            }
            for m, name in enumerate(self.methods)
            for c, (kind, level) in enumerate([(ORIGINAL, None), *self.cases])
        ]

    def sentence(self) -> str:
        means = dict(zip(self.methods, self.summary()[0][:, 1:].mean(axis=1).tolist(), strict=True))
        best = tied_for_best(means)
        kinds = {kind for kind, _ in self.cases}
        over = f"{len(self.cases)} {'levels' if len(kinds) == 1 else 'distortions'}"
        damaged = "the test split" if self.test_only else "both splits"
        return f"Highest mean accuracy over {over}, applied to {damaged}: {listed(best)}, with {means[best[0]]:.1%}."


def _curves(
    data: Dataset,
    methods: Methods,
    cases: list[tuple[str, float]],
    repeats: int,
    seed: int,
    test_only: bool,
    progress: Progress,
) -> Curves:
    data.require_classes("Accuracy under distortion")
    named = labelled(method_list(methods))
    curves = Curves(data, named, cases, np.empty((len(named), 1 + len(cases), repeats)), seed, test_only)
    runs = [(0, 0)] + [(place, repeat) for repeat in range(repeats) for place in range(1, 1 + len(cases))]
    for (place, repeat), report in stages(runs, progress):
        damaged = data.distorted(*cases[place - 1], seed + repeat, test_only) if place else data
        for (row, method), part in stages(list(enumerate(named.values())), report):
            repeats_filled = repeat if place else slice(None)  # the original data is the same in all
            curves.accuracies[row, place, repeats_filled] = classify(damaged, method, progress=part).accuracy
    return curves


@study("noise")
def noise(
    data: Dataset,
    methods: Methods = PAPER_MEASURES,
    kind: Annotated[str, Option("Distortion", choices=KINDS, address="distortion")] = "noise",
    levels: Sequence[float] | None = None,
    repeats: Repeats = 3,
    seed: Seed = 0,
    test_only: TestOnly = False,
    *,
    progress: Progress = None,
) -> Curves:
    """1-NN accuracy at each level of one distortion. All methods and levels share each repeat's draw.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    methods : list of Measure, Classifier or str
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    kind : {"noise", "shift", "scale", "drift", "stretch", "warp", "spikes", "dropouts"}
        The kind of damage.
    levels : list of float, optional
        By default the usual ones of this kind. For "noise" they are signal-to-noise ratios in dB.
    repeats : int
        The number of random draws.
    seed : int
        The same seed gives the same result.
    test_only : bool
        Leave the training split clean.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Curves
        A row for each method at each level, and on the clean data. Drawn by `figures.noise_curves` and
        `figures.damaged_series`.

    Examples
    --------
    >>> result = tsviz.noise("GunPoint", ["dtw", "mpdtw"], levels=[20, 10], repeats=1)
    >>> len(result.table)
    6
    """
    levels = distortion(kind).levels if levels is None else levels
    if not len(levels):
        raise InputError("No level is given. Give at least one, or None for the usual ones.")
    for level in levels:
        check_level(kind, level)
    return _curves(data, methods, [(kind, float(level)) for level in levels], repeats, seed, test_only, progress)


@study()
def stress(
    data: Dataset,
    methods: Methods = PAPER_MEASURES,
    severity: Annotated[int, Option("Severity", "The level of each kind, in the grid of all kinds", 1, 5)] = 3,
    repeats: Repeats = 3,
    seed: Seed = 0,
    test_only: TestOnly = False,
    *,
    progress: Progress = None,
) -> Curves:
    """Accuracy under every distortion, each at one of its five harshest usual levels.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    methods : list of Measure, Classifier or str
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    severity : int
        From 1, the mildest of those levels, to 5.
    repeats : int
        The number of random draws.
    seed : int
        The same seed gives the same result.
    test_only : bool
        Leave the training split clean.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Curves
        A row for each method under each distortion, and on the clean data. Drawn by `figures.survival`.

    Examples
    --------
    >>> result = tsviz.studies.stress("GunPoint", ["euclidean"], severity=2, repeats=1)
    >>> len(result.table)
    9
    """
    cases = [(kind, float(each.levels[-5:][severity - 1])) for kind, each in DISTORTIONS.items()]
    return _curves(data, methods, cases, repeats, seed, test_only, progress)
