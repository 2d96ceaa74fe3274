"""Arrays and frames in memory, and the named arrays of a file."""

from typing import Any

import numpy as np

from tsviz import conversion
from tsviz.conversion import CLASS_NAMES, as_numbers
from tsviz.data.options import NONE, Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.raw import UNEVEN, Raw
from tsviz.errors import InputError, unknown
from tsviz.series import stack

_place = "Series {}".format


def read_memory(source: Any, reading: Reading) -> Raw:
    if conversion.is_frame(source):
        return _of_frame(source, reading)
    if isinstance(source, dict) or not np.iterable(source):
        raise InputError(f"A {type(source).__name__} cannot be loaded. Give a name, a path, an array or a DataFrame.")
    return _of_array(source if hasattr(source, "ndim") else list(source), reading)


def _time_axis(reading: Reading) -> int | None:
    if reading.layout == "rows" and reading.time_axis in (None, "1"):
        return -1
    return int(reading.time_axis) if reading.time_axis else 0 if reading.layout == "columns" else None


def _unpacked(source: Any, reading: Reading, labels: Any = None) -> Raw:
    try:
        found = conversion.unpack(source, "the data", _time_axis(reading))
    except conversion.UnclearAxis as error:
        time_first = Answer("Each series is (time, channels)", {"time_axis": 0})
        time_last = Answer("Each series is (channels, time)", {"layout": "rows"})
        raise Question(f"It is unclear which axis is time: {error.args[0]}", [time_first, time_last]) from error
    return Raw(found.series.copy(), _place, labels, found.names, channels=found.channels, facts={"layout": "array"})


def _of_frame(frame: Any, reading: Reading) -> Raw:
    if nested := conversion.nested_columns(frame):
        wanted = [reading.label.lower()] if reading.label else ["y", *CLASS_NAMES]
        others = [column for column in frame.columns if column not in nested]
        label = next((column for column in others if str(column).lower() in wanted), None)
        if label is None and others and reading.label != NONE:
            answers = [Answer(f"Classes from {each}", {"label": str(each)}) for each in others]
            raise Question("Which column holds the class?", [*answers, Answer("No classes", {"label": NONE})])
        raw = _unpacked(frame[nested], reading, None if label is None else frame[label].tolist())
        raw.notes = [f"Its column {column} was left out." for column in others if column != label]
        return raw
    if reading.given().keys() - {"time_axis", "missing", "empty"} or not conversion.frame_layout(
        frame, _time_axis(reading)
    ):
        from tsviz.data.readers import tables

        return tables.read_frame(frame, reading)
    raw = _unpacked(frame, reading)
    if frame.index.dtype.kind in "mM" and len(steps := np.diff(np.sort(frame.index.values))):
        raw.notes = [UNEVEN] if steps.max() > 1.15 * steps.min() else []  # months count as even
    return raw


def _of_array(array: Any, reading: Reading) -> Raw:
    if getattr(array, "ndim", 1) == 1 and np.isscalar(next(iter(array), None)):
        array = array if hasattr(array, "iloc") and array.index.nlevels > 1 else [array]
    if reading.label in (None, NONE):
        return _unpacked(array, reading)
    rows = as_numbers(array, "The data")
    if rows.ndim != 2 or reading.label not in ("first", "last"):
        raise InputError(
            "In an array, the class can be the first or last column of a 2-D array (label: first or last)."
        )
    rows = rows.T if _time_axis(reading) in (0, -2) else rows
    labels, rows = (rows[:, 0], rows[:, 1:]) if reading.label == "first" else (rows[:, -1], rows[:, :-1])
    raw = _unpacked(rows, Reading(layout="rows"), labels.tolist())
    raw.facts["label"] = reading.label
    return raw


