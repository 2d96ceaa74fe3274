"""The typical shape of each class."""

from dataclasses import dataclass

import numpy as np

from tsviz.compute.averages import typical_shape
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.measures import DTW, Measure, as_measure, label
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.registry import OneMeasure, study

SHAPE_MEASURE = DTW(0.1)
MOST_AVERAGED = 300


def shapes_of(data: Dataset, codes: np.ndarray, measure: Measure, progress: Progress) -> list[np.ndarray]:
    """For each code, (channels, points)."""
    shapes = []
    for code, report in stages(range(codes.max() + 1), progress):
        members = np.flatnonzero(codes == code)
        some = members[stratified_sample(None, len(members), MOST_AVERAGED, 0)]
        shapes.append(typical_shape(data.collection.take(some), measure, report))
    return shapes


def how_shapes_are_made(measure: Measure) -> str:
    if measure.averages:
        return f"Each typical shape is the average along the paths of {label(measure)}."
    return f"{measure.name} has no average, so each typical shape is the most central series, the medoid."


@dataclass(frozen=True, eq=False)
class ClassShapes(Result):
    data: Dataset
    measure: Measure
    shapes: list[np.ndarray]  # for each class, (channels, points)

    def rows(self) -> list[Row]:
        names = self.data.classes or ["all series"]
        sizes = np.bincount(self.data.codes).tolist()
        return [
            {"class": name, "series": size, "points": shape.shape[1], "lowest": shape.min(), "highest": shape.max()}
            for name, size, shape in zip(names, sizes, self.shapes, strict=True)
        ]

    def sentence(self) -> str:
        return how_shapes_are_made(self.measure)


@study()
def typical(data: Dataset, measure: OneMeasure = SHAPE_MEASURE, *, progress: Progress = None) -> ClassShapes:
    """The typical shape of each class, from up to 300 of its series.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    ClassShapes
        With `.shapes`. Drawn by `figures.class_shapes`.

    Examples
    --------
    >>> result = tsviz.studies.typical("GunPoint")
    >>> len(result.shapes)
    2
    """
    measure = as_measure(measure)
    return ClassShapes(data, measure, shapes_of(data, data.codes, measure, progress))
