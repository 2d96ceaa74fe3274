"""Weighing a proposed reading against the data. Each test gives points for or against, and the points add up."""

import re
import warnings
from collections import Counter

import numpy as np
import pandas as pd

from tsviz.data.readers.tables.names import is_family_of_times
from tsviz.data.readers.tables.plans import Columns, Plan, changes, class_codes, in_blocks, series_of
from tsviz.data.readers.tables.table import Table

CLEAR_LEAD = 2  # a reading that is not this far ahead of all others is asked about
SAMPLE_ROWS = 1500
_SAMPLE_COLUMNS = 80
FEW_SERIES = 12  # so few series may each have a class of their own, and so few numbers may be classes


def counts_evenly(values: np.ndarray, restarts: bool = False) -> bool:
    """With `restarts`, it may now and then leap or start again, or stay while the rows of one time go by."""
    steps = np.diff(values := values[:SAMPLE_ROWS])
    if restarts and (steps > 0).any():
        steps = steps[(steps > 0) | ((steps < 0) & (values[1:] != values[0]))]
    if len(steps) < 2 or not (usual := np.median(steps)) > 0:
        return False
    return np.isclose(steps, usual, rtol=0.02, atol=0).mean() >= (0.85 if restarts else 1)


def repeated_share(table: Table, key: Columns, time: Columns) -> float:
    """Of the rows, those whose time their series already has. Of a long table, the start may be enough to tell."""
    if not time:
        return 0.0
    series = series_of(table, key)
    first = table.columns[time[0]]
    if len(time) == 1 and first.kind == "number":
        moments = first.numbers
        if in_blocks(series) and ((np.diff(moments) > 0) | changes(series)).all():
            return 0.0
    else:
        moments = series_of(table, time)
    pairs = pd.DataFrame({"series": series, "moment": moments}, copy=False)
    return float(pairs[:SAMPLE_ROWS].duplicated().mean() or pairs.duplicated().mean())


def _time_leaps(plan: Plan, column: int) -> bool:
    """Whether time takes unusual steps wherever this column changes."""
    if not plan.time or plan.table.columns[plan.time[0]].kind != "number":
        return False
    steps = np.diff(plan.table.columns[plan.time[0]].numbers)
    return bool((np.abs(steps[changes(plan.table.columns[column].codes)]) > 2 * np.median(steps)).all())


def stands_out(table: Table, points: list[int]) -> bool:
    """Whether a column of whole numbers would, at one end of these."""
    return not all(table.columns[k].is_whole or table.columns[k].kind == "empty" for k in points[1:-1][:8] or points)


def _counters(plan: Plan) -> list[int]:
    """Those of the first columns of values that count or restart."""
    early = [k for k in plan.values[:-1][:3] if not plan.table.columns[k].family and len(plan.table) > 5]
    return [k for k in early if counts_evenly(plan.table.columns[k].numbers, restarts=True)]


