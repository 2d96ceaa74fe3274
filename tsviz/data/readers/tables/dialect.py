"""How a text table is written: its separator, its decimal mark, and where its header and data begin."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, starmap, zip_longest

import numpy as np

from tsviz.data.options import Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.readers.tables.names import hint_of
from tsviz.data.readers.text import MISSING, STAMP, is_number, number
from tsviz.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_LINES = 120
_SAMPLE_CELLS = 40
_SURELY_HEADER = 4  # points of `_header_points`
_PERHAPS_HEADER = 2  # worth a question
_THREE_DIGITS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
Row = list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    names: Row | None
    classes: Row | None  # from a second header row, when each column is a series
    start: int  # of the data in the text
    rows: list[Row]  # the first of the data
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


def sniff(text: str, reading: Reading, archive_file: bool) -> Dialect:
    named_line = int(reading.header) if reading.header and reading.header.isdecimal() else 0
    above = [found[0] for found in islice(re.finditer(r".*\n?", text), max(0, named_line - 1))]
    sample = list(islice(re.compile(r"(?m)^.*[^\s,;|\"].*").finditer(text, sum(map(len, above))), _SAMPLE_LINES))
    lines = [found[0] for found in sample]
    separator = SEPARATORS[reading.separator] if reading.separator else _separator(lines)
    rows = [[cell.strip() for cell in row] for row in split_lines(lines, separator)]
    first = max(bool(named_line), _first_data_row(rows))
    header = 0 if named_line else None if reading.header == "no" else _header_above(rows, first)
    if header is None and reading.header != "no" and first < len(rows):
        points = 0 if archive_file and rows[first][0] == "1" else _header_points(rows[first], rows[first + 1 :])
        if reading.header == "yes" or points >= _SURELY_HEADER:
            header = first
            first = first + 1
        elif points >= _PERHAPS_HEADER and not archive_file:
            answers = [Answer("It is data", {"header": "no"}), Answer("It is the header", {"header": "yes"})]
            raise Question(f"The row that starts {', '.join(rows[first][:4])} could be the header or data.", answers)
    while header is not None and header + 1 < first < len(rows) and _is_data_with_a_slip(rows[first - 1], rows[first]):
        first -= 1
    classes = None
    if header is not None and len(rows) > header + 2 and hint_of(rows[header][0]) in ("time", "index"):
        classes = rows[header + 1] if hint_of(rows[header + 1][0]) == "label" else None
        first = max(first, header + 2) if classes else first
    if first >= len(rows):
        raise InputError("It has no column of numbers. Give one series a row, one a column, or one observation a row.")
    unused = [line for k, line in enumerate(lines[:first]) if k != header and rows[k] is not classes]
    skipped = [line for line in (*above, *unused) if line.strip() and not line.startswith("sep=")]
    decimal = reading.decimal or _decimal([cell for row in rows[first:] for cell in _ends(row)], separator)
    names = None if header is None else [rows[header][0].removeprefix("# "), *rows[header][1:]]
    return Dialect(separator, decimal, names, classes, sample[first].start(), rows[first:], skipped)


def _ends(cells: list[str]) -> list[str]:
    """Enough of a wide row to judge it by."""
    return cells if len(cells) <= _SAMPLE_CELLS else cells[: _SAMPLE_CELLS - 4] + cells[-4:]


def _is_whole_value(cell: str) -> bool:
    """A number, or a date or time with nothing after it."""
    return is_number(cell) or bool(re.fullmatch(STAMP, cell) and not re.search(r"[\t;|]|,(?! )| [-\d.]+$", cell))


def _separator(lines: list[str]) -> str:
    """The one that puts the most digits into numbers and dates. Comma and space also occur in cells, so lose ties."""
    starts = [line[:1000] for line in lines[-20:]]

    def digits(mark: str) -> int:
        rows = [line.split(" ") for line in starts] if mark == " " else split_lines(starts, mark)
        return sum(sum(map(str.isdigit, cell)) for row in rows for cell in row if _is_whole_value(cell))

    found = max([mark for mark in SEPARATORS.values() if any(mark in line for line in starts)] or "\t", key=digits)
    pairs = [k for k, line in enumerate(lines) if re.fullmatch(r"-?\d+,\d+|-?\d+", line)]
    above = lines[pairs[0] - 1] if pairs and pairs[0] else ""
    if found != "," or 2 * len(pairs) < len(lines) or ("," in above and not is_number(above.partition(",")[2])):
        return found
    if re.fullmatch(r"\S+( [(\[].*)?", above) and "," not in above:  # one name, so one column with decimal commas
        return "\t"
    ways = {"One number": {"separator": "tab", "decimal": "comma"}, "Two numbers": {"separator": "comma"}}
    raise Question(
        f"A line such as {lines[pairs[0]]!r} could be one number or two.", list(starmap(Answer, ways.items()))
    )


def _decimal(cells: list[str], separator: str) -> str:
    numbers = [cell for cell in cells if is_number(cell)]
    if separator == "," and not any("," in cell for cell in numbers):
        return "point"
    only_comma, only_point = (sum(number(cell, mark) is None for cell in numbers) for mark in ("point", "comma"))
    if only_comma or only_point:
        return "comma" if only_comma > only_point else "point"
    doubtful = next((cell for cell in numbers if _THREE_DIGITS.fullmatch(cell)), "")
    whole = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in numbers)
    if doubtful and ("," in doubtful or separator == ";") and (whole or (separator != ";" and "," in doubtful)):
        answers = [Answer(f"It is {number(doubtful, mark):g}", {"decimal": mark}) for mark in ("point", "comma")]
        raise Question(f"In {doubtful!r}, the mark could be a decimal mark or group the thousands.", answers)
    return "comma" if "," in doubtful else "point"


def _kind(cell: str) -> str:
    if cell.lower() in MISSING:
        return "gap" if cell else "blank"
    return "number" if is_number(cell) else "stamp" if re.fullmatch(STAMP, cell) else "word"


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_data_with_a_slip(row: Row, below: Row) -> bool:
    """Under the header, a full row that has a number or date is no row of units."""
    return _filled(row) >= _filled(below) and any(_kind(cell) in ("number", "stamp") for cell in _ends(row))


def _first_data_row(rows: list[Row]) -> int:
    """Data has numbers and dates where the last rows have them. Titles, settings and names do not."""
    body = rows[len(rows) // 2 :][-20:] if len(rows) > 2 else rows[-1:]
    columns = zip_longest(*(map(_kind, row[:_SAMPLE_CELLS]) for row in body), fillvalue="blank")
    usual = [max(("number", "stamp", "word"), key=Counter(kinds).__getitem__) for kinds in columns]
    first_cells = Counter(row[0] for row in rows)
    least = [*sorted(map(_filled, body)), 0][len(body) // 3]

    def is_data(row: Row) -> bool:
        if _filled(row) == 2 < least and _kind(row[0]) == "word" and first_cells[row[0]] == 1:
            return False  # a setting, such as "Rate,100"
        pairs = [(kind, _kind(cell)) for kind, cell in zip(usual, row, strict=False) if kind != "word" and cell]
        misfits = sum(found not in (kind, "gap") for kind, found in pairs)
        is_dashes = not any(cell.strip("-") for cell in row)
        return 2 * misfits < len(pairs) and not is_dashes if pairs else first_cells[row[0]] > 1 and row[0][:1] != "#"

    first = next((k for k, row in enumerate(rows) if is_data(row) and _filled(row) >= least), len(rows))
    if first < len(rows) and _header_points(rows[first], rows[first + 1 :]) >= _SURELY_HEADER:
        return first
    while first and is_data(rows[first - 1]):  # shorter series
        first -= 1
    return first


def _header_above(rows: list[Row], first: int) -> int | None:
    """Of the rows of words just above the data, the one that names most: not a row of groups, units or settings."""
    width = max(map(_filled, rows[first : first + 10]), default=0)
    ranks = {}
    for k in range(first - 1, max(-1, first - 4), -1):
        row = rows[k]
        is_nearest = k == first - 1
        words = [cell for cell in _ends(row) if cell.strip("-") and not is_number(cell)]
        is_full = _filled(row) + (row[0] == "") >= width
        if is_full or (_filled(row) > 1 and 2 * _filled(row) > width):
            hints = [hint_of(cell) for cell in words]
            ranks[k] = "time" in hints, len(words), sum(hint not in (None, "label") for hint in hints), -k
        elif not (is_nearest and len(row) >= width):
            break
    return max(ranks, key=ranks.__getitem__, default=None)


def _header_points(row: Row, below: list[Row]) -> int:
    """How strongly a row with numbers looks like their names, in points."""

    def numbers_of(cells: Row) -> np.ndarray:
        return np.array([number(cell) or number(cell, "comma") or 0 for cell in cells[:200] if is_number(cell)], float)

    def rises(values: np.ndarray) -> bool:
        return len(values) > 1 and abs(np.sign(np.diff(values)).sum()) == len(values) - 1

    def counts(values: np.ndarray) -> bool:
        return len(values) > 2 and rises(values) and np.allclose(np.diff(values), values[1] - values[0], 0.01, 0)

    own_words = [
        cell
        for k, cell in enumerate(row)
        if _kind(cell) == "word" and all(cell not in each[k : k + 1] for each in below)
    ]
    if below and any(hint_of(cell) and len(cell) > 1 for cell in own_words):
        return _SURELY_HEADER
    if not (below and rises(values := numbers_of(row))):
        return 0
    others = [numbers_of(other) for other in below[:20]]
    data = np.concatenate([each[-len(values) :] for each in others])
    is_whole = not (values % 1).any()
    shows_as_whole = is_whole and bool((data % 1).any())
    is_apart = data.size >= 12 and not data.min() <= np.median(values) <= data.max()
    are_years = is_whole and 1900 <= values.min() <= values.max() <= 2100 and not 1900 <= np.median(data) <= 2100
    alone_rises = len(values) >= 8 and not any(map(rises, others))
    has_corner = row[0] == "" or (bool(own_words) and len({other[0] for other in below}) < len(below))
    if not (counts(values) or are_years or alone_rises or (is_apart and has_corner)):
        return 0
    points = 4 * are_years + 2 * (shows_as_whole + is_apart + alone_rises + has_corner)
    if counts(values):
        points += (3 if len(values) > 4 else 1) + (values[0] == 0)
    all_rows_count = all(map(counts, others)) and not shows_as_whole
    return points - 5 if all_rows_count else points
