"""Delimited text, workbooks, Parquet and DataFrames, all as one kind of table."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.readers.sources import readable
from tsviz.data.readers.tables.dialect import joined_cells, sniff, split_lines
from tsviz.data.readers.tables.roles import role_of
from tsviz.data.readers.text import number
from tsviz.errors import InputError, unknown

_SAMPLE = 200


@dataclass
class Table:
    """Columns are numbered from 0. The frame's index is each row's number in the file."""

    frame: pd.DataFrame
    header: list[str] | None
    decimal: str = "point"
    classes: list[str] | None = None
    class_first: bool = False  # by the archive's convention, which .tsv and .txt files follow
    archive_file: bool = False
    notes: list[str] = field(default_factory=list)

    @cached_property
    def names(self) -> list[str]:
        return [(self.header[k] if self.header else "") or f"column {k + 1}" for k in range(self.frame.shape[1])]

    @cached_property
    def stored_as_text(self) -> list[int]:
        return [k for k, dtype in enumerate(self.frame.dtypes) if dtype.kind not in "iuf"]

    @cached_property
    def text_columns(self) -> list[int]:
        """Those in which most filled cells are not numbers."""
        found = []
        for k in self.stored_as_text:
            cells = self.frame[k].iloc[:: max(1, len(self.frame) // _SAMPLE)]
            values = [number(str(cell), self.decimal) for cell in cells.dropna()]
            if None in values and values.count(None) >= sum(value == value for value in values if value is not None):
                found.append(k)
        return found

    def row(self, position: int) -> str:
        return f"Row {self.frame.index[position]}"

    def find(self, column: str) -> int | None:
        folded = [name.casefold() for name in self.names]
        ends = {"first": 0, "last": len(folded) - 1, NONE: None}
        if column.strip().casefold() in folded:
            return self.names.index(column) if column in self.names else folded.index(column.strip().casefold())
        if column in ends:
            return ends[column]
        if column.isdecimal() and 1 <= int(column) <= len(folded):
            return int(column) - 1
        raise unknown("column", column, self.names)

    def text(self, column: int, rows: Any = slice(None)) -> list[str]:
        cells = self.frame[column].iloc[rows]
        texts = [
            "" if missing else str(cell).strip()
            for cell, missing in zip(cells.tolist(), cells.isna().tolist(), strict=True)
        ]
        return [text.removesuffix(".0") for text in texts] if cells.dtype.kind == "f" else texts

    def codes(self, column: int) -> np.ndarray:
        """Equal cells get equal numbers, in order of first appearance; an empty cell gets -1."""
        if column not in self.stored_as_text:
            return pd.factorize(self.frame[column].values, size_hint=1024)[0]  # a small table stays in the cache
        codes, values = pd.factorize(self.frame[column])
        return np.append(pd.factorize(np.array([str(value).strip() or None for value in values], object))[0], -1)[codes]

    def numbers(self, columns: list[int]) -> np.ndarray:
        """(rows, columns), with NaN for missing values."""
        frame, texts = self.frame.iloc[:, columns], set(self.stored_as_text)
        if texts.isdisjoint(columns):
            return frame.to_numpy(float, na_value=np.nan)
        values = np.empty(frame.shape)
        plain = [place for place, k in enumerate(columns) if k not in texts]
        values[:, plain] = frame.iloc[:, plain].to_numpy(float, na_value=np.nan)
        for place, k in enumerate(columns):
            if k in texts:
                values[:, place] = self._parsed(k)
        return values

    def is_whole(self, column: int) -> bool:
        """Whether its numbers are all whole. Text does not count, as classes may be 1, 2 and "other"."""
        cells = self.frame[column].dropna().unique()
        values = np.array(
            [number(str(cell), self.decimal) for cell in cells] if column in self.stored_as_text else cells, float
        )
        values = values[np.isfinite(values)]
        return bool(values.size and (values % 1 == 0).all())

    def distinct(self, column: int) -> int:
        return int(self.codes(column).max()) + 1

    def _parsed(self, column: int) -> np.ndarray:
        codes, cells = pd.factorize(self.frame[column])
        values = [cell if isinstance(cell, int | float) else number(str(cell), self.decimal) for cell in cells.tolist()]
        if None in values:
            bad = values.index(None)
            raise InputError(
                f"{self.row(int(np.argmax(codes == bad)))} has {str(cells[bad])[:40]!r} in {self.names[column]}, "
                "where a number belongs. "
                "Correct or remove it; if the file is right, name its separator, decimal mark or class column."
            )
        return np.array([*values, np.nan], float)[codes]


def of_text(text: str, options: Reading, archive_file: bool = False) -> Table:
    with readable("a table"):
        text = joined_cells(text)
        dialect = sniff(text, options, archive_file)
        body, separator, width = _body(text, dialect.start), dialect.separator, dialect.width
        require_within("columns", width)
        require_within("rows", rows := 1 + int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n"))))
        require_within("values", rows * width)
        parsed = None
        if separator != " " and text.find(' "', dialect.start, dialect.start + 100_000) < 0:
            with suppress(pa.ArrowInvalid):  # rows of unequal length
                parsed = _parse(body, separator, dialect.decimal, width)
        if parsed is None:
            padded, width = _rectangular(str(body, "utf-8"), separator)
            parsed = _parse(memoryview(padded.encode()), "\t", dialect.decimal, width)
        frame = parsed.to_pandas()
    frame.index = pd.RangeIndex(dialect.first_line + 1, dialect.first_line + 1 + len(frame))
    table = _tidy(frame, dialect.names, dialect.decimal)
    table.classes = dialect.classes
    if skipped := [line for line in dialect.skipped if not line.startswith("sep=")]:
        table.notes.append(
            f"Skipped {len(skipped)} line(s) above the data, from {skipped[0].strip().strip(dialect.separator)[:60]!r}."
        )
    return table


def _body(text: str, start: int) -> memoryview:
    """The rows as UTF-8, without the blanks after them. A view, since copies cost as much as parsing."""
    content, tail = memoryview(text.encode()), text[-1000:]
    return content[len(text[:start].encode()) : len(content) - len(tail) + len(tail.rstrip("\n \x1a"))]


def _parse(body: memoryview, separator: str, decimal: str, width: int) -> pa.Table:
    """Arrow, unlike pandas' default, rounds every number correctly, so all formats give identical series."""
    names = [str(k) for k in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=names, block_size=min(1 << 30, max(1 << 21, width * 20_000))),
        arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            null_values=["", "?"], true_values=[], false_values=[], decimal_point="," if decimal == "comma" else "."
        ),
    )
    return table.cast(
        pa.schema([each.with_type(pa.float64()) if each.type == pa.null() else each for each in table.schema])
    )