def _order(values: np.ndarray, series: np.ndarray) -> float:
    """How much more alike neighbours along the first axis are than others of their series, from 0 to 1."""

    def gaps(lag: int) -> np.ndarray:
        return np.abs(values[lag:] - values[:-lag])[series[lag:] == series[:-lag]]

    length = len(series) // len(np.unique(series))
    near = gaps(1)
    far = np.concatenate([gaps(lag) for lag in {2, length // 4 + 2, length // 2 + 1}])
    ratio = np.nanmedian(np.nanmean(far, axis=0) / np.nanmean(near, axis=0))
    return float(np.clip(np.log(ratio), 0, 1) * min(1, far.size / 60, (length - 2) / 4)) if ratio > 0 else 0.0


def _jumps(values: np.ndarray) -> bool:
    """Whether the steps along the first axis dwarf all differences along the second, and form no curve."""
    levels = np.nanmedian(values, axis=1)
    spread = np.nanmedian(np.nanstd(values, axis=1))
    step = np.nanmedian(np.abs(np.diff(levels)))
    return bool(step > 4 * spread and not 3 * np.nanmedian(np.abs(np.diff(levels, 2))) < step)


def smoother_along_time(plan: Plan) -> float:
    """A series is usually smoother along time than across, and on one scale."""
    series = series_of(plan.table, plan.id if plan.layout == "long" else ())[:SAMPLE_ROWS]
    rows = np.argsort(series, kind="stable")
    counters = _counters(plan)
    columns = [plan.table.columns[k] for k in plan.values[:_SAMPLE_COLUMNS] if k not in counters]
    values = np.column_stack([column.numbers[:SAMPLE_ROWS][rows] for column in columns])
    if plan.layout == "rows":
        return 4 * _order(values[:300].T, np.zeros(len(columns))) - 3 * _jumps(values.T)
    return 4 * _order(values, series[rows]) - 3 * (plan.layout == "columns" and len(columns) > 2 and _jumps(values))


def keys_are_no_values(plan: Plan) -> float:
    """A column that counts or restarts is a key, and a series does not begin with an empty one."""
    return -3 * bool(_counters(plan)) - 3 * (plan.table.columns[plan.values[0]].kind == "empty")


def usual_shape(plan: Plan) -> float:
    """Without a header, a row is a series unless the table is tall and narrow. Few recordings have many channels."""
    table = plan.table
    width = len(plan.values)
    if (width if plan.layout == "rows" else len(table)) < 2:
        return -8
    if plan.layout == "rows" and not table.has_header:
        tallest = 10 * width if table.class_first and plan.label else width
        return 5 if table.archive_file else 2 * (len(table) <= tallest or width > 10)
    return -3 * (plan.layout == "long" and not plan.time and width > 8)


def named_like_points(plan: Plan) -> float:
    """Names such as t0, t1 or Jan, Feb are points in time; words name series or channels; repeated ones are classes."""
    table = plan.table
    names = [plan.table.names[k] for k in plan.values]
    if plan.layout != "rows" or not table.has_header:
        return 6 * (plan.layout == "columns" and bool(table.classes or len(set(names)) < len(names)))
    family, size = Counter(table.columns[k].family for k in plan.values).most_common(1)[0]
    if family is None or size < 2 or re.match("se|s$|ch|ts", family):
        return -3
    return 8 if is_family_of_times(family) else 4 if family == "" and names[0] not in ("0", "1") else 2


def ordered_by_time(plan: Plan) -> float:
    """A time orders the rows of each series, and does not repeat within one."""
    if not plan.time:
        return 0
    column = plan.table.columns[plan.time[0]]
    repeated = repeated_share(plan.table, plan.id + plan.channel, plan.time)
    if column.kind == "stamp" or column.hint in ("time", "date part"):
        points = 4.0
    else:
        points = 2.5 if counts_evenly(column.numbers, restarts=True) else 1.5 if column.is_whole else 0
    return points - (1 + 4 * min(1, 5 * repeated) if repeated else 0)


def _as_key(plan: Plan, place: int) -> float:
    """What one column of the id adds: a series does not jump between subjects, but is not cut for nothing either."""
    table = plan.table
    column = plan.table.columns[place]
    rest = tuple(k for k in plan.id if k != place)
    series = series_of(table, plan.id)
    if column.hint == "id":
        return 4
    if repeated_share(table, rest + plan.channel, plan.time):  # the test of time counts this
        is_plain = column.hint is None and (column.kind == "text" or place < min(plan.values))
        return 0 if is_plain else -2.5
    if plan.time and not in_blocks(series) and table.columns[plan.time[0]].kind == "number":
        series = pd.factorize(series[np.argsort(table.columns[plan.time[0]].numbers)])[0]
    in_runs = in_blocks(series) and len(table) >= 3 * (series.max() + 1)
    if place > min((*plan.values, *plan.time)) or column.hint in ("label", "likely label"):
        cuts_off_a_row = np.bincount(series).min() == 1  # more likely a slip in one cell than a series
        return -1 if in_runs and not cuts_off_a_row and (column.kind == "text" or column.hint) else -4
    if not in_runs:
        return -1
    return 3 if _time_leaps(plan, place) or (not rest and (column.kind == "text" or plan.time)) else 1


def named_by_a_key(plan: Plan) -> float:
    """Columns that name things are what names a series."""
    if plan.layout != "rows" or not plan.id:
        return sum(_as_key(plan, k) for k in plan.id) + bool(plan.id and in_blocks(series_of(plan.table, plan.id)))
    table = plan.table
    column = plan.table.columns[plan.id[0]]
    if column.distinct < len(table):
        return -2
    if column.kind == "text" or column.hint == "id":
        return 2.5 * (table.has_header or len(table) > FEW_SERIES)
    return 1.5 if counts_evenly(column.numbers) and column.numbers[0] < 2 else 0


def has_classes(plan: Plan) -> float:
    """A class is named so, or is a word or whole number that several series share."""
    if not plan.label:
        return 0
    table = plan.table
    column = plan.table.columns[plan.label[0]]
    count = len(table) if plan.layout == "rows" else series_of(table, plan.id).max() + 1
    classes = class_codes(table, plan.label[0]).max() + 1
    likely = 1.5 * (column.hint == "likely label")
    if column.hint == "label":
        return 2 if plan.label == plan.id else 5
    if column.hint not in (None, "likely label") or (plan.layout == "rows" and (column.codes < 0).mean() > 0.2):
        return -4
    if plan.layout == "rows" and (column.family is not None or not table.has_header):
        return 2.5 * (classes < count or count <= FEW_SERIES) if column.holds_words else _class_among_points(plan)
    if not 1 < classes < count:
        return 2 * likely - 3
    if column.holds_words:
        return likely + 2.5 * (classes <= max(2, 0.7 * count))
    return 2 * likely + (1 if classes <= FEW_SERIES else -1)


def _class_among_points(plan: Plan) -> float:
    """Whole numbers at one end of a row are a class if the rest are unlike them, or custom puts it there."""
    table = plan.table
    place = plan.label[0]
    column = table.columns[place]
    customary = table.class_first and place == 0 and not table.has_header
    unlike = stands_out(table, [place, *plan.values, place])
    if column.family:
        return -3
    if table.has_header:  # pandas numbers all columns, the class too
        return (2.5 if table.names[0] in ("0", "1") else 0) if unlike and column.distinct > 1 else -3
    if customary and table.archive_file:
        return 9
    if column.distinct == 1 and not customary and not (unlike and column.numbers[0]):
        return -3
    usual = np.median([table.columns[k].distinct for k in plan.values[:20]])
    stands_apart = column.distinct <= max(5, len(table) / 2) if unlike else 2 * column.distinct <= usual
    return 2.5 * customary + 2.5 * stands_apart


_TESTS = (
    smoother_along_time,
    keys_are_no_values,
    usual_shape,
    named_like_points,
    ordered_by_time,
    named_by_a_key,
    has_classes,
)


def weight(plan: Plan) -> float:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning), np.errstate(all="ignore"):  # from gaps
        return sum(test(plan) for test in _TESTS)
