"""Applying a reading: from a table to series. Nothing here guesses."""

import dataclasses
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from tsviz.data.limits import require_within
from tsviz.data.options import Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.raw import MOST_LABELS, Marks, Raw
from tsviz.data.readers.tables.ordering import in_time_order
from tsviz.data.readers.tables.plans import Plan, changes, class_codes, series_of, unsteady_rows
from tsviz.data.readers.tables.times import read_times
from tsviz.errors import InputError
from tsviz.series import Collection, offsets_of
from tsviz.times import Times
from tsviz.wording import listed

_MOST_GAP_MARKS = 5  # more different words than this are not offered as marks of gaps
_COLUMNS_AT_ONCE = 16  # as many as keep the copying within the processor's cache


def apply(plan: Plan, reading: Reading) -> Raw:
    table = plan.table
    notes = list(plan.table.notes)
    if not plan.values:
        raise InputError("No column is left for the values. Check the layout and the columns' roles.")
    raw = {"rows": _rows, "columns": _columns, "long": _long}[plan.layout](plan, reading, notes)
    if skipped := [table.names[k] for k in plan.skip if table.columns[k].header or table.columns[k].kind != "empty"]:
        notes.append(
            f"Left out {listed(skipped if len(skipped) < 9 else [*skipped[:6], f'{len(skipped) - 6} more columns'])}."
        )
    roles = {role: ", ".join(table.names[k] for k in getattr(plan, role)) or "none" for role in ("label", "id", "time")}
    raw.facts = {
        "layout": plan.layout,
        **roles,
        "header": "yes" if table.has_header else "no",
        **table.facts,
        **raw.facts,
    }
    raw.notes = notes
    raw.preview = plan.preview()
    raw.reading = reading.but(**plan.options())
    return raw


def _word_among_numbers(plan: Plan, columns: list[int], place: int) -> Question:
    """About the first word in the column at `place`, which is one of the `columns` of values."""
    table = plan.table
    column = table.columns[place]
    codes, texts = column.words
    row = int(column.parsed_words[1][codes].argmax())
    unparsed = [table.columns[k] for k in columns if not table.columns[k].is_parsed]
    words = sorted({word for each in unparsed for word in each.words[1][each.parsed_words[1]]})
    answers = []
    if len(words) <= _MOST_GAP_MARKS:
        answers.append(Answer("Such words mark gaps", {"missing": [*(column.reading.missing or ()), *words]}))
    if (len(columns) > 1 and plan.layout != "rows") or column.kind != "number":
        answers.append(Answer("Leave the column out", dataclasses.replace(plan, skip=(*plan.skip, place)).options()))
    problem = f"{table.row(row)} has {texts[codes[row]][:40]!r} in {table.names[place]}, where a number belongs."
    return Question(problem, answers)


def _values(plan: Plan, columns: list[int], notes: list[str]) -> np.ndarray:
    """(columns, rows). A word where a number belongs is refused, and the marks that were taken for gaps are noted."""
    table = plan.table
    marks: set[str] = set()
    for k in columns:
        if table.columns[k].is_parsed:
            continue
        numbers, is_word = table.columns[k].parsed_words
        if is_word.any():
            raise _word_among_numbers(plan, columns, k)
        marks.update(text for text in table.columns[k].words[1][np.isnan(numbers)] if text.lower() not in ("", "nan"))
    if marks:
        notes.append(f"Read as gaps: {listed([repr(mark) for mark in sorted(marks)[:8]])}.")
    if plan.layout != "rows":
        return np.array([table.columns[k].numbers for k in columns])
    values = np.empty((len(table), len(columns)))
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        some = slice(start, start + _COLUMNS_AT_ONCE)
        values[:, some] = np.transpose([table.columns[k].as_numbers() for k in columns[some]])
    return values.T


def _described(raw: Raw, plan: Plan, rows: np.ndarray) -> Raw:
    """Take each series' class, name, group and split from one of its rows."""
    table = plan.table
    raw.labels, raw.groups = (table.text(columns[0], rows) if columns else None for columns in (plan.label, plan.group))
    if plan.id:
        raw.names = [" ".join(parts) for parts in zip(*(table.text(k, rows) for k in plan.id), strict=True)]
    if plan.split:
        in_test = np.array([text.lower().startswith("test") for text in table.text(plan.split[0], rows)])
        raw.in_test = in_test if 0 < in_test.sum() < len(in_test) else None
    return raw


def _in_numbered_order(plan: Plan, columns: list[int], notes: list[str]) -> list[int]:
    """Tools that sort names as text give t0, t1, t10, t2."""
    names = [plan.table.columns[k].header for k in columns]
    places = [int(found[2]) for name in names if (found := re.fullmatch(r"(\D*)(\d{1,9})", name))]
    if len(set(places)) < len(columns) or places == sorted(places):
        return columns
    counts_down = places == sorted(places, reverse=True)  # as lags and wavenumbers do
    wraps = places[-1] < places[0] and (np.diff(places) < 0).sum() == 1  # as months and hours do
    if counts_down or wraps:
        notes.append("The numbers in the columns' names count down or start again; the points keep the file's order.")
        return columns
    notes.append("The columns were put in the order of the numbers in their names.")
    return [column for _, column in sorted(zip(places, columns, strict=True))]


