"""Delimited text and DataFrames as one kind of table, whose columns give both their numbers and their exact text."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute as arrow
from pyarrow import csv as arrow_csv

from tsviz.data.limits import LIMITS, require_within
from tsviz.data.options import NONE, RANGE, Reading
from tsviz.data.readers.sources import readable
from tsviz.data.readers.tables.dialect import SEPARATORS, Dialect, joined_cells, sniff, split_lines
from tsviz.data.readers.tables.names import family_of, hint_of
from tsviz.data.readers.text import STAMP, is_number, number
from tsviz.errors import InputError, unknown
from tsviz.wording import counted

_PLAIN_NUMBER = r"^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_CODE = re.compile(r"0\d+|\d{16,}")  # would not survive as a number
_FRACTION = re.compile(r"-?\d+[.,]\d+([eE][+-]?\d+)?")
_WIDE = 1000  # columns
_WITH_UNIT = re.compile(r"[+-]?(\d+([.,]\d+ ?| )[^\d\s]{1,5}|[$€£¥] ?-?\d[\d.,]*|\d+%)")


@dataclass(eq=False)
class Column:
    cells: pa.ChunkedArray
    as_text: Callable[[], pa.ChunkedArray]  # as written, where `cells` were parsed
    reading: Reading
    header: str = ""

    def without(self, rows: np.ndarray) -> Column:
        return Column(self.cells.filter(~rows), lambda: self.as_text().filter(~rows), self.reading)

    @property
    def is_blank(self) -> bool:
        return (
            len(self.words[1]) == 1 if pa.types.is_string(self.cells.type) else self.cells.null_count == len(self.cells)
        )

    @cached_property
    def hint(self) -> str | None:
        return hint_of(self.header) if self.header else None

    @cached_property
    def family(self) -> str | None:
        return family_of(self.header)

    @cached_property
    def is_parsed(self) -> bool:
        return (
            pa.types.is_floating(self.cells.type)
            or pa.types.is_integer(self.cells.type)
            or pa.types.is_null(self.cells.type)
        )

    @cached_property
    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """A code for each row, in order of first appearance and -1 if it is blank, and the text of each code."""
        cells = self.cells if pa.types.is_string(self.cells.type) else self.as_text()
        # Ids and classes come in long runs, and only the first cell of each needs looking up.
        runs = [arrow.run_end_encode(chunk) for chunk in cells.chunks]
        encoded = pa.concat_arrays([each.values for each in runs]).dictionary_encode()
        stripped = arrow.utf8_trim_whitespace(encoded.dictionary).to_numpy(zero_copy_only=False)
        merged, texts = pd.factorize(np.where(stripped == "", None, stripped))
        codes = np.append(merged, -1).astype(np.int32)[encoded.indices.fill_null(-1).to_numpy()]
        lengths = np.concatenate([np.diff(each.run_ends.to_numpy(), prepend=0) for each in runs])
        return np.repeat(codes, lengths), np.append(texts, "")

    @cached_property
    def parsed_words(self) -> tuple[np.ndarray, np.ndarray]:
        """For each text of `words`, its number, and whether it is neither a number nor a gap."""
        texts = pa.array(self.words[1], pa.string())
        plain = arrow.match_substring_regex(texts, _PLAIN_NUMBER if self.reading.decimal != "comma" else r"^-?\d+$")
        values = arrow.if_else(plain, texts, None).cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
        is_word = np.zeros(len(values), bool)
        decimal = self.reading.decimal or "point"
        for k in np.flatnonzero(np.isnan(values)).tolist():
            value = np.nan if self.words[1][k] in (self.reading.missing or ()) else number(self.words[1][k], decimal)
            values[k], is_word[k] = np.nan if value is None else value, value is None
        return values, is_word

    def as_numbers(self) -> np.ndarray:
        """NaN for gaps, and for words."""
        if self.is_parsed:
            is_float = pa.types.is_float64(self.cells.type)
            return (self.cells if is_float else self.cells.cast(pa.float64(), safe=False)).to_numpy()
        return self.parsed_words[0][self.words[0]]

    numbers = cached_property(as_numbers)

    @cached_property
    def kind(self) -> str:
        """ "number", "stamp", "text" or "empty", as most of its cells are."""
        if self.is_parsed or pa.types.is_temporal(self.cells.type):
            return "empty" if self.cells.null_count == len(self.cells) else "number" if self.is_parsed else "stamp"
        codes, texts = self.words
        if np.mean([bool(re.fullmatch(STAMP, text)) for text in texts[:-1][:20]] or [False]) > 0.7:
            return "stamp"
        if len(texts) > 12 and self.hint not in ("id", "label") and all(map(_WITH_UNIT.fullmatch, texts[:12])):
            return "number"  # measurements, which must not be left out unasked
        sample = codes if self.parsed_words[1].any() and np.isfinite(self.parsed_words[0]).any() else slice(None)
        words = self.parsed_words[1][sample].sum()
        numbers = np.count_nonzero(~np.isnan(self.parsed_words[0][sample]))
        return "number" if numbers > words else "text" if words else "empty"

    @cached_property
    def codes(self) -> np.ndarray:
        """As in `words`, but without reading a column of numbers again."""
        return pd.factorize(self.numbers, size_hint=1024)[0] if self.is_parsed else self.words[0]

    @cached_property
    def distinct(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def is_unique(self) -> bool:
        """Of a long column, the start is usually enough to tell that it is not."""
        start = self.cells[:2000]
        return len(start.unique()) == len(start) and self.distinct == len(self.cells)

    @cached_property
    def holds_words(self) -> bool:
        """Or codes such as 007, or numbers among which are words."""
        return not self.is_parsed and (
            bool(self.parsed_words[1].any()) or any(map(_CODE.fullmatch, self.words[1][:20]))
        )

    @cached_property
    def is_whole(self) -> bool:
        parts = self.numbers[:1000], self.numbers
        return self.kind == "number" and (
            pa.types.is_integer(self.cells.type) or not any((np.floor(each) < each).any() for each in parts)
        )


@dataclass(eq=False)
class Table:
    columns: list[Column]
    lines: np.ndarray  # each row's number in the file
    first_rows: list[list[str]]
    has_header: bool = False
    classes: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    class_first: bool = False  # by the archive's convention, which .tsv and .txt files follow
    archive_file: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> list[str]:
        return [column.header or f"column {k + 1}" for k, column in enumerate(self.columns)]

    def row(self, position: int) -> str:
        return f"Row {self.lines[position]}"

    def find(self, choices: tuple[str, ...] | str | None) -> list[int]:
        """The columns that an option names."""
        folded = {name.casefold(): k for k, name in reversed(list(enumerate(self.names)))}
        count = len(self.columns)
        found = []
        for choice in (choices,) if isinstance(choices, str) else choices or ():
            name = choice.strip().casefold()
            place = choice.removeprefix("column ")
            if name in folded:
                found.append(self.names.index(choice) if choice in self.names else folded[name])
            elif choice in ("first", "last") or (place.isdecimal() and 1 <= int(place) <= count):
                found.append({"first": 0, "last": count - 1}[choice] if place.isalpha() else int(place) - 1)
            elif len(ends := self.find(tuple(choice.split(RANGE))) if RANGE in choice else []) == 2:
                found += range(min(ends), max(ends) + 1)
            elif choice != NONE:
                raise unknown("column", choice, self.names)
        return found

    def text(self, column: int, rows: np.ndarray | slice = slice(None)) -> list[str]:
        codes, texts = self.columns[column].words
        return texts[codes[rows]].tolist()


def of_text(text: str, reading: Reading, archive_file: bool = False, source: bytes = b"") -> Table:
    with readable("a table"):
        text = joined_cells(text)
        dialect = sniff(text, reading, archive_file)
        end, remarks = _end_of_data(text, dialect.separator, dialect.rows)
        body = _encoded(text, dialect.start, end, source)
        separator = dialect.separator
        width = len(dialect.rows[0])
        require_within("columns", width)
        if end > min(LIMITS["values"], LIMITS["rows"] * width):  # a shorter text has no room to be past these
            require_within("rows", count := 1 + text.count("\n", dialect.start, end))
            require_within("values", count * width)
        texts = _likely_text_columns(dialect, width)
        fractions = _likely_fraction_columns(dialect) - texts
        parsed = None
        if separator != " " and text.find(' "', dialect.start, dialect.start + 100_000) < 0:
            parse = partial(_parse, body, separator, dialect.decimal, width)
            with suppress(pa.ArrowInvalid):  # rows of unequal length
                parsed = parse(texts, fractions)
        if parsed is None:
            padded, width = _rectangular(text[dialect.start : end], separator)
            body = memoryview(padded.encode())
            parse = partial(_parse, body, "\t", dialect.decimal, width)
            parsed = parse(texts, fractions)

    def as_text(column: int) -> pa.ChunkedArray:
        return parse({column}, set(), only=True)[0]

    first_line = text.count("\n", 0, dialect.start) + 1
    lines = first_line + np.arange(len(parsed))
    reading = reading.but(decimal=dialect.decimal)
    columns = [Column(cells, partial(as_text, k), reading) for k, cells in enumerate(parsed.columns)]
    table = _tidy(Table(columns, lines, dialect.rows[:8]), dialect.names)
    table.classes = dialect.classes
    table.facts = {
        "separator": next(name for name, mark in SEPARATORS.items() if mark == separator),
        "decimal": dialect.decimal,
    }
    for where, skipped in ("above", dialect.skipped), ("below", remarks):
        if skipped:
            first = skipped[0].strip().strip(separator)[:60]
            table.notes.append(f"Skipped {counted(len(skipped), 'line')} {where} the data, from {first!r}.")
    return table


def _likely_text_columns(dialect: Dialect, width: int) -> set[int]:
    """Likely names and classes, which are read as text at once. Any other is read again if it turns out to be one."""
    near_a_side = {*range(min(width, 41)), *range(max(0, width - 4), width)}
    first_cells = dict(enumerate(zip(*dialect.rows[:5], strict=False)))
    coded = {k for k in near_a_side if any(map(_CODE.fullmatch, first_cells.get(k, ())))}
    named = {k for k, name in enumerate(dialect.names or ()) if k in near_a_side and hint_of(name) in ("label", "id")}
    is_wide = width > 16  # and so most likely a series a row, with its class first
    return coded | named | ({0} if is_wide else set())


def _likely_fraction_columns(dialect: Dialect) -> set[int]:
    """Arrow finds a column's type by trying one after another, which in a wide table takes longer than reading it."""
    cells = dialect.rows[0]
    return {k for k, cell in enumerate(cells) if _FRACTION.fullmatch(cell)} if len(cells) > _WIDE else set()


