"""How a text table is written: its separator, its decimal mark, and where its header and data begin."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from tsviz.data.options import Reading
from tsviz.data.readers.tables.roles import role_of
from tsviz.data.readers.text import MISSING, is_number, number
from tsviz.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_LINES = 60
_SAMPLE_CELLS = 40
_THREE_DIGITS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    names: list[str] | None
    classes: list[str] | None  # from a second header row, when each column is a series
    first_line: int  # of the data, from 0
    start: int  # of that line in the text
    width: int  # its number of cells
    skipped: list[str]


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(1 << 30)
    for line in lines:
        if '"' not in line:
            yield line.split() if separator == " " else line.split(separator)
        else:
            yield next(
                csv.reader([line.strip() if separator == " " else line], delimiter=separator, skipinitialspace=True)
            )


def joined_cells(text: str) -> str:
    """With spaces for the line breaks inside quoted cells, so that a line is a row."""
    parts = text.split('"') if '"' in text else [text]
    if len(parts) % 2 == 0 or "\n" not in "".join(parts[1::2]):
        return text
    for k in range(1, len(parts), 2):
        if parts[k - 1][-1:] in ("", "\n", *SEPARATORS.values()):
            parts[k] = parts[k].replace("\n", " ")
    return '"'.join(parts)


def _ends(cells: list[str]) -> list[str]:
    """Enough of a wide row to judge it by."""
    return cells if len(cells) <= _SAMPLE_CELLS else cells[: _SAMPLE_CELLS - 4] + cells[-4:]


def sniff(text: str, options: Reading, archive_file: bool) -> Dialect:
    sample = list(islice(re.finditer(r"[^\n]*[^\s,;|\"][^\n]*", text), _SAMPLE_LINES))
    lines = [found[0] for found in sample]
    separator = SEPARATORS[options.separator] if options.separator else _separator(lines)
    rows = [[cell.strip() for cell in row] for row in split_lines(lines, separator)]
    header, first = _header_and_first_row(rows, options, archive_file)
    names, classes = None if header is None else rows[header], None
    if (
        names
        and first < len(rows) - 1
        and rows[first]
        and role_of(rows[first][0]) == "label"
        and role_of(names[0]) in ("time", "index")
    ):
        classes, first = rows[first], first + 1
    skipped = lines[: first if header is None else header]
    if names and first < len(rows) - 1 and _is_units(rows[first], rows[first + 1]):
        skipped, first = [*skipped, lines[first]], first + 1
    if first >= len(rows):
        raise InputError(
            "It has no rows of numbers. Give a table with one series a row, one a column, or one observation a row."
        )
    decimal = options.decimal or _decimal([cell for row in rows[first:] for cell in _ends(row)], separator)
    start = sample[first].start()
    return Dialect(separator, decimal, names, classes, text.count("\n", 0, start), start, len(rows[first]), skipped)


def _separator(lines: list[str]) -> str:
    """The one that puts the most digits into numbers. Comma and space, which also occur in cells, lose ties."""
    starts = [line[:1000] for line in lines[-20:]]

    def digits(mark: str) -> int:
        return sum(sum(map(str.isdigit, cell)) for row in split_lines(starts, mark) for cell in row if is_number(cell))

    return max([mark for mark in SEPARATORS.values() if any(mark in line for line in starts)] or "\t", key=digits)


def _decimal(cells: list[str], separator: str) -> str:
    numbers = [cell for cell in cells if is_number(cell)]
    only_comma, only_point = (sum(number(cell, mark) is None for cell in numbers) for mark in ("point", "comma"))
    if only_comma or only_point:
        return "comma" if only_comma > only_point else "point"
    doubtful = [cell for cell in numbers if _THREE_DIGITS.fullmatch(cell)]
    whole = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in numbers)
    if doubtful and ("," in doubtful[0] or separator == ";") and (whole or (separator != ";" and "," in doubtful[0])):
        raise InputError(
            f"In {doubtful[0]!r}, the mark could be a decimal mark or group the thousands. Say which (decimal: "
            "point or comma)."
        )
    return "comma" if doubtful and "," in doubtful[0] else "point"


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_words(row: list[str]) -> bool:
    """No numbers, and no marks for missing ones either."""
    return not any(map(is_number, _ends(row))) and not any(
        cell and cell.lower() in MISSING for cell in _ends(row)[1:-1] or row[1:]
    )


def _is_units(row: list[str], below: list[str]) -> bool:
    """A second header row: no numbers, and words where the next row has numbers."""
    words = [
        k
        for k, cell in enumerate(row[:_SAMPLE_CELLS])
        if cell.lower() not in MISSING and k < len(below) and is_number(below[k])
    ]
    return not any(map(is_number, _ends(row))) and any(words)


def _header_and_first_row(rows: list[list[str]], options: Reading, archive_file: bool) -> tuple[int | None, int]:
    first, widest = 0, max(map(_filled, rows[-10:]), default=0)
    # Titles, comments and settings such as "Rate,100" are narrower than the header below them.
    for index, row in enumerate(rows[:-1]):
        narrower = all(_filled(above) < _filled(row) or above[0].startswith("#") for above in rows[:index])
        is_title = row[:1] and (row[0].startswith("# ") or _groups_names(row, rows[index + 1]))
        if _is_words(row) and _filled(row) >= max(2, widest - 1) and narrower and not is_title:
            first = index
            break
    else:
        while first < len(rows) and _is_title(rows[first], rows[first + 1 :], widest):
            first += 1
    if first == len(rows) or options.header == "no":
        return None, first
    if options.header == "yes" or _is_header(rows[first], rows[first + 1 :], archive_file):
        return first, first + 1
    return None, first


def _groups_names(row: list[str], below: list[str]) -> bool:
    """Merged cells above the real header."""
    return _is_words(below) and _filled(row) < _filled(below) and bool(row[0]) and role_of(below[0]) != "label"


def _is_title(row: list[str], below: list[list[str]], widest: int) -> bool:
    is_class = any(other[:1] == row[:1] for other in below)
    commented = (
        bool(row)
        and row[0].startswith(("#", "%", "sep="))
        and not is_class
        and sum(map(is_number, _ends(row))) < widest - 1
    )
    heading = (
        _is_words(row)
        and not is_class
        and bool(below)
        and (
            _filled(row) == 1 < widest
            or (_is_words(below[0]) and _filled(row) <= _filled(below[0]) and role_of(below[0][0]) != "label")
        )
    )
    return commented or heading


def _is_header(row: list[str], below: list[list[str]], archive_file: bool) -> bool:
    if not below:
        return _is_words(row)
    if _is_words(row):
        return not (_filled(row) == 1 and any(other[:1] == row[:1] for other in below))
    words = [k for k, cell in enumerate(row) if not is_number(cell) and cell.lower() not in MISSING]
    unseen = [k for k in words if all(other[k : k + 1] != [row[k]] for other in below)]
    if any(role_of(row[k]) and len(row[k]) > 1 for k in unseen):
        return True
    numbers = [cell for cell in row if is_number(cell)]
    counts = len(numbers) > 1 and numbers in ([str(k + start) for k in range(len(numbers))] for start in (0, 1))
    if not counts or words != unseen or (archive_file and not words and row[0] == "1"):
        return False
    decimals_below = any(re.search(r"[.,]\d", cell) for other in below for cell in _ends(other)[1:])
    if row[0] == "" or len(numbers) >= 8 or (decimals_below and (numbers[0] == "0" or len(numbers) > 4)):
        return True
    if numbers[0] == "0" and not words and not archive_file:
        raise InputError(
            f"The first row counts {', '.join(numbers[:3])}, and could be column names or data. "
            "Say which (header: yes or no)."
        )
    return False
