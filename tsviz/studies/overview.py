"""What a dataset holds."""

from dataclasses import dataclass

import numpy as np

from tsviz.data import Dataset
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.studies.registry import study


@dataclass(frozen=True, eq=False)
class Overview(Result):
    data: Dataset
    channel: int

    def rows(self) -> list[Row]:
        classes = self.data.classes or ["all series"]
        train, test = (
            np.bincount(self.data.codes[side], minlength=len(classes)) for side in (self.data.train, self.data.test)
        )
        return [
            {"class": label, "train": int(in_train), "test": int(in_test)}
            for label, in_train, in_test in zip(classes, train, test, strict=True)
        ]

    def sentence(self) -> str:
        data = self.data
        lengths = self.data.collection.lengths
        span = f"{lengths.min():,}" + (f" to {lengths.max():,}" if data.collection.length is None else "")
        channels = f" in {len(data.channels)} channels" if len(data.channels) > 1 else ""
        size = f"{data.name} has {len(data):,} series of {span} points{channels}"
        if not data.classes:
            return f"{size}, with no classes."
        classes = "one class" if len(data.classes) == 1 else f"{len(data.classes):,} classes"
        return f"{size}, with {classes}: {len(data.train):,} for training and {len(data.test):,} for testing."


@study()
def overview(data: Dataset, channel: int | str = 0, *, progress: Progress = None) -> Overview:
    """What a dataset holds: its classes, its split and its series.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Overview
        A row for each class. Drawn by `figures.balance`, `figures.series_by_class` and `figures.recording`.

    Examples
    --------
    >>> result = tsviz.studies.overview("GunPoint")
    >>> len(result.table)
    2
    """
    return Overview(data, data.channel_index(channel))