def _end_of_data(text: str, separator: str, rows: list[list[str]]) -> tuple[int, list[str]]:
    """Before any blanks, comments and footnotes, which are lines with a single cell of several words."""
    remarks: list[str] = []
    end = len(text)
    classes = {row[0] for row in rows if len(row) > 1}
    while (start := text.rfind("\n", 0, end) + 1) > 0:
        line = text[start:end].strip(f' \x1a"{separator}')
        is_footnote = (
            " " in line
            and (separator not in line or len(rows[0]) == 1)
            and not is_number(line)
            and not re.match(STAMP, line)
        )
        if line and (line in classes or not (line.startswith("# ") or is_footnote)):
            break
        end = start - 1
        remarks = [line, *remarks] if line else remarks
    return end, remarks


def _encoded(text: str, start: int, end: int, source: bytes) -> memoryview:
    """A stretch of the text as UTF-8. Copying is slow, so the bytes that it came from serve if they are the same."""
    is_same = len(source) == len(text) and text.isascii() and source[:99] == text[:99].encode() and b"\r" not in source
    content = memoryview(source if is_same else text.encode())
    return content[len(text[:start].encode()) : len(content) - len(text[end:].encode())]


def _parse(
    body: memoryview, separator: str, decimal: str, width: int, texts: set[int], fractions: set[int], only: bool = False
) -> pa.Table:
    """Arrow, unlike pandas' default, rounds every number correctly, so all formats give identical series."""
    layout = arrow_csv.ReadOptions(
        column_names=list(map(str, range(width))), block_size=min(1 << 30, max(1 << 21, width * 20_000))
    )
    types = {
        "column_types": dict.fromkeys(map(str, texts), pa.string()) | dict.fromkeys(map(str, fractions), pa.float64()),
        "include_columns": list(map(str, texts)) if only else None,
    }
    marks = {
        "null_values": [""],
        "true_values": [],
        "false_values": [],
        "decimal_point": "," if decimal == "comma" else ".",
    }
    splitting = arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    try:
        return arrow_csv.read_csv(pa.BufferReader(body), layout, splitting, arrow_csv.ConvertOptions(**types, **marks))
    except pa.ArrowInvalid:
        if not fractions:
            raise
        return _parse(body, separator, decimal, width, texts, set())  # one of them may hold a word


