"""What a user's array, list or frame means. Every entry point converts here, so it means the same in all of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsviz.errors import InputError
from tsviz.series import MAX_POINTS, Collection, checked, offsets_of, stack

type OneSeries = ArrayLike  # 1-D, or (channels, time); also a pandas Series or DataFrame
type ManySeries = ArrayLike | Iterable[ArrayLike] | Collection  # an array, a frame or a list of series

CLASS_NAMES = ("label", "labels", "class", "classes", "class_vals", "target", "targets")
_TIME_NAMES = ("time", "timestamp", "timepoints", "date", "datetime", "t")
_KEY_NAMES = (*CLASS_NAMES, *_TIME_NAMES, "id", "index", "subject")


class UnclearAxis(InputError):
    """Only `time_axis` can tell how the array is meant."""

    def __str__(self) -> str:
        return f"{self.args[0]} Give time_axis=0 if each series is (time, channels), or -1 if it is (channels, time)."


@dataclass(frozen=True)
class Unpacked:
    """Series whose values are not yet checked, and what a frame calls them."""

    series: Collection
    names: Sequence[Any] | None = None
    channels: Sequence[str] = ()


def as_numbers(values: Any, name: str) -> np.ndarray:
    try:
        if hasattr(values, "iloc") and values.to_numpy().dtype == object:  # may hold pandas' own NA
            values = values.astype("Float64").to_numpy(float, na_value=np.nan)
        array = (
            np.ma.filled(values.astype(float), np.nan) if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
        )
        if array.dtype.kind in "biufO":
            return np.require(array, np.float64, ("C", "W", "E"))
    except TypeError, ValueError:
        pass
    raise InputError(f"{name} is not an array of real numbers. Give a list, an array or a pandas Series.")


def as_series(
    values: Any, name: str = "The series", time_axis: int | None = None, most: int = MAX_POINTS
) -> np.ndarray:
    """One checked series as (channels, points)."""
    ready = type(values) is np.ndarray and values.dtype == np.float64 and values.flags.carray
    if ready and time_axis is None:
        if values.ndim == 1:
            return checked(values[None], name, most)
        if values.ndim == 2 and len(values) <= values.shape[1]:
            return checked(values, name, most)
    return checked(np.ascontiguousarray(_channels_first([values], [name], time_axis)[0]), name, most)


def as_collection(source: Any, name: str = "X", time_axis: int | None = None) -> Collection:
    """Checked series, from whatever `unpack` takes."""
    return (
        source if isinstance(source, Collection) else checked_collection(unpack(source, name, time_axis).series, name)
    )


def checked_collection(series: Collection, name: str) -> Collection:
    if not series.lengths.all() or series.lengths.max() > MAX_POINTS:
        for index, each in enumerate(series):
            checked(each, f"Series {index} of {name}")
    series.require_finite(name)
    return series


def unpack(source: Any, name: str, time_axis: int | None) -> Unpacked:
    """From a 2-D or 3-D array, a frame, or a list of series. The result may share the source's memory."""
    if hasattr(source, "iloc") and source.ndim == 1 and source.index.nlevels > 1:
        source = source.to_frame()
    if is_frame(source):
        return _of_frame(source, name, time_axis)
    if getattr(source, "ndim", 1) > 1:
        return Unpacked(_of_array(as_numbers(source, name), name, time_axis))
    if isinstance(source, str | dict) or not np.iterable(source):
        raise InputError(
            f"{name} is not a collection of series. Give a 2-D array or a list of series, such as data.series."
        )
    members = list(source)
    if not members:
        raise InputError(f"{name} holds no series. Give at least one.")
    if np.isscalar(members[0]):
        raise InputError(f"{name} is one series, not a collection. Wrap it in a list: [{name}].")
    if all(isinstance(each, list) and 0 < len(each) == len(members[0]) and np.isscalar(each[0]) for each in members):
        return Unpacked(_of_array(as_numbers(members, name), name, time_axis))  # a 2-D array, written as lists
    channels = []
    if all(map(is_frame, members)) and members[0].columns.is_unique and time_axis in (None, 0):
        channels = list(members[0].columns)
        members = [each[channels] if set(each.columns) == set(channels) else each for each in members]
    places = [f"Series {index} of {name}" for index in range(len(members))]
    series = stack(_channels_first(members, places, time_axis), places.__getitem__)
    return Unpacked(series, channels=[str(each) for each in channels])


