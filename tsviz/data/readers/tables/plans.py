"""A reading with its columns found in one table, and how it sorts that table's rows into series."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from tsviz.data.options import NONE, RANGE
from tsviz.data.questions import ROLES, Preview
from tsviz.data.readers.tables.table import Table

Columns = tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    """A column in `id` may also be the label or the group. Any column with no role holds values."""

    table: Table = field(compare=False, repr=False)
    layout: str
    label: Columns = ()
    id: Columns = ()
    time: Columns = ()
    group: Columns = ()
    split: Columns = ()
    channel: Columns = ()
    skip: Columns = ()

    @cached_property
    def values(self) -> list[int]:
        taken = {column for role in ROLES[1:] for column in getattr(self, role)}
        return [k for k in range(len(self.table.columns)) if k not in taken]

    @cached_property
    def references(self) -> list[str]:
        """For each column, what names it and no other, also in a test file of another width."""
        counts = Counter(name.casefold() for name in self.table.names)
        unclear = [
            counts[name.casefold()] > 1 or name in (NONE, "first", "last") or RANGE in name for name in self.table.names
        ]
        names = [f"column {k + 1}" if unclear[k] else name for k, name in enumerate(self.table.names)]
        return names if self.table.has_header or len(names) < 2 else [*names[:-1], "last"]

    def options(self) -> dict[str, Any]:
        return self.preview().options

    def preview(self) -> Preview:
        columns = {role: getattr(self, role) for role in ROLES[1:]}
        return Preview(self.references, self.table.first_rows, self.layout, columns)


def series_of(table: Table, key: Columns, exact: bool = False) -> np.ndarray:
    """Numbers the combinations of these columns in order of first appearance. `exact` goes by their text."""
    codes = [table.columns[k].words[0] if exact else table.columns[k].codes for k in key]
    if len(codes) < 2 and not (codes and codes[0].min() < 0):
        return codes[0] if codes else np.zeros(len(table), np.int32)
    starts = np.flatnonzero(np.r_[True, np.logical_or.reduce([changes(each) for each in codes])])
    combined = np.zeros(len(starts), np.int64)
    for each in codes:
        combined = pd.factorize(combined * (int(each.max()) + 2) + each[starts] + 1)[0]
    return np.repeat(combined.astype(np.int32), np.diff(starts, append=len(table)))


def changes(values: np.ndarray) -> np.ndarray:
    return values[1:] != values[:-1]


def in_blocks(series: np.ndarray) -> bool:
    """The rows of each series come together."""
    return np.count_nonzero(changes(series)) == series.max()


def class_codes(table: Table, column: int) -> np.ndarray:
    """A slip of the shift key, or a cell left blank, does not make another class within one series."""
    if table.columns[column].is_parsed:
        return table.columns[column].codes
    codes, texts = table.columns[column].words
    folded = pd.factorize(np.array([text.casefold() or None for text in texts], object))[0]
    return codes if (folded[:-1] == np.arange(len(texts) - 1)).all() else folded[codes]


def unsteady_rows(codes: np.ndarray, series: np.ndarray) -> np.ndarray:
    """The rows whose code is not the first that their series has. Blanks do not count."""
    rows = np.flatnonzero(np.r_[True, changes(codes) | changes(series)] & (codes >= 0))
    first = np.full(series.max() + 1, -1)
    first[series[rows[::-1]]] = codes[rows[::-1]]
    return rows[codes[rows] != first[series[rows]]]
