"""Columns that many tables share."""

from typing import Any

from tsviz.data import Dataset
from tsviz.export.csv_text import Block
from tsviz.results import Row
from tsviz.studies.chosen_pair import Pair


def series_columns(data: Dataset, positions: Any, prefix: str = "") -> Block:
    """The series' own numbers, which sampling does not change, and their names and classes where they have any."""
    known = {"series": data.numbers, "name": data.names, "class": data.labels}
    return {prefix + column: values[positions] for column, values in known.items() if values is not None}


def pair_columns(pair: Pair) -> Block:
    return series_columns(pair.data, pair.indices[0], "x ") | series_columns(pair.data, pair.indices[1], "y ")


def channel_column(data: Dataset, channel: int, column: str = "channel") -> Block:
    return {column: data.channels[channel]} if len(data.channels) > 1 else {}


def columns_of(rows: list[Row]) -> Block:
    """Of rows whose columns each hold either text, or numbers and None."""
    return {name: [row[name] for row in rows] for name in rows[0]}


def moment_column(data: Dataset, positions: Any, points: Any, column: str = "at") -> Block:
    """The dates, seconds or other times of these points of these series, if the data has any."""
    return {column: data.times.written(data.times.values[data.times.starts[positions] + points])} if data.times else {}
