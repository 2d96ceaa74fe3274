"""When each point was measured."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from tsviz.errors import InputError
from tsviz.series import Collection, consecutive_indices, offsets_of

Kind = Literal["date", "duration", "number"]
DAY = 86400.0
_UNITS = {"ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": DAY, "w": 7 * DAY}
_SPELLINGS = {"second": "s", "sec": "s", "minute": "min", "hour": "h", "day": "d", "week": "w", "year": "y"}
_SPOKEN = ("days", DAY), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)
_LONG_GAP = 3  # times the usual step
UNEVEN_RATIO = 1.2  # of the longest step to the shortest, above which spacing is uneven


def parse_duration(text: str) -> tuple[float, str] | None:
    """Such as "1D", "15 min" or "week", as a count and one of ms, s, min, h, d, w and y."""
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)? *([a-z]+)", text.strip().lower()):
        count = float(found[1] or 1)
        unit = _SPELLINGS.get(found[2].removesuffix("s"), found[2])
        if count and unit in (*_UNITS, "y"):
            return count, unit
    return None


def seconds_of(text: str) -> float | None:
    found = parse_duration(text)
    return found and found[0] * _UNITS.get(found[1], 365.25 * DAY)


@dataclass(frozen=True, eq=False)
class Times:
    """Series s has the times from `values[starts[s]]` on, so series may share theirs."""

    values: np.ndarray  # seconds, for dates since 1970; or the file's own numbers
    starts: np.ndarray
    kind: Kind
    name: str = "time"

    @staticmethod
    def of_index(index: Any, count: int, local: bool = True) -> Times | None:
        """For `count` series that share a pandas index. Dates are as the `local` clock read, or in UTC."""
        index = index.to_timestamp() if hasattr(index, "to_timestamp") else index
        if index.dtype.kind not in "mM" or index.hasnans:
            return None
        index = index.sort_values()
        seconds = index.as_unit("us").asi8 / 1e6
        offset = index[0].utcoffset().total_seconds() if local and getattr(index, "tz", None) else 0
        return Times(seconds + offset, np.zeros(count, np.intp), "date" if index.dtype.kind == "M" else "duration")

    @staticmethod
    def joined(parts: Sequence[Times | None]) -> Times | None:
        known = [each for each in parts if each]
        if len(known) < len(parts) or len({each.kind for each in known}) > 1:
            return None
        offsets = offsets_of([len(each.values) for each in known])
        starts = np.concatenate([each.starts + offset for each, offset in zip(known, offsets, strict=False)])
        return replace(known[0], values=np.concatenate([each.values for each in known]), starts=starts)

    def of(self, series: Collection, index: int) -> np.ndarray:
        return self.values[self.starts[index] :][: series.offsets[index + 1] - series.offsets[index]]

    def laid_out(self, series: Collection) -> Collection:
        """As series of their own."""
        return Collection(self.values[None, consecutive_indices(self.starts, series.lengths)], series.offsets)

    def take(self, kept: np.ndarray) -> Times:
        return replace(self, starts=self.starts[kept])

    def like(self, laid_out: Collection) -> Times:
        return replace(self, values=laid_out.values[0], starts=laid_out.offsets[:-1])

    def step(self, series: Collection) -> float:
        """The usual time from one point to the next."""
        steps = np.diff(self.of(series, int(series.lengths.argmax()))[:100_000])
        return float(np.median(steps[steps > 0])) if (steps > 0).any() else 1.0

    def is_even(self, series: Collection) -> bool:
        steps = np.delete(np.diff(self.laid_out(series).values[0]), series.offsets[1:-1] - 1)
        return not len(steps) or bool(steps.max() <= UNEVEN_RATIO * steps.min())

    def gaps(self, series: Collection, index: int) -> np.ndarray:
        """(gaps, 2): the times on either side of each long gap."""
        times = self.of(series, index)
        before = np.flatnonzero(np.diff(times) > _LONG_GAP * self.step(series))
        return np.column_stack((times[before], times[before + 1]))

    def typed(self, values: np.ndarray) -> np.ndarray:
        """As NumPy's dates or durations, or as they are."""
        if self.kind == "number":
            return values
        return np.round(values * 1e6).astype("datetime64[us]" if self.kind == "date" else "timedelta64[us]")

    def written(self, values: np.ndarray) -> np.ndarray:
        """Dates as text, as short as tells them all; durations in seconds."""
        if self.kind != "date" or not values.size:
            return values
        unit: Any = next((unit for unit, size in (("D", DAY), ("m", 60), ("s", 1)) if not (values % size).any()), "us")
        return np.char.replace(np.datetime_as_string(self.typed(values), unit), "T", " ")

    def unit_for(self, size: float) -> tuple[str, float]:
        """In which to speak of so much time, and its size."""
        if self.kind == "number":
            return f"units of {self.name}", 1.0
        return next((each for each in _SPOKEN if abs(size) >= 3 * each[1]), _SPOKEN[-1])

    def spoken(self, size: float) -> str:
        unit, factor = self.unit_for(size)
        return f"{size / factor:.3g} {unit}"


def points_in(amount: int | str, times: Times | None, series: Collection) -> int:
    """A number of points, from that or from a duration such as "2h"."""
    if str(amount).strip().isdecimal():
        return int(amount)
    if (seconds := seconds_of(str(amount))) is None:
        raise InputError(f"{amount!r} is neither a whole number of points nor a duration such as 30min, 2h or 1D.")
    if times is None or times.kind == "number":
        raise InputError(
            f"The series have no dates or clock times, so {amount!r} means nothing. Give a number of points."
        )
    return round(seconds / times.step(series))
