"""Excel workbooks, as tab-separated text."""

import csv
import io
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import to_excel

from tsviz.data.limits import require_within
from tsviz.data.questions import Answer, Question
from tsviz.data.readers.sources import open_zip, readable
from tsviz.errors import InputError, unknown


def sheet_as_text(content: bytes, wanted: str | None) -> str:
    with readable("an .xlsx workbook"):
        # Programs that write formulas but cannot calculate them set this, and store 0 or nothing.
        uncalculated = b'fullCalcOnLoad="1"' in open_zip(content).read("xl/workbook.xml")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheet = _chosen({each.title: each for each in book.worksheets}, wanted)
        rows = []
        cells = 0
        for row in sheet.values:
            require_within("values", cells := cells + max(1, len(row)))
            rows.append(list(row))
        for left, top, right, bottom in _merged_ranges(sheet, uncalculated):
            if top <= len(rows) and any(cell is not None for cell in rows[top - 1][: left - 1] + rows[top - 1][right:]):
                require_within("values", cells := cells + right * len(rows[top - 1 : bottom]))
                for row in rows[top - 1 : bottom]:  # a title, alone in its row, is not repeated
                    row += [None] * (right - len(row))
                    row[left - 1 : right] = [rows[top - 1][left - 1]] * (right - left + 1)
        # Past 24 hours, a duration that is formatted as a time of day comes as a date in the calendar's first days.
        elapsed = {k for row in rows for k, cell in enumerate(row) if isinstance(cell, datetime) and cell.year <= 1904}
        elapsed &= {k for row in rows for k, cell in enumerate(row) if isinstance(cell, time)}
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in rows:
            for k, cell in enumerate(row):
                if isinstance(cell, timedelta) or (k in elapsed and isinstance(cell, time | datetime)):
                    row[k] = round(to_excel(cell, book.epoch) * 86_400, 3)
            writer.writerow(row if any(cell is not None for cell in row) else [])
        return text.getvalue()


def _chosen(sheets: dict[str, Any], wanted: str | None) -> Any:
    found = []
    for name, sheet in sheets.items():
        sheet.reset_dimensions()
        top = [cell for row in sheet.iter_rows(max_row=50, values_only=True) for cell in row]
        found += (
            [name] if sheet.sheet_state == "visible" and sum(type(cell) in (int, float) for cell in top) > 3 else []
        )
    if wanted is not None and wanted not in sheets:
        raise unknown("sheet", wanted, sheets)
    if wanted is None and len(found) > 1:
        raise Question("Several sheets hold numbers.", [Answer(f"Sheet {name}", {"sheet": name}) for name in found])
    return sheets[wanted or [*found, *sheets][0]]


def _merged_ranges(sheet: Any, uncalculated: bool) -> list[Any]:
    """Also refuses a formula that has no value. openpyxl tells of neither unless it holds every cell as an object."""
    ranges = []
    for _, element in iterparse(sheet._get_source()):
        tag = element.tag.rpartition("}")[2]
        if tag == "c" and element.find("{*}f") is not None and element.get("t") != "str":
            if not (stored := element.findtext("{*}v")) or (uncalculated and stored == "0"):
                raise InputError(
                    f"Cell {element.get('r')} has a formula with no stored value. Recalculate and save the workbook."
                )
        elif tag == "mergeCell":
            ranges.append(range_boundaries(element.attrib["ref"]))
        elif tag == "row":
            element.clear()
    return ranges
