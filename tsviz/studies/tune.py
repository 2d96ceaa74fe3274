"""Choosing a measure's settings by leave-one-out on the training split."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from tsviz.classifiers import NearestNeighbours, Training
from tsviz.classifiers.grids import Grid, settings_to_try, varied
from tsviz.classifiers.scoring import score
from tsviz.classifiers.tuned import as_tunable
from tsviz.classifiers.validation import best_of, leave_one_out
from tsviz.data import DataLike, Dataset, as_dataset
from tsviz.errors import InputError
from tsviz.measures import Measure, MeasureLike, Scale, Scaled
from tsviz.measures.labels import describe_settings
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row
from tsviz.studies.registry import Option, Settled, study
from tsviz.wording import counted


@dataclass(frozen=True, eq=False)
class Tuning(Result):
    data: list[Dataset]
    parameters: list[str]
    settings: list[Measure]  # at the first dataset's scale
    scores: np.ndarray  # (datasets, settings): leave-one-out accuracy on the training split
    seconds: float
    grouped: bool  # whole groups were left out
    scales_differ: bool
    test_scores: np.ndarray | None = None  # for looking at; `best` never reads them

    @property
    def datasets(self) -> list[str]:
        return [each.name for each in self.data]

    @property
    def _winner(self) -> int:
        return best_of(self.scores.mean(axis=0))

    @property
    def best(self) -> Measure:
        """The setting with the highest mean leave-one-out accuracy; of equals, the first in the grid."""
        return self.settings[self._winner]

    @property
    def accuracy(self) -> float:
        return float(self.scores[:, self._winner].mean())

    def rows(self) -> list[Row]:
        return [
            {
                "dataset": dataset,
                **{name: getattr(setting, name) for name in self.parameters},
                "leave-one-out accuracy": float(self.scores[row, column]),
                **({} if self.test_scores is None else {"test accuracy": float(self.test_scores[row, column])}),
            }
            for row, dataset in enumerate(self.datasets)
            for column, setting in sorted(
                enumerate(self.settings), key=lambda each: [getattr(each[1], name) for name in self.parameters]
            )
        ]

    def details(self) -> dict[str, Any]:
        return {"best": self.best, "accuracy": self.accuracy}

    def sentence(self) -> str:
        ties = int((self.scores.mean(axis=0).round(12) >= round(self.accuracy, 12)).sum()) - 1
        several = len(self.datasets) > 1
        where = (
            f"the mean of {len(self.datasets)} training splits" if several else f"{self.datasets[0]}'s training split"
        )
        shown = [name for name in self.best.settings if name in self.parameters or not self.best.is_default(name)]
        text = (
            f"Best on {where}: {self.best.name} with {describe_settings(self.best, shown) or 'no parameters'}, "
            f"at {self.accuracy:.1%} by leave-one-{'group-' if self.grouped else ''}out"
        )
        text += f"; {counted(ties, 'other setting ties', 'other settings tie')}." if ties else "."
        if self.scales_differ:
            text += f" Values are at {self.datasets[0]}'s scale; each dataset was scored at its own."
        return text


@study("tune", several=True)
def tune(
    data: Sequence[DataLike],
    measure: Annotated[MeasureLike, Settled(lambda given, _data: Scaled(as_tunable(given)))] = "mpdtw",
    grid: Grid = None,
    test: Annotated[
        bool, Option("Show test accuracy", "For looking at: it never chooses", flag="--show-test", address="show-test")
    ] = False,
    *,
    progress: Progress = None,
) -> Tuning:
    """Choose a measure's settings by leave-one-out on the training split.

    Parameters
    ----------
    data : Dataset or source, or a list of them
        Several datasets are judged by their mean.
    measure : Measure, its class or str
        The settings that it spells out stay as they are, unless the grid names them.
    grid : dict, list of str, str or None
        Values by parameter, parameters to sweep, a named grid such as "paper", or None for the measure's own.
    test : bool
        Also give the test accuracy, for looking at. It never chooses.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Tuning
        With `.best` and `.accuracy`, and a row for each setting. Drawn by `figures.tuning_curves` and
        `figures.tuning_grid`.

    Examples
    --------
    >>> result = tsviz.tune("GunPoint", "dtw", {"window": [0, 0.05, 1]})
    >>> result.best
    DTW(window=0.0)
    """
    datasets = [as_dataset(each) for each in data]
    measure = as_tunable(measure)
    if not datasets:
        raise InputError("No dataset is chosen. Choose at least one.")
    trainings = [Training.of(each, "Tuning") for each in datasets]
    settings = settings_to_try(measure, grid, [Scale.of(each.series) for each in trainings])
    steps = stages(list(zip(trainings, settings, strict=True)), span(progress, 0, 0.4 if test else 1))
    scores, seconds = zip(*(leave_one_out(each, tried, 1, report) for (each, tried), report in steps), strict=True)
    tuning = Tuning(
        datasets,
        varied(measure, grid),
        settings[0],
        np.array(scores),
        sum(seconds),
        grouped=any(each.groups is not None for each in trainings),
        scales_differ=any(each != settings[0] for each in settings),
    )
    if not test:
        return tuning
    cases = [(each, setting) for each, tried in zip(datasets, settings, strict=True) for setting in tried]
    steps_on_test = stages(cases, span(progress, 0.4, 1))
    accuracies = [score(each, NearestNeighbours(setting), report).accuracy for (each, setting), report in steps_on_test]
    return dataclasses.replace(tuning, test_scores=np.reshape(accuracies, tuning.scores.shape))
