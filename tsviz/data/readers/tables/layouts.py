"""From a table to series: one a row, one a column, or one observation a row."""

from typing import Any

import numpy as np
import pandas as pd

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.raw import UNEVEN, Raw
from tsviz.data.readers.tables.columns import (
    Columns,
    counts_rows,
    find_class_in_rows,
    in_numbered_order,
    layout_of,
    leave_out,
    named_columns,
)
from tsviz.data.readers.tables.table import Table
from tsviz.data.readers.tables.times import read_times
from tsviz.errors import InputError
from tsviz.series import Collection, offsets_of


def interpret(table: Table, options: Reading) -> Raw:
    try:
        columns = named_columns(table, options)
        layout = options.layout or (
            "long" if options.id and options.time not in (None, NONE) else layout_of(table, columns, options)
        )
        raw = {"rows": _rows, "columns": _columns, "long": _long}[layout](table, columns, options)
    except InputError as error:
        error.preview = None
        raise
    return _with_facts(raw, table, columns, layout)


def one_series(table: Table, options: Reading) -> Raw:
    """A file that holds one series: a column for each channel, or a single row."""
    columns = named_columns(table, options)
    if len(table.frame) == 1 or options.layout == "rows":
        values = table.numbers(columns.rest)
        return _with_facts(
            Raw(Collection.single(np.ascontiguousarray(values)), lambda _: "The series"), table, columns, "rows"
        )
    if len(columns.rest) > max(len(table.frame), 3) and options.layout is None:
        return interpret(table, options)
    _take_counter_as_time(table, columns, options)
    if columns.time is not None and pd.Series(table.codes(columns.time)).duplicated().any() and columns.ids:
        return interpret(table, options)
    return _with_facts(_gather(table, columns, options, np.zeros(len(table.frame), np.intp)), table, columns, "columns")


def _with_facts(raw: Raw, table: Table, columns: Columns, layout: str) -> Raw:
    jobs: dict[str, list[Any]] = {"label": [columns.label], "id": columns.ids, "time": [columns.time]}
    named = {job: ", ".join(table.names[k] for k in found if k is not None) or NONE for job, found in jobs.items()}
    raw.facts = {
        "layout": layout,
        **named,
        "header": "no" if table.header is None else "yes",
        "columns": table.names,
        **raw.facts,
    }
    raw.notes = table.notes
    return raw


def _describe(raw: Raw, table: Table, columns: Columns, rows: np.ndarray) -> Raw:
    """Take each series' class, name, group and split from one of its rows."""
    raw.labels, raw.groups = (None if k is None else table.text(k, rows) for k in (columns.label, columns.group))
    if columns.ids:
        raw.names = [" ".join(parts) for parts in zip(*(table.text(k, rows) for k in columns.ids), strict=True)]
    if columns.split is not None and columns.group is None:
        in_test = np.array([text.lower().startswith("test") for text in table.text(columns.split, rows)])
        raw.in_test = in_test if 0 < in_test.sum() < len(in_test) else None
    return raw


def _values(table: Table, columns: Columns) -> np.ndarray:
    if not columns.rest:
        raise InputError(
            "No column is left for the values. Check the layout and the columns chosen for label, id and time."
        )
    return table.numbers(columns.rest)


def _rows(table: Table, columns: Columns, options: Reading) -> Raw:
    require_within("series", len(table.frame))
    find_class_in_rows(table, columns, options)
    columns.rest = in_numbered_order(table, columns.rest)
    raw = _describe(
        Raw(Collection.of_block(_values(table, columns)[:, None]), table.row),
        table,
        columns,
        np.arange(len(table.frame)),
    )
    if (
        raw.labels
        and raw.labels[-1].casefold() in ("total", "sum", "mean", "average")
        and raw.labels.count(raw.labels[-1]) == 1
    ):
        raise InputError(
            f"{table.row(-1)} looks like a summary ({raw.labels[-1]!r}), not a series. Remove it, or rename its class."
        )
    return raw


def _take_counter_as_time(table: Table, columns: Columns, options: Reading) -> None:
    if columns.time is None and options.time is None and len(columns.rest) > 1 and len(table.frame) > 2:
        first = columns.rest[0]
        if counts_rows(table, first):
            columns.give("time", first)
        elif table.header is None and first not in table.text_columns:
            steps = np.diff(table.numbers([first])[:, 0])
            if steps[0] > 0 and len(steps) > 8 and np.allclose(steps, steps[0], rtol=1e-3, atol=0):
                columns.give("time", first)