def _time_is_first(time_axis: int, of_block: bool = False) -> bool:
    if isinstance(time_axis, bool) or time_axis not in (0, -2, 1, -1, *([2] if of_block else [])):
        raise InputError(f"time_axis must be 0 for (time, channels) or -1 for (channels, time), not {time_axis!r}.")
    return time_axis in (0, -2)


def _of_array(array: np.ndarray, name: str, time_axis: int | None) -> Collection:
    if array.ndim > 3:
        raise InputError(f"{name} has shape {array.shape}. Give (series, time) or (series, channels, time).")
    if not array.size:
        raise InputError(f"{name} is empty: its shape is {array.shape}. Give at least one series with a point.")
    time_first = array.shape[-1] == 1 if time_axis is None else _time_is_first(time_axis, array.ndim == 3)
    if array.ndim == 2:
        return Collection.of_block((array.T if time_first else array)[:, None])
    # Axis 1 of one series is axis 2 of the block, so a 1 does not tell which of them the user counted in.
    if not time_first and time_axis in (None, 1) and array.shape[1] > array.shape[2]:
        raise UnclearAxis(f"{name} has shape {array.shape}, which would be more channels than points.")
    return Collection.of_block(array.transpose(0, 2, 1) if time_first else array)


def _channels_first(members: list[Any], places: list[str], time_axis: int | None) -> list[np.ndarray]:
    """The members are judged together: an axis along which they differ is time."""
    time_first = None if time_axis is None else _time_is_first(time_axis)
    arrays = [_one_array(each, place, time_axis) for each, place in zip(members, places, strict=True)]
    planes = [(each, place) for each, place in zip(arrays, places, strict=True) if each.ndim == 2]
    if time_first is None and len(widths := {each.shape[1] for each, _ in planes}) == 1:
        tallest, place = max(planes, key=lambda plane: len(plane[0]))
        member = members[places.index(place)]
        time_first = widths == {1} and not is_frame(member)
        if len(tallest) > tallest.shape[1] and not time_first and not is_dated(member):
            shape = np.shape(member)
            raise UnclearAxis(f"{place} has shape {shape}, which would be more channels than points.")
    return [each[None] if each.ndim == 1 else each.T if time_first else each for each in arrays]


def _one_array(values: Any, name: str, time_axis: int | None) -> np.ndarray:
    if is_frame(values) and (keys := _key_columns(values)):
        raise InputError(f"{name} has a column {keys[0]!r}, which is no channel. Drop it, or make it the index.")
    if hasattr(values, "iloc") and values.index.nlevels > 1:
        raise InputError(f"{name} has a MultiIndex, so it holds many series. Choose one with .loc.")
    array = as_numbers(values.sort_index(kind="stable") if is_dated(values) else values, name)
    if array.ndim not in (1, 2):
        raise InputError(f"{name} has shape {array.shape}. A series is 1-D, or (channels, time).")
    return array.T if is_frame(values) and time_axis is None else array  # in a frame, time runs down the rows


def is_frame(source: Any) -> bool:
    """Without importing pandas, which is slow."""
    return hasattr(source, "iloc") and source.ndim == 2


def is_dated(source: Any) -> bool:
    return hasattr(source, "iloc") and _holds_dates(source.index)


def _holds_dates(index: Any) -> bool:
    return index.inferred_type in ("datetime64", "datetime", "date", "timedelta64", "timedelta", "period")


def _key_columns(frame: Any) -> list[Any]:
    return [column for column in frame.columns if str(column).strip().lower() in _KEY_NAMES]


def nested_columns(frame: Any) -> list[Any]:
    """Those with a whole series in each cell."""
    if not frame.size or not (frame.dtypes == "object").any():
        return []
    return [column for column, cell in frame.iloc[0].items() if np.ndim(cell)]


def class_column(rows: np.ndarray) -> str | None:
    """The "first" or "last" column, if it alone holds whole numbers, as classes beside measurements do."""
    if rows.ndim == 2 and rows.shape[1] > 2:
        whole = (rows == np.round(rows)).all(axis=0)
        for side, column in ("first", 0), ("last", -1):
            if whole[column] and not whole[1:-1].any() and np.ptp(rows[:, column]):
                return side
    return None


