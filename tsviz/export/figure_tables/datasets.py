"""Tables of the data itself."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.data.distortions import DISTORTIONS
from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import channel_column, columns_of, moment_column, series_columns
from tsviz.studies.noise import Curves
from tsviz.studies.overview import Overview


def balance(result: Overview, **_: Any) -> Iterator[Block]:
    yield columns_of(result.rows())


def series_by_class(result: Overview, **_: Any) -> Iterator[Block]:
    data = result.data
    lengths = result.data.collection.lengths
    for length, equally_long in itertools.groupby(range(len(data)), lengths.__getitem__):
        positions = np.array(list(equally_long))[:, None]
        yield {
            **series_columns(data, positions),
            "split": np.where(data.in_test[positions], "test", "train"),
            **channel_column(data, result.channel),
            "time": np.arange(length),
            **moment_column(data, positions, np.arange(length)),
            "value": data.collection.part(positions[0, 0], positions[-1, 0] + 1).block()[:, result.channel],
        }


def damaged_series(result: Curves, level: float | None, channel: int, **_: Any) -> Iterator[Block]:
    data = result.data
    index = int(result.data.test[0])
    kind, usual = result.example
    level = usual if level is None else level
    clean = data.collection[index][channel]
    yield {
        **series_columns(data, index),
        **channel_column(data, channel),
        "distortion": kind,
        "level of": DISTORTIONS[kind].axis,
        "level": level,
        "time": np.arange(len(clean)),
        "clean": clean,
        "damaged": data.distorted(kind, level, result.seed).collection[index][channel],
    }