def _times_in_header(names: list[str], count: int) -> Times | None:
    """Such as wavelengths or dates, but not 0, 1, 2."""
    numbers = pd.to_numeric(pd.Series(names), errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all():
        steps = np.diff(numbers)
        tells_more = (steps > 0).all() and not (numbers[0] in (0, 1) and (steps == 1).all())
        return Times(numbers, np.zeros(count, np.intp), "number", "the header") if tells_more else None
    if not all(re.match(r"\d{4}-\d\d", name) for name in names):
        return None
    dates = pd.to_datetime(names, format="ISO8601", errors="coerce", utc=True)
    return Times.of_index(dates, count) if dates.is_monotonic_increasing else None


def _rows(plan: Plan, _reading: Reading, notes: list[str]) -> Raw:
    """Families of columns that have one size, such as ax0 to ax9 and ay0 to ay9, are channels."""
    table = plan.table
    families = defaultdict(list)
    require_within("series", len(table))
    for k in plan.values:
        families[table.columns[k].family].append(k)
    sizes = {len(each) for each in families.values()}
    are_channels = None not in families and len(sizes) == 1 and min(sizes) > 1
    channels = families if are_channels else {"": plan.values}
    columns = [k for each in channels.values() for k in _in_numbered_order(plan, each, notes)]
    block = _values(plan, columns, notes).T.reshape(len(table), len(channels), -1)
    raw = _described(
        Raw(Collection.of_block(block), table.row, channels=list(map(str, channels)) if len(channels) > 1 else ()),
        plan,
        np.arange(len(table)),
    )
    raw.times = _times_in_header([table.columns[k].header for k in columns[: block.shape[2]]], len(block))
    for texts in filter(None, (raw.labels, raw.names)):
        if texts[-1].casefold() in ("total", "sum", "mean", "average") and list(texts).count(texts[-1]) == 1:
            raise InputError(
                f"{table.row(-1)} looks like a summary ({texts[-1]!r}), not a series. Remove or rename it."
            )
    return raw


def _columns(plan: Plan, reading: Reading, notes: list[str]) -> Raw:
    table = plan.table
    names = [plan.table.names[k] for k in plan.values]
    points = in_time_order(plan, reading, _values(plan, plan.values, notes), series_of(table, ()), notes)
    raw = Raw(Collection.of_block(points.values[:, None]), lambda index: f"The series in {names[index]}")
    raw.marks = _marks(plan, [points.rows] * len(names))
    raw.times = points.times and points.times.take(np.zeros(len(names), np.intp))
    repeated = len(set(names)) < len(names)
    if table.classes or repeated:
        raw.labels = [(table.classes + [""] * k)[k] for k in plan.values] if table.classes else names
        raw.facts["label"] = "the header"
    raw.names = names if table.has_header and not repeated else None
    return raw


def _long(plan: Plan, reading: Reading, notes: list[str]) -> Raw:
    table = plan.table
    for k in plan.id + plan.channel:
        if (codes := table.columns[k].words[0]).min() < 0:
            raise InputError(
                f"{table.row(int(codes.argmin()))} has nothing in {table.names[k]}. Fill it in, or remove the row."
            )
    series = series_of(table, plan.id, exact=True)
    if reading.repeated == "restart" and plan.time:
        series = np.r_[0, np.cumsum(changes(series) | (np.diff(read_times(table, plan.time, series).order) <= 0))]
    require_within("series", int(series.max()) + 1)
    for k in plan.label + plan.group + plan.split:
        if len(rows := unsteady_rows(class_codes(table, k), series)):
            answers = [Answer("It also tells series apart", dataclasses.replace(plan, id=(*plan.id, k)).options())]
            raise Question(f"{table.row(rows[0])} has another {table.names[k]} than the rest of its series.", answers)
    points = in_time_order(plan, reading, _values(plan, plan.values, notes), series, notes)
    rows = _typical_rows(plan, series)
    raw = Raw(
        Collection(points.values, offsets_of(np.bincount(points.series))),
        lambda index: f"The series with {table.row(rows[index]).lower()}",
    )
    raw.marks = {} if plan.channel else _marks(plan, np.split(points.rows, raw.series.offsets[1:-1]))
    raw.channels = points.channels if table.has_header else ()
    raw.times = points.times and dataclasses.replace(points.times, starts=raw.series.offsets[:-1])
    return _described(raw, plan, rows)


def _marks(plan: Plan, rows: list[np.ndarray]) -> dict[str, Marks]:
    """The columns of a few words that were left out, since a recording can be cut where one changes."""
    columns = {plan.table.names[k]: plan.table.columns[k] for k in plan.skip}
    worded = {
        name: each.words for name, each in columns.items() if each.kind == "text" and each.distinct <= MOST_LABELS
    }
    return {name: ([codes[each] for each in rows], words) for name, (codes, words) in worded.items()}


def _typical_rows(plan: Plan, series: np.ndarray) -> np.ndarray:
    """For each series, a row with the spelling of its class that most of its rows have."""
    codes = plan.table.columns[plan.label[0]].words[0] if plan.label else series
    starts = np.flatnonzero(np.r_[True, changes(series) | changes(codes)])
    runs = pd.DataFrame(
        {
            "series": series[starts],
            "code": codes[starts],
            "row": starts,
            "rows": np.diff(starts, append=len(series)) * (codes[starts] >= 0),
        }
    )
    spellings = runs.groupby(["series", "code"], sort=False).agg({"row": "first", "rows": "sum"}).reset_index()
    return spellings.row[spellings.groupby("series").rows.idxmax()].to_numpy()