def _columns(table: Table, columns: Columns, options: Reading) -> Raw:
    if columns.time is None and columns.label == 0 and options.label is None:  # a header that lists the classes
        columns.time, columns.label = 0, None
    _take_counter_as_time(table, columns, options)
    for k in [k for k in columns.rest if k in table.text_columns]:
        leave_out(table, columns, k)
    order = _in_time_order(table, columns, options, np.zeros(len(table.frame), np.intp))
    names = [table.names[k] for k in columns.rest]
    raw = Raw(
        Collection.of_block(_values(table, columns)[order].T[:, None]), lambda index: f"The series in {names[index]}"
    )
    columns.label, columns.ids = None, []
    repeated = len(set(names)) < len(names)
    if (table.classes or repeated) and options.label != NONE:
        raw.labels = (
            [table.classes[k] if k < len(table.classes) else "" for k in columns.rest] if table.classes else names
        )
        raw.facts["label"] = "the header"
    raw.names = names if table.header and not repeated else None
    return raw


def _key(table: Table, columns: list[int]) -> np.ndarray:
    """Numbers the combinations of these columns in order of first appearance."""
    key = np.zeros(len(table.frame), np.intp)
    for count, column in enumerate(columns):
        codes = table.codes(column)
        if codes.min() < 0:
            raise InputError(
                f"{table.row(int(codes.argmin()))} has nothing in {table.names[column]}. Fill it in, or remove the row."
            )
        key = pd.factorize(key * (codes.max() + 1) + codes)[0] if count else codes
    return key


def _series_key(table: Table, columns: Columns, options: Reading) -> np.ndarray:
    """The fewest columns under which no time repeats, trying named ids first."""
    if options.id is not None or columns.time is None:
        return _key(table, columns.ids)
    texts = [
        k
        for k in columns.rest
        if k in table.text_columns and table.codes(k).min() >= 0 and table.distinct(k) <= len(table.frame) / 2
    ]
    outer = [k for k in (columns.group, columns.split, columns.label) if k is not None]
    counters = [k for k in columns.rest[:-1] if not columns.ids and not texts and table.frame[k].dtype.kind == "i"][:1]
    if len(columns.ids) == 1 and not texts and not outer:
        return _key(table, columns.ids)
    moments = _key(table, [k for k in (columns.time, columns.channel) if k is not None])
    choices = (
        [columns.ids]
        if columns.ids
        else sorted(([k] for k in texts + counters), key=lambda each: -table.distinct(each[0]))
    )
    for choice in [*choices, *([*columns.ids, k] for k in outer + texts if columns.ids), columns.ids + texts + outer]:
        key = _key(table, choice)
        combined = key * (moments.max() + 1) + moments
        if (combined[1:] > combined[:-1]).all() or pd.Index(combined).is_unique:
            columns.ids = []
            for k in choice:
                columns.give("id", k)
            return key
    return _key(table, columns.ids or choices[0] if choices else [])


def _long(table: Table, columns: Columns, options: Reading) -> Raw:
    numeric = [k for k in columns.rest if k not in table.text_columns]
    if columns.channel is not None and (len(numeric) > 1 or not (columns.ids or len(columns.rest) > len(numeric))):
        columns.give("id", columns.channel)  # "sensor" then tells series apart, not channels
        columns.channel = None
    key = _series_key(table, columns, options)
    require_within("series", int(key.max()) + 1)
    return _gather(table, columns, options, key)


