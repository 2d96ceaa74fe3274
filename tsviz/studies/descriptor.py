"""What shapeDTW sees at a point, and at its match."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsviz.data import Dataset
from tsviz.measures import Alignment, ShapeDTW
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.chosen_pair import Pair, measure_of_kind, middle_step, point_of
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief


@dataclass(frozen=True, eq=False)
class Descriptor(Result):
    pair: Pair
    measure: ShapeDTW
    point: int
    alignment: Alignment

    def at(self, point: int) -> Descriptor:
        return dataclasses.replace(self, point=point)

    @property
    def match(self) -> int:
        """The point of y that the path matches with `point`; of several, the middle one."""
        return int(self.alignment.path[middle_step(self.alignment, self.point), 1])

    def _described(self, values: np.ndarray, point: int) -> np.ndarray:
        around = values.take(point + np.arange(-self.measure.length, self.measure.length + 1), mode="clip")
        return self.measure.values(Collection.single(around)).values[:, self.measure.length]

    @cached_property
    def of_x(self) -> np.ndarray:
        return self._described(self.pair.x, self.point)

    @cached_property
    def of_y(self) -> np.ndarray:
        return self._described(self.pair.y, self.match)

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
    data: Dataset,
    measure: OneMeasure = "scaled-shapedtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Descriptor:
    """shapeDTW's descriptor at a point, and at the point that it is matched with.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        A shapeDTW.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    point : int, optional
        The point of the first series that is looked at.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Descriptor
        With `.of_x` and `.of_y`. Drawn by `figures.descriptors`.

    Examples
    --------
    >>> result = tsviz.studies.descriptor("GunPoint", point=40)
    >>> result.of_x.shape
    (16,)
    """
    chosen = Pair.of(data, pair, channel)
    shape = measure_of_kind(measure, ShapeDTW)
    return Descriptor(chosen, shape, point_of(chosen, point), chosen.align(shape))
