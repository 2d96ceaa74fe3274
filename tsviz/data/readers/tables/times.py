"""A table's time column as numbers that order its rows."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from tsviz.data.readers.tables.table import Table
from tsviz.errors import InputError

_STAMP = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T,].*)?|\d{1,2}:\d\d.*"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}.*|[A-Za-z]{3,9} \d{1,2},? \d{4}.*"
)


def holds_times(table: Table, column: int) -> bool:
    cells = table.frame[column]
    return cells.dtype.kind in "Mm" or (
        column in table.text_columns and bool(cells.iloc[:20].astype(str).str.strip().str.fullmatch(_STAMP).all())
    )


def read_times(table: Table, column: int, series: np.ndarray, dates: str | None) -> np.ndarray:
    """`series` numbers each row's series. A date that reads two ways is refused only if that changes the order."""
    cells = table.frame[column]
    if column not in table.text_columns:
        readings = [
            cells.to_numpy() if cells.dtype.kind == "i" and not cells.hasnans else table.numbers([column])[:, 0]
        ]
        missing = np.isnan(readings[0])
    else:
        codes, stamps = pd.factorize(cells)
        parsed = (
            [stamps] if cells.dtype.kind in "Mm" else list(_readings(pd.Index(stamps).astype(str).str.strip(), dates))
        )
        whole = [each for each in parsed if not each.hasnans] or [min(parsed, key=lambda each: each.isna().sum())]
        readings, missing = [each.asi8[codes] for each in whole], (codes < 0) | whole[0].isna()[codes]
    if missing.any():
        position = int(missing.argmax())
        raise InputError(
            f"{table.row(position)} has no readable time in {table.names[column]}: "
            f"{table.text(column, [position])[0][:40]!r}. Correct or remove it."
        )
    orders = [np.lexsort((times, series)) for times in readings] if len(readings) > 1 else []
    if any((order != orders[0]).any() for order in orders):
        as_written = [
            times
            for times, order in zip(readings, orders, strict=True)
            if (order == np.argsort(series, kind="stable")).all()
        ]
        if not as_written:
            raise InputError(
                f"Dates such as {table.text(column, [0])[0]!r} could have the day or the month first. "
                "Say which (dates: day-first or month-first)."
            )
        return as_written[0]
    return readings[0]


def _readings(stamps: pd.Index, dates: str | None) -> Iterator[pd.Index]:
    if stamps[:20].str.fullmatch(r"\d+:\d\d(:[\d.,]+)?").all():
        yield pd.to_timedelta(
            stamps.where(stamps.str.count(":") != 1, stamps + ":00").str.replace(",", "."), errors="coerce"
        )
        return
    iso = pd.to_datetime(stamps, format="ISO8601", errors="coerce", utc=True)
    yield iso
    if iso.hasnans:
        with warnings.catch_warnings(action="ignore"):
            for day_first in [dates == "day-first"] if dates else [True, False]:
                pattern = guess_datetime_format(stamps[0], dayfirst=day_first)
                found = pd.to_datetime(stamps, format=pattern or "mixed", dayfirst=day_first, errors="coerce", utc=True)
                yield (
                    found
                    if not found.hasnans or len(stamps) > 50_000
                    else pd.to_datetime(stamps, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
                )
