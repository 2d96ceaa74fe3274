"""A table's time columns as numbers that order its rows."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from tsviz.data.questions import Answer, Question
from tsviz.data.readers.tables.table import Column, Table
from tsviz.times import Kind

_CLOCK = r"\d+:\d\d(:\d\d)?([.,]\d+)?"
_SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_EITHER_WAY = "The dates could have the day or the month first, so only their order is kept. Say which (dates)."
_HALF_DAY = 12 * 3600 * 10**9


def is_clock(column: Column) -> bool:
    """It holds times of day, or durations, and no date."""
    return column.kind == "stamp" and bool(
        pd.Index(column.words[1][:1]).str.fullmatch(_CLOCK + "( ?[aApP][mM])?").all()
    )


class Moments(NamedTuple):
    """A time for each row."""

    order: np.ndarray  # exact numbers that order the rows
    kind: Kind | None = None  # None if they tell no more than that order
    scale: float = 1.0  # seconds, for each of those numbers
    offset: float = 0.0  # seconds that the local clock is ahead of them


def read_times(table: Table, columns: Sequence[int], series: np.ndarray) -> Moments:
    """`series` numbers each row's series. Several columns are the parts of a date, the largest first."""
    parts = [_times_of(table, k, series) for k in columns]
    if len(parts) > 1:
        return _of_parts(parts, [table.columns[k].header.strip().lower() for k in columns])
    is_time_of_day = is_clock(table.columns[columns[0]])
    return parts[0]._replace(order=_past_midnight(parts[0].order, series)) if is_time_of_day else parts[0]


def _of_parts(parts: list[Moments], names: list[str]) -> Moments:
    if [each.kind for each in parts] == ["date", "duration"]:
        return Moments(sum(each.order * float(each.scale) for each in parts) + np.zeros(1), "date", 1, parts[0].offset)
    frame = pd.DataFrame(dict(enumerate(each.order for each in parts)))
    with suppress(ValueError):  # unless they are named year, month, day and so on
        dates = pd.DatetimeIndex(pd.to_datetime(frame.set_axis(names, axis=1)))
        return Moments(dates.asi8, "date", _SECONDS[dates.unit])
    return Moments(frame.groupby(list(range(len(parts)))).ngroup().to_numpy())


def _past_midnight(times: np.ndarray, series: np.ndarray) -> np.ndarray:
    """A clock that falls back by hours has passed midnight, if it otherwise only moves on."""
    steps = pd.Series(times).groupby(series).diff().fillna(0).to_numpy()
    if ((steps < 0) & (steps > -_HALF_DAY)).any():
        return times
    return times + pd.Series(steps < 0).groupby(series).cumsum().to_numpy() * max(2 * _HALF_DAY, np.ptp(times) + 1)


def _times_of(table: Table, place: int, series: np.ndarray) -> Moments:
    """A date that reads two ways is asked about only if that changes the order."""
    column = table.columns[place]
    if pa.types.is_integer(column.cells.type) and not column.cells.null_count:
        return Moments(column.cells.to_numpy(), "number")
    if column.kind in ("number", "empty"):
        readings = [Moments(column.numbers, "number")]
        missing = np.isnan(column.numbers)
    elif pa.types.is_timestamp(column.cells.type) or pa.types.is_duration(column.cells.type):
        index = pd.Index(column.cells.to_pandas())
        missing = column.cells.is_null().to_numpy()
        readings = [_moments(index, slice(None), table.text(place, np.zeros(1, np.intp))[0])]
    else:
        codes, texts = column.words
        parsed = list(_readings(pd.Index(texts[:-1]).astype(str).str.replace(" Q", "Q"), column.reading.dates))
        whole = [each for each in parsed if not each.hasnans] or [min(parsed, key=lambda each: each.isna().sum())]
        readings = [_moments(each, codes, texts[0]) for each in whole]
        missing = (codes < 0) | whole[0].isna()[codes]
    if missing.any():
        row = table.row(int(missing.argmax()))
        written = table.text(place, missing)[0][:40]
        problem = f"{row} has no readable time in {table.names[place]}: {written!r}. Correct it, or ignore that column."
        raise Question(problem, [Answer("Keep the file's order", {"time": "none"})])
    orders = [np.lexsort((times.order, series)) for times in readings] if len(readings) > 1 else []
    if any((order != orders[0]).any() for order in orders):
        as_written = np.argsort(series, kind="stable")
        readings = [times for times, order in zip(readings, orders, strict=True) if (order == as_written).all()]
    if not readings:
        answers = [Answer(f"The {first} is first", {"dates": f"{first}-first"}) for first in ("day", "month")]
        raise Question(f"Dates such as {table.text(place)[0]!r} could have the day or the month first.", answers)
    if any((each.order * each.scale != readings[0].order * readings[0].scale).any() for each in readings[1:]):
        table.notes.append(_EITHER_WAY)
        return Moments(readings[0].order)
    return readings[0]


def _moments(stamps: pd.Index, rows: Any, first: Any) -> Moments:
    """Dates keep the `first` one's offset from UTC, so that days start at the local midnight and never fall back."""
    offset = None
    with suppress(ValueError):
        offset = pd.Timestamp(first).utcoffset() if stamps.dtype.kind == "M" else None
    kind: Kind = "date" if stamps.dtype.kind == "M" else "duration"
    return Moments(stamps.asi8[rows], kind, _SECONDS[stamps.unit], offset.total_seconds() if offset else 0)


def _readings(stamps: pd.Index, dates: str | None) -> Iterator[pd.Index]:
    if stamps[:20].str.fullmatch(_CLOCK).all():
        # With a fraction, two parts are minutes and seconds.
        short = stamps.where(
            stamps.str.count(":") != 1, ("0:" + stamps).where(stamps.str.contains("[.,]"), stamps + ":00")
        )
        yield pd.to_timedelta(short.str.replace(",", "."), errors="coerce").as_unit("ns")
        return
    yield (iso := pd.to_datetime(stamps, format="ISO8601", errors="coerce", utc=True))
    for day_first in ([dates == "day-first"] if dates else [True, False]) if iso.hasnans else ():
        with warnings.catch_warnings(action="ignore"):
            parse = partial(pd.to_datetime, stamps, dayfirst=day_first, errors="coerce", utc=True)
            found = parse(format=guess_datetime_format(stamps[0], dayfirst=day_first) or "mixed")
            found = parse(format="mixed") if found.hasnans and len(stamps) <= 50_000 else found
        yield (found - found.normalize()).as_unit("ns") if stamps[0][2:3] == ":" or stamps[0][1:2] == ":" else found
