"""Why a test series was given the wrong class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsviz.data import Dataset
from tsviz.errors import unknown
from tsviz.measures import Alignment, Measure, as_measure, label
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.chosen_pair import Pair, nearest_other
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief


def list_mistakes(board: Leaderboard, name: str, cell: Sequence[str] | None = None) -> list[Row]:
    """One method's mistakes, and which of the other methods get each right. `cell` is a true and a predicted class."""
    result = board.result(name)
    hits = {other: each.correct for other, each in board.results.items()}
    rows = result.rows()
    return [
        rows[place] | {"right under": ", ".join(other for other in hits if hits[other][place])}
        for place in np.flatnonzero(~result.correct)
        if cell is None or [rows[place]["class"], rows[place]["predicted"]] == list(cell)
    ]


@dataclass(frozen=True, eq=False)
class Mistake(Result):
    measure: Measure
    sides: dict[str, tuple[Pair, Alignment]]  # "wrong", "right" and "predicted", where there is such a series

    @property
    def margin(self) -> float | None:
        """How much farther the right neighbour is than the wrong one."""
        if "right" not in self.sides or "wrong" not in self.sides:
            return None
        return self.sides["right"][1].distance - self.sides["wrong"][1].distance

    def rows(self) -> list[Row]:
        return [
            {"neighbour": side, "series": int(pair.data.numbers[pair.indices[1]]), "distance": alignment.distance}
            for side, (pair, alignment) in self.sides.items()
        ]

    def sentence(self) -> str:
        pair, alignment = next(iter(self.sides.values()))
        query = f"Under {label(self.measure)}, {pair.data.describe(pair.indices[0])}"
        if self.margin is None:
            return (
                f"{query} has no training series of "
                f"{'another' if 'right' in self.sides else 'its own'} class to be compared with."
            )
        if self.margin <= 0:
            verdict = (
                "is as near to a wrong neighbour as to a right one"
                if self.margin == 0
                else "has a right nearest neighbour, so only farther ones can outvote it"
            )
            return f"{query} {verdict} (margin {brief(self.margin)})."
        share = f", or {self.margin / alignment.distance:.0%}" if alignment.distance else ""
        return (
            f"{query} is nearer to {pair.data.describe(pair.indices[1])} than to any of its own class, "
            f"by a margin of {brief(self.margin)}{share}."
        )


@study()
def mistake(
    data: Dataset,
    measure: OneMeasure,
    series: int,
    predicted: str | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Mistake:
    """A series aligned with its nearest training series of any other class, and of its own.

    Where several neighbours voted, the nearest of the `predicted` class may be yet another, and is added.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    series : int
        The series, from 0.
    predicted : str, optional
        The class that it was given.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Mistake
        Drawn by `figures.neighbours_of_mistake`.

    Examples
    --------
    >>> result = tsviz.studies.mistake("GunPoint", "dtw", series=60)
    >>> len(result.sides)
    2
    """
    measure = as_measure(measure)
    labels = data.require_classes("Explaining a mistake")
    series = data.index(series)
    training = np.setdiff1d(data.train, [series])
    classes = {"wrong": labels[training] != labels[series], "right": labels[training] == labels[series]}
    if predicted is not None:
        if str(predicted) not in data.classes:
            raise unknown("class", predicted, data.classes)
        classes["predicted"] = labels[training] == str(predicted)
    sides: dict[str, tuple[Pair, Alignment]] = {}
    for (side, among), report in stages(list(classes.items()), progress):
        if among.any():
            pair = Pair.of(data, (series, nearest_other(data, series, measure, training[among], report)), channel)
            if all(pair.indices != earlier.indices for earlier, _ in sides.values()):
                sides[side] = pair, pair.align(measure)
    return Mistake(measure, sides)
