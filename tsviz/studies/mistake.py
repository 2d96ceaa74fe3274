"""Why a test series was given the wrong class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.data import Dataset
from tsviz.measures import Alignment, Measure, as_measure, label
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.pairs import Pair, nearest_other
from tsviz.wording import brief


def confusion_cells(data: Dataset, truth: Any, predicted: Any) -> Any:
    """One number for each cell of the confusion matrix."""
    return truth * len(data.classes) + predicted


def list_mistakes(board: Leaderboard, name: str, cells: Sequence[int] = ()) -> list[Row]:
    """One method's mistakes, in these cells if any are given, and which of the other methods get each right."""
    result = board.result(name)
    hits, rows = {other: each.correct for other, each in board.results.items()}, result.rows()
    inside = (
        np.isin(confusion_cells(board.data, board.data.codes[board.data.test], result.predicted), cells)
        if cells
        else True
    )
    return [
        rows[place] | {"right under": ", ".join(other for other in hits if hits[other][place])}
        for place in np.flatnonzero(~result.correct & inside)
    ]


@dataclass(frozen=True, eq=False)
class Mistake(Result):
    measure: Measure
    sides: dict[str, tuple[Pair, Alignment]]  # "wrong" and "right", where the training split has such a series

    @property
    def margin(self) -> float | None:
        """How much farther the right neighbour is than the wrong one."""
        return self.sides["right"][1].distance - self.sides["wrong"][1].distance if len(self.sides) == 2 else None

    def rows(self) -> list[Row]:
        return [
            {"neighbour": side, "series": pair.indices[1], "distance": alignment.distance}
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
                else "has a right nearest neighbour, but farther ones outvote it"
            )
            return f"{query} {verdict} (margin {brief(self.margin)})."
        share = f", or {self.margin / alignment.distance:.0%}" if alignment.distance else ""
        return (
            f"{query} is nearer to {pair.data.describe(pair.indices[1])} than to any of its own class, "
            f"by a margin of {brief(self.margin)}{share}."
        )


def mistake(
    data: Dataset,
    measure: Any,
    series: int,
    predicted: str | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Mistake:
    """A series aligned with its nearest training series of the `predicted` (or any other) class, and of its own."""
    measure, labels = as_measure(measure), data.require_classes("Explaining a mistake")
    own = labels[data.train] == labels[data.index(series)]
    wrong = ~own if predicted is None else labels[data.train] == predicted
    sides = {}
    for (side, among), report in stages([("wrong", wrong), ("right", own)], progress):
        if among.any():
            pair = Pair.of(data, (series, nearest_other(data, series, measure, data.train[among], report)), channel)
            sides[side] = pair, pair.align(measure)
    return Mistake(measure, sides)
