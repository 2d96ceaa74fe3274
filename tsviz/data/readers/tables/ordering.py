"""Putting a table's rows in order of series and time, as the points of series."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsviz.data.limits import require_within
from tsviz.data.options import Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.raw import UNEVEN
from tsviz.data.readers.tables.plans import Plan, changes, series_of
from tsviz.data.readers.tables.times import Moments, read_times
from tsviz.errors import InputError
from tsviz.times import UNEVEN_RATIO, Times
from tsviz.wording import counted, listed

_REPEATS = {
    "keep": "Keep all rows, in the file's order",
    "mean": "Take their mean",
    "first": "Take the first",
    "last": "Take the last",
    "restart": "Start a new series wherever time starts again",
}
_MOSTLY_REPEATS = 0.45  # with this share of rows repeating a time, the table may hold several series in turn


@dataclass(frozen=True, eq=False)
class Points:
    values: np.ndarray  # (channels, points), by series and then by time
    series: np.ndarray  # each point's series
    channels: list[str]
    times: Times | None  # of all the points, as if they were one series
    rows: np.ndarray  # each point's row in the table, unless a column names the channels


def in_time_order(plan: Plan, reading: Reading, values: np.ndarray, series: np.ndarray, notes: list[str]) -> Points:
    """`values` are (columns, rows), and `series` numbers each row's series. What is changed is added to `notes`."""
    table = plan.table
    channel = series_of(table, plan.channel, exact=True)
    # A track is one channel of one series: the rows among which a time must not repeat.
    track = series.astype(np.int64) * (channel.max() + 1) + channel if plan.channel else series
    if plan.time and reading.repeated != "keep":
        moments = read_times(table, plan.time, track)
    else:
        moments = Moments(pd.Series(track).groupby(track).cumcount().to_numpy())
    notes += [note for note in dict.fromkeys(table.notes) if note not in notes]

    times = moments.order
    rows = np.arange(len(table))
    steps = np.diff(times)
    in_one_track = ~changes(track)
    if (track[1:] < track[:-1]).any() or (in_one_track & (steps < 0)).any():
        rows = np.lexsort((times, track))
        values, series, channel, times = (each.take(rows, axis=-1) for each in (values, series, channel, times))
        steps = np.diff(times)
        in_one_track = ~changes(track[rows])
        if (in_one_track & (np.diff(rows) < 0)).any():
            notes.append(f"Rows were put in order of {listed([table.names[k] for k in plan.time])}.")

    repeats = in_one_track & (steps == 0)
    if repeats.any():
        if reading.repeated not in ("first", "last", "mean"):
            raise _about_repeats(plan, reading, rows, repeats)
        kept = np.r_[True, ~repeats]
        values = pd.DataFrame(values.T).groupby(np.cumsum(kept)).agg(reading.repeated).to_numpy().T
        series, channel, times, rows = (each[kept] for each in (series, channel, times, rows))
        left_out = counted(repeats.sum(), "row")
        notes.append(f"At repeated times the {reading.repeated} was taken, which left out {left_out}.")

    steps = steps[in_one_track & ~repeats]
    if moments.kind and len(steps) and steps.max() > UNEVEN_RATIO * steps.min():
        notes.append(UNEVEN)
    if plan.channel:
        values, series, times = _channels_side_by_side(values, series, channel, times)
        names = table.columns[plan.channel[0]].words[1][:-1].tolist()
    else:
        names = [table.names[k] for k in plan.values]
    return Points(np.ascontiguousarray(values), series, names, _as_times(plan, moments, times), rows)


def _about_repeats(plan: Plan, reading: Reading, rows: np.ndarray, repeats: np.ndarray) -> Question:
    first, second = (plan.table.row(row) for row in rows[repeats.argmax() :][:2])
    answers = [Answer(meaning, {"repeated": way}) for way, meaning in _REPEATS.items() if way != "restart"]
    if repeats.mean() > _MOSTLY_REPEATS and reading.repeated != "restart":
        answers.insert(0, Answer(_REPEATS["restart"], plan.options() | {"layout": "long", "repeated": "restart"}))
    time = plan.table.names[plan.time[-1]]
    return Question(f"{first} and {second.lower()} have the same {time} in one series.", answers)


def _channels_side_by_side(
    values: np.ndarray, series: np.ndarray, channel: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From a row for each channel and time to the values, series and time of each point. NaN where one is missing."""
    if len(values) > 1:
        raise InputError("With a column that names the channel, only one column can hold values. Skip the others.")
    time_codes, distinct_times = pd.factorize(times, sort=True)
    time_count = time_codes.max() + 1
    points, point_of_row = np.unique(series.astype(np.int64) * time_count + time_codes, return_inverse=True)
    require_within("values", (int(channel.max()) + 1) * len(points))
    wide = np.full((channel.max() + 1, len(points)), np.nan)
    wide[channel, point_of_row] = values[0]
    return wide, points // time_count, distinct_times[points % time_count]


def _as_times(plan: Plan, moments: Moments, order: np.ndarray) -> Times | None:
    """As the times of one series. A column that only counts the points tells nothing."""
    only_counts = (
        moments.kind == "number" and order[0] in (0, 1) and ((np.diff(order) == 1) | (order[1:] == order[0])).all()
    )
    if moments.kind is None or only_counts:
        return None
    seconds = order / round(1 / moments.scale) + moments.offset
    return Times(seconds, np.zeros(1, np.intp), moments.kind, plan.table.names[plan.time[0]])
