"""Excel workbooks, as tab-separated text."""

import csv
import io
from typing import Any

from tsviz.data.limits import require_within
from tsviz.data.readers.sources import open_zip, readable
from tsviz.errors import InputError, unknown


def sheet_as_text(content: bytes, wanted: str | None) -> str:
    from openpyxl import load_workbook

    with readable("an .xlsx workbook"):
        open_zip(content)
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()
        if wanted is not None and wanted not in sheets:
            raise unknown("sheet", wanted, sheets)
        found = (
            [wanted]
            if wanted
            else [name for name, sheet in sheets.items() if sheet.sheet_state == "visible" and _has_numbers(sheet)]
        )
        if len(found) > 1:
            raise InputError(f"Several sheets hold numbers: {', '.join(found)}. Name the one to read (sheet).")
        text, cells = io.StringIO(), 0
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in sheets[found[0] if found else next(iter(sheets))].values:
            require_within("values", cells := cells + len(row))
            writer.writerow(row if any(cell is not None for cell in row) else [])
        return text.getvalue()


def _has_numbers(sheet: Any) -> bool:
    return (
        sum(isinstance(cell, int | float) for row in sheet.iter_rows(max_row=50, values_only=True) for cell in row) > 3
    )
