"""What shapeDTW sees at a point, and at its match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.measures import ShapeDTW
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.pairs import Pair, measure_of_kind, point_of
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief


@dataclass(frozen=True, eq=False)
class Descriptor(Result):
    pair: Pair
    measure: ShapeDTW
    point: int
    match: int  # in y
    of_x: np.ndarray
    of_y: np.ndarray

    def rows(self) -> list[Row]:
        return [
            {"component": k, "x": float(a), "y": float(b)}
            for k, (a, b) in enumerate(zip(self.of_x, self.of_y, strict=True))
        ]

    def sentence(self) -> str:
        apart = np.sqrt(((self.of_x - self.of_y) ** 2).sum())
        return (
            f"Point {self.point} of x is matched with point {self.match} of y; "
            f"their {self.measure.descriptor} descriptors are {brief(apart)} apart."
        )


@study()
def descriptor(
    data: Any,
    measure: OneMeasure = "scaled-shapedtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Descriptor:
    """shapeDTW's descriptor at a point, and at the point that it is matched with."""
    chosen, shape = Pair.of(data, pair, channel), measure_of_kind(measure, ShapeDTW)
    point, path = point_of(chosen, point), chosen.align(shape).path
    match = int(np.median(path[path[:, 0] == point, 1]))
    of_x, of_y = (
        shape.values(Collection.single(values)).values[:, at].copy()
        for values, at in ((chosen.x, point), (chosen.y, match))
    )
    return Descriptor(chosen, shape, point, match, of_x, of_y)
