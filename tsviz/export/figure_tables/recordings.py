"""Tables of recordings: their pieces, their matches and their lag."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import channel_column, columns_of, moment_column, pair_columns
from tsviz.export.figure_tables.steps import step_columns
from tsviz.studies.lag import Lag
from tsviz.studies.recurrences import Recurrences


def places(result: Recurrences, **_: Any) -> Iterator[Block]:
    if rows := result.rows():
        yield columns_of(rows)


def matches(result: Recurrences, measure: str | None, channel: int) -> Iterator[Block]:
    data = result.data
    for rank, each in enumerate(result.of(measure).matches, 1):
        path = each.alignment.of_channel(channel)
        y = data.collection[each.recording][channel, each.start : each.end]
        heading = {"rank": rank, "series": data.numbers[each.recording], "start": each.start, "distance": each.distance}
        moments = moment_column(data, each.recording, each.start + path.path[:, 1], "y at")
        yield heading | step_columns(path, result.query[channel], y) | moments


def lags(result: Lag) -> Iterator[Block]:
    pair = result.pair
    points = np.arange(len(result.pair.x))
    for name, alignment in result.alignments.items():
        yield {
            "measure": name,
            **pair_columns(pair),
            **channel_column(pair.data, pair.channel),
            "x time": points,
            **moment_column(pair.data, pair.indices[0], points, "x at"),
            f"lag ({result.unit[0]})": result.lags(name),
            "x value": pair.x,
            "y warped": np.atleast_2d(alignment.warped())[pair.channel],
        }
