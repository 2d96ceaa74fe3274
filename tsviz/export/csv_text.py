"""Rows and columns as CSV, in which a user's text is only ever text."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.results import Row, is_missing

# Columns by name, which broadcast against each other as in numpy: a row for each entry of their common shape.
# So a matrix and the labels of its two sides stand for all their rows, without a copy.
Block = dict[str, Any]
_ROWS_A_PIECE = 1 << 17


def _inert(cell: Any) -> Any:
    """Spreadsheets run text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return "" if is_missing(cell) else cell
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", cell) and not re.fullmatch(r"[+-]\d+(\.\d+)?", cell)
    return f"'{cell}" if is_formula else cell


def _lines(rows: list[list[Any]], ending: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=ending).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def rows_to_csv(rows: list[Row]) -> bytes:
    names = list({name: None for row in rows for name in row})
    text = _lines([names, *([row.get(name) for name in names] for row in rows)], "\r\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


class _Column:
    """Numbers as they are, and text as places in a list of its distinct values. None and NaN are left empty."""

    def __init__(self, given: Any) -> None:
        import pyarrow as pa  # slow to import

        self.values = np.asarray(given)
        self.texts = None
        self.is_ascii = True
        if self.values.dtype.kind == "U":
            encoded = pa.array(self.values.ravel()).dictionary_encode()
            texts = [_inert(text) for text in encoded.dictionary.to_pylist()]
            self.values = encoded.indices.to_numpy().reshape(self.values.shape)
            self.texts = pa.array(texts, pa.string())
            self.is_ascii = all(map(str.isascii, texts))

    def piece(self, shape: tuple[int, ...], rows: slice) -> Any:
        import pyarrow as pa

        values = np.broadcast_to(self.values, shape).flat[rows]
        return pa.array(values, from_pandas=True) if self.texts is None else self.texts.take(values)


def blocks_to_csv(blocks: list[Block]) -> Iterator[bytes]:
    """One table of all the blocks, in pieces of a few megabytes. A column that a block lacks is left empty."""
    import pyarrow as pa
    from pyarrow.csv import WriteOptions, write_csv

    names = list({name: None for block in blocks for name in block})
    header = _lines([names], "\n")
    prepared = [[_Column(block.get(name, np.nan)) for name in names] for block in blocks]
    if not (header.isascii() and all(column.is_ascii for columns in prepared for column in columns)):
        yield codecs.BOM_UTF8  # for Excel
    yield header.encode()
    for columns in prepared:
        shape = np.broadcast_shapes(*(column.values.shape for column in columns))
        for start in range(0, math.prod(shape), _ROWS_A_PIECE):
            rows = slice(start, start + _ROWS_A_PIECE)
            text = io.BytesIO()
            piece = pa.table([column.piece(shape, rows) for column in columns], names=names)
            write_csv(piece, text, WriteOptions(include_header=False))
            yield text.getvalue()