def read_arrays(arrays: dict[str, np.ndarray], reading: Reading, one_series: bool, by_column: bool = False) -> Raw:
    """Series and labels under the usual names, such as X and y, or X_train, y_train, X_test and y_test.

    `by_column` says that the format's users often keep a series in each column.
    """
    if reading.sheet is not None and reading.sheet not in arrays:
        raise unknown("array", reading.sheet, arrays)
    sides = {side: {name: each for name, each in arrays.items() if side in name.lower()} for side in ("train", "test")}
    if reading.sheet is not None or not all(sides.values()):
        return _part(arrays, "", reading, one_series, by_column)
    train, test = (_part(named, side, reading, one_series, by_column) for side, named in sides.items())
    if (train.labels is None) != (test.labels is None):
        raise Question("Only one of its two splits has labels.", [Answer("No classes", {"label": NONE})])
    labels = None if train.labels is None else [*train.labels, *(test.labels or ())]
    series = stack([*train.series, *test.series], _place)
    return Raw(series, _place, labels, in_test=np.arange(len(series)) >= len(train.series), facts=train.facts)


def _part(arrays: dict[str, np.ndarray], side: str, reading: Reading, one_series: bool, by_column: bool) -> Raw:
    wanted = [reading.label.lower()] if reading.label not in (None, NONE) else ["y", *CLASS_NAMES]
    bare = {name: name.lower().rpartition(".")[2].replace(side, "").strip("_") for name in arrays}
    named = [name for name in arrays if name == reading.label or bare[name] in wanted] if len(arrays) > 1 else []
    block = reading.sheet or _series_name({name: each for name, each in arrays.items() if name not in named})
    array = arrays[block]
    stated = _time_axis(reading) is not None
    if one_series and array.ndim == 2:  # here the longer axis is time, as in the tables of such a folder
        return _unpacked([array if stated or len(array) <= array.shape[1] else array.T], reading)
    others = {name: each for name, each in arrays.items() if name != block}
    if reading.label is None and not named and not stated and array.dtype.kind == "f":
        reading = reading.but(label=conversion.class_column(array))
    if reading.label in ("first", "last") and not named:
        return _of_array(array, reading)
    raw = _of_array(array, reading.but(label=NONE))
    named = [name for name in named if name != block]
    fitting = named or [name for name, each in others.items() if each.size == len(raw.series) > 1]
    if array.ndim == 2 and not stated and not any(others[name].size == len(raw.series) for name in fitting):
        if any(others[name].size == array.shape[1] for name in named):
            return _part(arrays, side, reading.but(time_axis=0), one_series, by_column)
        if by_column and len(array) > array.shape[1]:
            answers = [Answer("A series a column", {"time_axis": 0}), Answer("A series a row", {"time_axis": 1})]
            raise Question(f"Its array {block} has shape {array.shape}. Which way does time run?", answers)
    if reading.label not in (None, NONE) and not named:
        raise unknown("array", reading.label, others)
    if reading.label == NONE or not fitting:
        return raw
    if not named and (len(fitting) > 1 or len(set(others[fitting[0]].astype(str).flat)) == len(raw.series)):
        answers = [Answer(f"Classes from {name}", {"label": bare[name]}) for name in fitting]
        raise Question("Which array holds the classes?", [*answers, Answer("No classes", {"label": NONE})])
    if (labels := others[fitting[0]]).size != len(raw.series):
        problem = f"Its array {fitting[0]} has {labels.size} labels for {len(raw.series)} series."
        raise Question(problem, [Answer("No classes", {"label": NONE})])
    raw.labels, raw.facts["label"] = labels.astype(str).ravel().tolist(), fitting[0]
    return raw


def _series_name(arrays: dict[str, np.ndarray]) -> str:
    numeric = [name for name, each in arrays.items() if each.dtype.kind in "biufO" and each.size > 1]
    blocks = [name for name in numeric if arrays[name].ndim > 1 or arrays[name].dtype == object] or numeric
    if not blocks:
        raise InputError("It holds no array of numbers. Save the series as one, such as X.")
    if len(blocks) > 1:
        raise Question("Which array holds the series?", [Answer(name, {"sheet": name}) for name in blocks])
    return blocks[0]