def _rectangular(body: str, separator: str) -> tuple[str, int]:
    rows = [
        (len(cells), "\t".join(map(_quoted, cells) if '"' in line or "\t" in line else cells))
        for line in body.split("\n")
        for cells in split_lines([line], separator)
    ]
    width = max(count for count, _ in rows)
    require_within("columns", width)
    require_within("values", width * len(rows))
    return "".join(line + "\t" * (width - max(count, 1)) + "\n" for count, line in rows), width


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _tidy(frame: pd.DataFrame, header: list[str] | None, decimal: str) -> Table:
    """Without the empty rows, and the empty unnamed columns at either side, that spreadsheets leave."""
    frame.columns = pd.RangeIndex(frame.shape[1])
    filled = frame.notna().to_numpy(copy=True)
    for k, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            blanks = [cell for cell in frame[k].unique() if isinstance(cell, str) and not cell.strip()]
            filled[:, k] &= ~frame[k].isin(blanks).to_numpy() if blanks else True
    used = filled.any(axis=0)
    if header is not None:
        named = max((k + 1 for k, name in enumerate(header) if name), default=0)
        if (
            named + 1 == len(used)
            and used[-1]
            and role_of(header[0]) != "index"
            and frame[0].is_unique
            and len(used) > 2
        ):
            header = ["", *header]  # R names no column for its row names
        elif used[named:].any() and named < 2:
            raise InputError(
                "Its rows have more cells than its header. "
                "If commas are decimal marks here, say so (separator: semicolon)."
            )
        header = (header + [""] * len(used))[: len(used)]
    if not used.any():
        raise InputError("It has no rows of numbers.")
    left, right = used.argmax(), len(used) - used[::-1].argmax()
    if header is not None:
        named_columns = [k for k, name in enumerate(header) if name]
        left, right = min([left, *named_columns]), max([right - 1, *named_columns]) + 1
    rows = filled.any(axis=1)
    frame = (frame if rows.all() else frame[rows]).iloc[:, left:right]
    frame.columns = pd.RangeIndex(frame.shape[1])
    return Table(frame, header and header[left:right], decimal)


def of_frame(frame: pd.DataFrame) -> Table:
    require_within("values", frame.size)
    if not frame.size:
        raise InputError("The table is empty.")
    meaningful = any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex)
    frame = frame.reset_index(drop=not meaningful, allow_duplicates=True)
    header = (
        None if list(frame.columns) == list(range(frame.shape[1])) else [str(name).strip() for name in frame.columns]
    )
    with readable("a table with one number in each cell"):
        return _tidy(frame, header, "point")