def _rectangular(body: str, separator: str) -> tuple[str, int]:
    """Tab-separated and padded to one width. A comment becomes an empty row."""
    lines = ["" if line.startswith("# ") else line for line in body.split("\n")]
    rows = [
        (
            len(cells),
            "\t".join(
                ['"' + cell.replace('"', '""') + '"' for cell in cells] if '"' in line or "\t" in line else cells
            ),
        )
        for line, cells in zip(lines, split_lines(lines, separator), strict=True)
    ]
    require_within("columns", width := max(count for count, _ in rows))
    require_within("values", width * len(rows))
    return "".join(line + "\t" * (width - max(count, 1)) + "\n" for count, line in rows), width


def _tidy(table: Table, header: list[str] | None) -> Table:
    """Name the columns, and drop the empty rows and the empty unnamed columns at the sides that spreadsheets leave."""
    blank = np.ones(len(table), bool)
    for column in table.columns:
        if not blank.any():
            break
        blank &= column.words[0] < 0 if pa.types.is_string(column.cells.type) else column.cells.is_null().to_numpy()
    if blank.all():
        raise InputError("It has no rows of numbers.")
    columns = [column.without(blank) for column in table.columns] if blank.any() else table.columns
    used = [k for k, column in enumerate(columns) if not column.is_blank]
    names = header or []
    named = [k for k, name in enumerate(names) if name]
    is_one_name_short = named and used[-1] > 1 and named[-1] + 1 == used[-1]
    if is_one_name_short and hint_of(names[0]) != "index" and columns[0].is_unique:  # R's row names have no header
        names = ["", *names]
        named = [k + 1 for k in named]
    elif len(names) == 1 and used[-1]:
        raise InputError("Its rows have more cells than its header. Name its separator and decimal mark.")
    for column, name in zip(columns, names, strict=False):
        column.header = name
    span = slice(min(used + named), min(len(columns), max(used + named) + 1))
    first_rows = [(row + [""] * len(columns))[span] for row in table.first_rows]
    return Table(columns[span], table.lines[~blank] if blank.any() else table.lines, first_rows, header is not None)


def of_frame(frame: pd.DataFrame, reading: Reading) -> Table:
    require_within("values", frame.size)
    if not frame.size:
        raise InputError("The table is empty.")
    meaningful = any(frame.index.names) or frame.index.dtype.kind in "MmO"
    frame = frame.reset_index(drop=not meaningful, allow_duplicates=True)
    header = (
        None if list(frame.columns) == list(range(frame.shape[1])) else [str(name).strip() for name in frame.columns]
    )

    def as_text(k: int) -> pa.ChunkedArray:
        cells = frame.iloc[:, k]
        return pa.chunked_array(
            [pa.array(cells.astype(str).to_numpy(object), pa.string(), mask=cells.isna().to_numpy())]
        )

    with readable("a table with one number in each cell"):
        cells = [
            pa.chunked_array([pa.array(each)]) if each.dtype.kind in "iufMm" else as_text(k)
            for k, (_, each) in enumerate(frame.items())
        ]
        reading = reading.but(decimal="point")
        columns = [Column(each, partial(as_text, k), reading) for k, each in enumerate(cells)]
        return _tidy(Table(columns, np.arange(len(frame)), frame.head(8).map(str).to_numpy().tolist()), header)
