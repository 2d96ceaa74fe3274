"""A table's time columns as numbers that order its rows."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from tsviz.data.questions import Answer, Question
from tsviz.data.readers.tables.table import Column, Table

_CLOCK = r"\d+:\d\d(:\d\d)?([.,]\d+)?"
_HALF_DAY = 12 * 3600 * 10**9


def is_clock(column: Column) -> bool:
    """It holds times of day, or durations, and no date."""
    return column.kind == "stamp" and bool(
        pd.Index(column.words[1][:1]).str.fullmatch(_CLOCK + "( ?[aApP][mM])?").all()
    )


def read_times(table: Table, columns: Sequence[int], series: np.ndarray) -> np.ndarray:
    """`series` numbers each row's series. Several columns are the parts of a date, the largest first."""
    parts = [_times_of(table, k, series) for k in columns]
    if len(parts) > 1:
        return pd.DataFrame(dict(enumerate(parts))).groupby(list(range(len(parts)))).ngroup().to_numpy()
    return _past_midnight(parts[0], series) if is_clock(table.columns[columns[0]]) else parts[0]


def _past_midnight(times: np.ndarray, series: np.ndarray) -> np.ndarray:
    """A clock that falls back by hours has passed midnight, if it otherwise only moves on."""
    steps = pd.Series(times).groupby(series).diff().fillna(0).to_numpy()
    if ((steps < 0) & (steps > -_HALF_DAY)).any():
        return times
    return times + pd.Series(steps < 0).groupby(series).cumsum().to_numpy() * max(2 * _HALF_DAY, np.ptp(times) + 1)


def _times_of(table: Table, place: int, series: np.ndarray) -> np.ndarray:
    """A date that reads two ways is asked about only if that changes the order."""
    column = table.columns[place]
    if pa.types.is_integer(column.cells.type) and not column.cells.null_count:
        return column.cells.to_numpy()
    if column.kind in ("number", "empty"):
        readings, missing = [column.numbers], np.isnan(column.numbers)
    elif pa.types.is_timestamp(column.cells.type) or pa.types.is_duration(column.cells.type):
        readings, missing = [column.cells.to_numpy().view(np.int64)], column.cells.is_null().to_numpy()
    else:
        codes, texts = column.words
        parsed = list(_readings(pd.Index(texts[:-1]).astype(str).str.replace(" Q", "Q"), column.reading.dates))
        whole = [each for each in parsed if not each.hasnans] or [min(parsed, key=lambda each: each.isna().sum())]
        readings, missing = [each.asi8[codes] for each in whole], (codes < 0) | whole[0].isna()[codes]
    if missing.any():
        row, written = table.row(int(missing.argmax())), table.text(place, missing)[0][:40]
        problem = f"{row} has no readable time in {table.names[place]}: {written!r}. Correct it, or ignore that column."
        raise Question(problem, [Answer("Keep the file's order", {"time": "none"})])
    orders = [np.lexsort((times, series)) for times in readings] if len(readings) > 1 else []
    if any((order != orders[0]).any() for order in orders):
        as_written = np.argsort(series, kind="stable")
        readings = [times for times, order in zip(readings, orders, strict=True) if (order == as_written).all()]
    if not readings:
        answers = [Answer(f"The {first} is first", {"dates": f"{first}-first"}) for first in ("day", "month")]
        raise Question(f"Dates such as {table.text(place)[0]!r} could have the day or the month first.", answers)
    return readings[0]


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
        yield found.as_unit("ns") if stamps[0][2:3] == ":" or stamps[0][1:2] == ":" else found