def frame_layout(frame: Any, time_axis: int | None = None) -> str | None:
    """How a frame of nothing but series holds them. None for a table whose columns have roles to be worked out."""
    if nested := nested_columns(frame):
        return "nested" if len(nested) == frame.shape[1] else None
    if not frame.size or _key_columns(frame) or any(dtype.kind not in "biuf" for dtype in frame.dtypes):
        return None
    if frame.index.nlevels > 1:
        return "panel" if frame.index.is_unique else None
    if time_axis is not None:
        return "columns" if _time_is_first(time_axis) else "rows"
    if is_dated(frame) or str(frame.index.name).lower() in _TIME_NAMES:
        return "columns" if frame.index.is_unique and frame.columns.is_unique else None
    if frame.shape[1] == 1:
        return "columns"
    return "rows" if _holds_dates(frame.columns) or _columns_are_points(frame) else None


def _columns_are_points(frame: Any) -> bool:
    """Such as 0, 1, 2 or t1, t2, t3."""
    parts = [found for column in frame.columns if (found := re.fullmatch(r"(\D*)(\d+(?:\.\d+)?)", str(column)))]
    if len(parts) < frame.shape[1] or len({found[1] for found in parts}) > 1:
        return False
    rows = as_numbers(frame, "The frame")
    if (np.diff([float(found[2]) for found in parts]) <= 0).any() or class_column(rows):
        return False
    if not parts[0][1] or len(rows) <= rows.shape[1]:
        return True
    # sensor1, sensor2, ... are numbered too, but their values follow on down the rows.
    down, across = (np.nanmean(np.abs(np.diff(rows, axis=axis))) for axis in (0, 1))
    return bool(2 * down >= across)


def _of_frame(frame: Any, name: str, time_axis: int | None) -> Unpacked:
    layout = frame_layout(frame, time_axis)
    columns = [str(column) for column in frame.columns]
    if layout == "nested":
        return Unpacked(_of_nested(frame, name), _row_names(frame), columns)
    if layout == "panel":
        return _of_panel(frame, name)
    if layout == "columns":
        timed = is_dated(frame) or str(frame.index.name).lower() in _TIME_NAMES
        return Unpacked(_of_array(as_numbers(frame.sort_index() if timed else frame, name), name, 0), columns)
    if layout == "rows":
        in_order = frame.sort_index(axis=1) if _holds_dates(frame.columns) else frame
        return Unpacked(_of_array(as_numbers(in_order, name), name, -1), _row_names(frame))
    raise InputError(
        f"{name} is a table whose columns ({', '.join(columns[:4])}) may not all be points of a series. "
        f"Give tsviz.load({name}).series, or {name}.to_numpy() if each row is a series."
    )


def _row_names(frame: Any) -> list[Any] | None:
    return list(frame.index) if any(frame.index.names) or frame.index.inferred_type == "string" else None


def _of_nested(frame: Any, name: str) -> Collection:
    series = []
    for index, cells in enumerate(frame.to_numpy()):
        channels = [_one_array(cell, f"Series {index} of {name}", None) for cell in cells]
        if len({each.shape for each in channels}) > 1 or channels[0].ndim > 1:
            raise InputError(f"The cells of series {index} of {name} differ in length or are not 1-D. Make them alike.")
        series.append(np.array(channels))
    return Collection.join(series)


def _of_panel(frame: Any, name: str) -> Unpacked:
    """Time is the level that is dated or named so, or else the last. The other levels name a series."""
    levels = frame.index.levels
    timed = [k for k, level in enumerate(levels) if _holds_dates(level) or str(level.name).lower() in _TIME_NAMES]
    time_level = timed[-1] if timed else len(levels) - 1
    members, names = frame.index.droplevel(time_level).factorize(use_na_sentinel=False)
    times = frame.index.get_level_values(time_level)
    # Text such as t1, t10, t2 does not sort by time, so it keeps the frame's order.
    moments = times.factorize(sort=times.inferred_type != "string")[0]
    values = np.ascontiguousarray(as_numbers(frame, name)[np.lexsort((moments, members))].T)
    spelled = [" ".join(map(str, each)) if isinstance(each, tuple) else each for each in names]
    return Unpacked(Collection(values, offsets_of(np.bincount(members))), spelled, list(map(str, frame.columns)))
