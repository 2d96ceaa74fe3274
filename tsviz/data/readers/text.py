"""Text, and numbers as people write them."""

import re
import unicodedata

from bs4 import UnicodeDammit

from tsviz.errors import InputError
from tsviz.results import is_missing

MISSING = frozenset(
    {"", "nan", "-nan", "na", "n/a", "null", "none", "<na>", "nat", "err", "error", "#n/a", "#value!", "#div/0!"}
    | {mark * count for mark in "?-.*" for count in range(1, 8)}
)
STAMP = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T,].*)?|\d{4}[-/]\d\d?|\d{4}[ -]?Q[1-4]|\d{1,3}:\d\d.*"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}.*|[A-Za-z]{3,9}[ -]\d{1,2},?[ -]\d{4}.*"
)
_GROUPING = "[ '’\u00a0\u202f]"
_PLAIN = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)
_GROUPED = {
    "point": re.compile(rf"[+-]?[1-9]\d{{0,2}}((,|{_GROUPING})\d{{3}})+(\.\d*)?"),
    "comma": re.compile(rf"[+-]?[1-9]\d{{0,2}}((\.|{_GROUPING})\d{{3}})+(,\d*)?"),
}


def decode(content: bytes, encoding: str | None, notes: list[str] | None = None) -> str:
    """A named encoding is obeyed or refused. Any other than UTF-8 that is found is added to `notes`."""
    if encoding:
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(f"It is not all {encoding} ({error}). Correct that, or name another encoding.") from error
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text = "\0" if decoded.contains_replacement_characters else decoded.unicode_markup or ""
        if decoded.original_encoding != "utf-8" and notes is not None:
            notes.append(
                f"It is not UTF-8, and was read as {decoded.original_encoding}. If text looks wrong, name the encoding."
            )
    if re.search("[\0-\x08]", text[:4096]):
        raise InputError(
            "It is not text, but a picture or other binary file, or text in another encoding. "
            "Give a table of numbers, or name the encoding."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if text.isspace() or not text:
        raise InputError("The file is empty.")
    return unicodedata.normalize("NFC", text)


def number(cell: str, decimal: str = "point") -> float | None:
    """NaN for a missing value, and None for text."""
    if decimal == "point" and _PLAIN.fullmatch(cell):
        return float(cell)
    cell = cell.strip().replace("−", "-")
    if cell.lower() in MISSING:
        return float("nan")
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(_GROUPING, "", cell).replace("," if decimal == "point" else ".", "")
    if decimal == "comma":
        cell = cell.replace(".", "x").replace(",", ".")
    return float(cell) if _PLAIN.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    if _PLAIN.fullmatch(cell):
        return True
    return any(not is_missing(value) for value in (number(cell), number(cell, "comma")))
