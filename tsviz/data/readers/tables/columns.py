"""Which column of a table does which job, and so which layout it has. Where two readings are as likely, it asks."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tsviz.data.options import Reading
from tsviz.data.readers.tables.roles import role_of
from tsviz.data.readers.tables.table import Table
from tsviz.data.readers.tables.times import holds_times, read_times
from tsviz.errors import InputError

_POINT_STEMS = (
    "",
    "t",
    "x",
    "v",
    "f",
    "p",
    "att",
    "attr",
    "time",
    "step",
    "value",
    "val",
    "point",
    "feature",
    "col",
    "column",
)


@dataclass
class Columns:
    """Column numbers by job. `rest` is every column that has none yet."""

    rest: list[int]
    label: int | None = None
    time: int | None = None
    group: int | None = None
    split: int | None = None
    channel: int | None = None
    index: int | None = None
    ids: list[int] = field(default_factory=list)

    def give(self, job: str, column: int | None) -> None:
        if column is not None:
            self.ids.append(column) if job == "id" else setattr(self, job, column)
            if column in self.rest:
                self.rest.remove(column)


def stem(name: str) -> str:
    return re.sub(r"[\d\W_]+", "", name).casefold()


def repeats(table: Table, column: int) -> bool:
    return table.distinct(column) < len(table.frame)


def named_columns(table: Table, options: Reading) -> Columns:
    """The jobs that the options, the header and the kind of content give away."""
    columns = Columns(list(range(len(table.names))))
    chosen = {job: choice for job in ("label", "id", "time", "group") if (choice := getattr(options, job)) is not None}
    for job, choice in chosen.items():
        for each in choice if isinstance(choice, tuple) else [choice]:
            columns.give(job, table.find(each))
    header = table.header or []
    common = Counter(name.casefold() for name in header)
    for k, name in enumerate(header):
        role = role_of(name) if not name[-1:].isdigit() or not name[0].isdigit() else None
        if role is None or role in chosen or (k not in columns.rest and k != columns.group):
            continue
        if role == "label" and columns.label is not None:
            raise InputError(f"Both {table.names[columns.label]} and {name} could hold the class. Name one (label).")
        if role == "time" and columns.time is not None and not holds_times(table, k):
            continue
        if role == "time" and columns.time is not None and holds_times(table, columns.time):
            table.frame[columns.time] = (
                table.frame[columns.time].astype(str) + " " + table.frame[k].astype(str)
            )  # a date and a time of day
            columns.rest.remove(k)
        elif (name and common[name.casefold()] > 1) or not _fits(table, role, k):
            continue
        else:
            columns.give(role, k)
    stamped = [k for k in table.stored_as_text if k in [*columns.rest[:8], columns.index] and holds_times(table, k)]
    if stamped and columns.time is None and "time" not in chosen:
        columns.give("time", stamped[0])
    return columns


def _fits(table: Table, role: str, column: int) -> bool:
    if role == "split":
        return {
            text.lower().removesuffix("ing")
            for text in table.text(column, np.unique(table.codes(column), return_index=True)[1])
        } <= {"train", "test"}
    if role == "index":
        return column == 0 and (
            column in table.text_columns or table.is_whole(column) or table.frame[column].is_monotonic_increasing
        )
    if role in ("channel", "id"):
        return column in table.text_columns or (
            table.is_whole(column)
            and (role == "id" or table.names[column].casefold() in ("channel", "dim", "dimension"))
        )
    return True


def counts_rows(table: Table, column: int) -> bool:
    if column in table.stored_as_text or len(table.frame) < 2:
        return False
    values = table.numbers([column])[:, 0]
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def names_are_points(table: Table, columns: list[int]) -> bool:
    """Such as t0, t1, t2, or numbers and dates."""
    stems = Counter(stem(table.names[k]) for k in columns if re.search(r"\d", table.names[k]))
    return bool(stems) and stems.most_common(1)[0][1] > max(1, len(columns) / 2)


def layout_of(table: Table, columns: Columns, options: Reading) -> str:
    numeric = [k for k in columns.rest if k not in table.text_columns]
    if not numeric:
        raise InputError("It has no column of numbers. If it should have, name its separator or decimal mark.")
    rows, names = len(table.frame), [table.names[k] for k in numeric]
    points = table.header is not None and names_are_points(table, numeric)
    if table.classes:
        return "columns"
    if (
        table.header
        and len(set(names)) < len(names)
        and not (columns.label is not None and repeats(table, columns.label))
    ):
        return "columns"
    keys = [
        *columns.ids,
        *(k for k in (columns.label, columns.group, columns.channel) if k is not None),
        *(k for k in columns.rest if k in table.text_columns),
    ]
    many_points = points and (len(numeric) > 16 or stem(names[len(names) // 2]) in ("", "t", "att", "time"))
    if columns.time is not None:
        if (
            many_points
            and keys
            and not (columns.ids and repeats(table, columns.time) and repeats(table, columns.ids[0]))
        ):
            return "rows"
        texts = [k for k in columns.rest if k in table.text_columns]
        is_long = len(keys) > len(texts) or repeats(table, columns.time)
        return "long" if is_long or _marks_stretches(table, texts, columns.time, options) else "columns"
    if columns.ids and all(repeats(table, k) for k in columns.ids) and not many_points:
        if points and len(numeric) > 3:
            raise InputError(
                f"{table.names[columns.ids[0]]} repeats, so a row could be a series or one observation. "
                "Say which (layout: rows or long)."
            )
        return "long"
    if keys:
        if len(numeric) == 1 or (table.header and not points and len(numeric) < 8 and rows > 20 * len(numeric)):
            raise InputError(
                "Its rows look like single observations. "
                "Name the column that tells the series apart (id), or say layout: rows."
            )
        return "rows"
    if len(numeric) == 1:
        return "columns"
    if table.header and rows > 1 and not (points and stem(names[len(names) // 2]) in _POINT_STEMS):
        if not points or rows > 2 * len(numeric) or stem(names[-1]) in ("series", "s", "sensor", "ts"):
            return "columns"
    elif (
        not many_points
        and len(numeric) <= 10
        and rows >= 10 * len(numeric)
        and not _class_like(table, numeric[0])
        and not _class_like(table, numeric[-1])
    ):
        raise InputError(
            f"Its {rows:,} rows of {len(numeric)} numbers could be one series a row or one a column. "
            "Say which (layout: rows or columns)."
        )
    return "rows"


def _marks_stretches(table: Table, texts: list[int], time: int, options: Reading) -> bool:
    """Whether one of these columns is such as the name of each run in one continuous log, and not a remark."""
    rows = len(table.frame)
    names = [codes for codes in map(table.codes, texts) if codes.min() >= 0 and 0 < codes.max() < rows / 2]
    if not names:
        return False
    order = np.argsort(read_times(table, time, np.zeros(rows, np.intp), options.dates))
    return any(np.count_nonzero(np.diff(each)) == codes.max() for codes in names for each in (codes, codes[order]))


def in_numbered_order(table: Table, columns: list[int]) -> list[int]:
    """Tools that sort names as text give t0, t1, t10, t2."""
    found = (
        [re.fullmatch(r"\D*(\d{1,9})", name) for name in (table.header[k] for k in columns)] if table.header else [None]
    )
    places = [int(each[1]) for each in found if each]
    if len(set(places)) < len(found) or places == sorted(places):
        return columns
    if places == sorted(places, reverse=True):  # as lags and wavenumbers do
        table.notes.append("The numbers in the columns' names count down; the points keep the file's order.")
        return columns
    table.notes.append("The columns were put in the order of the numbers in their names.")
    return [column for _, column in sorted(zip(places, columns, strict=True))]


def _class_like(table: Table, column: int) -> bool:
    return table.is_whole(column) and table.distinct(column) <= max(2, len(table.frame) / 2)


def find_class_in_rows(table: Table, columns: Columns, options: Reading) -> None:
    """In one series a row: set apart what is not a point, and find the class among that, or at either end."""
    aside = [k for k in columns.rest if k in table.text_columns]
    numeric = [k for k in columns.rest if k not in set(aside)]
    named = table.header is not None and names_are_points(table, numeric)
    if named:
        common = Counter(stem(table.names[k]) for k in numeric).most_common(1)[0][0]
        aside += [k for k in numeric if stem(table.names[k]) != common and table.header and table.header[k]]
    elif not table.archive_file and len(numeric) > 2 and options.id is None and counts_rows(table, numeric[0]):
        has_class = (
            aside or columns.label is not None or _class_like(table, numeric[1]) or _class_like(table, numeric[-1])
        )
        if len(table.frame) >= 6 or (
            has_class and len(table.frame) >= 3 and not table.is_whole(numeric[len(numeric) // 2])
        ):
            columns.give("index", numeric.pop(0))
    if columns.label is None and options.label is None:
        likely = [k for k in aside if (repeats(table, k) if k in table.text_columns else _class_like(table, k))]
        likely = likely or [k for k in aside if table.header is None or table.names[k].casefold() == "y"]
        if len(likely) > 1:
            raise InputError(
                f"Both {table.names[likely[0]]} and {table.names[likely[1]]} could hold the class. "
                "Name one (label), or say label: none."
            )
        counted = named and all(re.fullmatch(r"\d+", table.names[k]) for k in numeric)
        columns.give(
            "label",
            likely[0] if likely else _numeric_class(table, numeric) if not named or (counted and not aside) else None,
        )
    for k in aside:
        if k == columns.label:
            continue
        if k in table.text_columns and not columns.ids and not repeats(table, k):
            columns.give("id", k)
        else:
            leave_out(table, columns, k)


def leave_out(table: Table, columns: Columns, column: int) -> None:
    inner = [k for k in columns.rest if k not in table.text_columns]
    if table.header is None and inner and inner[0] < column < inner[-1]:
        table.numbers([column])  # text among the points is a fault, and this names it
    columns.rest.remove(column)
    table.notes.append(f"Left out {table.names[column]}, which does not hold series values.")


def _numeric_class(table: Table, numeric: list[int]) -> int | None:
    if len(numeric) < 2:
        return None
    first, last = numeric[0], numeric[-1]
    if table.archive_file and table.header is None and table.is_whole(first):
        return first
    whole = [k for k in (first, last) if table.is_whole(k) and (k == first or table.codes(k).min() >= 0)]
    inner = table.frame.iloc[:200, numeric[1:-1]].select_dtypes("number").to_numpy(float, na_value=np.nan)
    all_whole = bool((np.nan_to_num(inner) % 1 == 0).all())
    distinct = {k: table.distinct(k) for k in whole}
    if not all_whole:  # whole numbers at one end stand out, unless they are a constant start or end of zero
        likely = [k for k in whole if distinct[k] > 1] or [
            k for k in whole if table.text(k, [0]) != ["0"] or (k == first and table.class_first)
        ]
    else:
        likely = [k for k in whole if 1 < distinct[k] <= max(2, len(table.frame) / 2)]
        usual = np.median([len(np.unique(column)) for column in inner.T]) if inner.size else 0
        if table.class_first and first in whole and (likely != [last] or distinct[last] * 2 > distinct[first]):
            return first
        if likely and any(distinct[k] * 2 > usual for k in likely):
            likely = [first, last]
    if len(likely) == 2 and not table.class_first:
        raise InputError(
            "The class could be in the first column, in the last, or in neither. Say which (label: "
            "first, last or none)."
        )
    return likely[0] if likely else None