def _in_time_order(table: Table, columns: Columns, options: Reading, key: np.ndarray) -> np.ndarray:
    """The rows by series, then channel, then time."""
    if columns.channel is not None:
        channels = _key(table, [columns.channel])
        key = key * (channels.max() + 1) + channels
    if columns.time is None:
        return np.argsort(key, kind="stable")
    times = read_times(table, columns.time, key, options.dates)
    order, same, steps = np.arange(len(key)), key[1:] == key[:-1], np.diff(times)
    if (key[1:] < key[:-1]).any() or (same & (steps < 0)).any():
        order = np.lexsort((times, key))
        same, steps = np.diff(key[order]) == 0, np.diff(times[order])
        if (same & (np.diff(order) < 0)).any():
            table.notes.append(f"Rows were put in order of {table.names[columns.time]}.")
    if (twice := same & (steps == 0)).any():
        first, second = order[twice.argmax() :][:2]
        raise InputError(
            f"{table.row(first)} and {table.row(second).lower()} have the same "
            f"{table.names[columns.time]} in one series. "
            "Remove one, name the column that tells the series apart (id), or keep the file's order (time: none)."
        )
    steps = steps[same]
    if len(steps) and steps.max() > 1.2 * steps.min():
        table.notes.append(UNEVEN)
    return order


def _gather(table: Table, columns: Columns, options: Reading, key: np.ndarray) -> Raw:
    order = _in_time_order(table, columns, options, key)
    offsets = offsets_of(np.bincount(key))
    firsts = order[offsets[:-1]]
    _settle_the_rest(table, columns, options, key, firsts)
    for k in columns.label, columns.group, columns.split:
        if k is not None:
            codes = table.codes(k)
            firsts = (
                firsts
                if k != columns.label or codes.min() >= 0
                else pd.Series(codes >= 0).groupby(key).idxmax().to_numpy()
            )
            if (differs := (codes != codes[firsts][key]) & (codes >= 0)).any():
                row = int(differs.argmax())
                raise InputError(
                    f"{table.row(row)} has another {table.names[k]} than "
                    f"{table.row(firsts[key[row]]).lower()} of the same series. "
                    "Give each series one, or name the column that tells the series apart (id)."
                )
    values = _values(table, columns)
    if columns.channel is None:
        series, channels = (
            Collection(np.ascontiguousarray(values.T.take(order, axis=1)), offsets),
            [table.names[k] for k in columns.rest],
        )
    else:
        series, channels = _pivot(table, columns, options, key, values[:, 0])
    raw = Raw(
        series,
        lambda index: f"The series that starts at {table.row(firsts[index]).lower()}",
        channels=channels if table.header else (),
    )
    return _describe(raw, table, columns, firsts)


def _settle_the_rest(table: Table, columns: Columns, options: Reading, key: np.ndarray, firsts: np.ndarray) -> None:
    """A column that never changes within a series describes it, and is no channel."""
    steady, several = [], 1 < len(firsts) < len(key) / 2
    for k in columns.rest if len(columns.rest) > 1 else ():
        cells = table.codes(k) if k in table.stored_as_text else table.frame[k].to_numpy(float, na_value=np.nan)
        if several and (cells[:1000] == cells[firsts][key[:1000]]).all() and (cells == cells[firsts][key]).all():
            steady.append(k)
    steady = steady if len(steady) < len(columns.rest) else [k for k in steady if k in table.text_columns]
    likely = [k for k in steady if 1 < table.distinct(k) < len(firsts)]
    if columns.label is None and options.label is None and likely:
        if len(likely) > 1:
            raise InputError(
                f"Both {table.names[likely[0]]} and {table.names[likely[1]]} could hold the class. "
                "Name one (label), or say label: none."
            )
        columns.give("label", likely[0])
    for k in [k for k in columns.rest if k in steady or k in table.text_columns or not table.frame[k].notna().any()]:
        leave_out(table, columns, k)


def _pivot(
    table: Table, columns: Columns, options: Reading, key: np.ndarray, values: np.ndarray
) -> tuple[Collection, list[str]]:
    """One value a row, with a column that names its channel."""
    assert columns.channel is not None
    channels = table.codes(columns.channel)
    times = (
        pd.Series(key).groupby([key, channels]).cumcount().to_numpy()
        if columns.time is None
        else read_times(table, columns.time, key, options.dates)
    )
    moments = pd.factorize(times, sort=True)[0]
    span = moments.max() + 1
    points, places = np.unique(key * span + moments, return_inverse=True)
    require_within("values", (int(channels.max()) + 1) * len(points))
    wide = np.full((channels.max() + 1, len(points)), np.nan)
    wide[channels, places] = values
    return Collection(wide, offsets_of(np.bincount(points // span))), table.text(
        columns.channel, np.unique(channels, return_index=True)[1]
    )
