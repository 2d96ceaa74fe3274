"""Where a stretch of a recording, or a whole series, recurs under each measure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from tsviz.compute.subsequences import Matches, search
from tsviz.data import Dataset
from tsviz.data.cutting import period_of
from tsviz.errors import InputError, require_whole, unknown
from tsviz.measures import PAPER_MEASURES, Measure, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.registry import Measures, Option, method_list, study
from tsviz.wording import brief, counted

_USUAL_QUERY = 100
_LONGEST_DEFAULT = 1000


@dataclass(frozen=True, eq=False)
class Recurrences(Result):
    data: Dataset
    series: int  # that holds the query
    stretch: tuple[int, int]
    normalise: bool
    measures: dict[str, Measure]
    found: dict[str, Matches]

    @property
    def query(self) -> np.ndarray:
        return self.data.collection[self.series][:, slice(*self.stretch)]

    def of(self, name: str | None) -> Matches:
        """By default the first measure's."""
        if name is not None and name not in self.found:
            raise unknown("measure", name, self.found)
        return self.found[name or next(iter(self.found))]

    def as_dataset(self, name: str | None = None) -> Dataset:
        """One measure's matches, as pieces of the recording."""
        return self.data.stretches([[each.recording, each.start, each.end] for each in self.of(name).matches])

    def rows(self) -> list[Row]:
        return [
            {"measure": name, "rank": rank, "series": int(self.data.numbers[each.recording])}
            | {"start": each.start, "end": each.end}
            | (
                {
                    "from": self.data.moment(each.recording, each.start),
                    "to": self.data.moment(each.recording, each.end - 1),
                }
                if self.data.times
                else {}
            )
            | {"distance": each.distance, "speed": self.query.shape[1] / (each.end - each.start)}
            for name, found in self.found.items()
            for rank, each in enumerate(found.matches, 1)
        ]

    def sentence(self) -> str:
        data = self.data
        start, end = self.stretch
        name = next(iter(self.found))
        query = f"The query is {counted(end - start, 'point')} of {data.describe(self.series)}"
        query += f", from {data.moment(self.series, start)}."
        if not (matches := self.of(name).matches):
            return f"{query} Nothing else is left to search."
        best = matches[0]
        where = data.moment(best.recording, best.start) + (
            f" of {data.describe(best.recording)}" if len(data) > 1 else ""
        )
        return f"{query} Under {name} its best match starts at {where}, at a distance of {brief(best.distance)}."


def default_stretch(values: np.ndarray) -> tuple[int, int]:
    """About one period, around the first high point."""
    length = max(1, min(period_of(values) or _USUAL_QUERY, _LONGEST_DEFAULT, len(values) // 3))
    start = int(np.clip(values[: 3 * length].argmax() - length // 3, 0, len(values) - length))
    return start, start + length


@study("search")
def recurrences(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    series: Annotated[int, Option("Series", "The series that holds the query, from 0")] = 0,
    stretch: Annotated[
        Sequence[int] | None, Option("Query", "The query's first point, and the one after its last", flag="--query")
    ] = None,
    k: Annotated[int, Option("Matches", "The number of matches", 1, 1000, flag="-k", address="matches")] = 5,
    ignore_level: Annotated[bool, Option("Ignore level and scale", "Compare only the shapes")] = False,
    *,
    progress: Progress = None,
) -> Recurrences:
    """Find where else a stretch of a recording occurs, at any speed.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    series : int
        The series that holds the query, from 0.
    stretch : pair of int, optional
        The query's first point, and the one after its last.
    k : int
        The number of matches.
    ignore_level : bool
        Compare only the shapes, whatever their level and scale.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Recurrences
        A row for each measure and match. Drawn by `figures.places` and `figures.matches`.

    Examples
    --------
    >>> result = tsviz.studies.recurrences("GunPoint", ["dtw"], stretch=(40, 110), k=3)
    >>> len(result.table)
    3
    """
    named = labelled(method_list(measures))
    own = data.collection[data.index(series)]
    start, end = default_stretch(own[0]) if stretch is None else stretch
    require_whole("The query's start", start)
    if not start < end <= own.shape[1]:
        raise InputError(f"The query must lie within points 0 to {own.shape[1]:,}, and end after its start.")
    options: dict[str, Any] = {"normalise": ignore_level, "without": (series, start, end), "time_axis": -1}
    found = {
        name: search(own[:, start:end], data, named[name], k, **options, progress=report)
        for name, report in stages(list(named), progress)
    }
    return Recurrences(data, series, (start, end), ignore_level, named, found)
