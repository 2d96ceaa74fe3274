"""One way out for every figure and table."""

import os
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from tsviz.errors import InputError, unknown
from tsviz.export.tables import figure_rows, to_csv, to_latex
from tsviz.files import write_whole
from tsviz.results import Result

FIGURE_FORMATS = ("pdf", "svg", "png", "html", "csv")
TABLE_FORMATS = ("csv", "tex")
WIDTHS = {1: 3.4, 2: 7.0}  # inches, by columns of a two-column page


def render(item: Any, format: str, columns: int = 2, dpi: int = 300) -> bytes:
    """A figure as pdf, svg, png, html or the csv of its numbers; a result or its rows as csv or tex."""
    if isinstance(item, Result | list):
        if format not in TABLE_FORMATS:
            raise unknown("table format", format, TABLE_FORMATS)
        rows = item.rows() if isinstance(item, Result) else item
        return to_csv(rows) if format == "csv" else to_latex(rows).encode()
    if not isinstance(item, go.Figure) or not item.layout.meta:
        raise InputError("Only a study's result, or a figure from tsviz.figures, can be saved.")
    if format not in FIGURE_FORMATS:
        raise unknown("figure format", format, FIGURE_FORMATS)
    if columns not in WIDTHS or not 30 <= dpi <= 1200:
        raise InputError(f"A figure is 1 or 2 columns wide at 30 to 1200 dpi, not {columns!r} at {dpi!r}.")
    if format == "csv":
        return to_csv(figure_rows(item))
    if format == "html":
        return item.to_html(
            include_plotlyjs=True, auto_play=False, validate=False, default_width=f"{WIDTHS[columns] * 160:.0f}px"
        ).encode()
    from tsviz.export.paper import draw  # matplotlib is slow to import

    return draw(item, format, WIDTHS[columns], dpi)


def save(item: Any, path: str | os.PathLike[str], columns: int = 2, dpi: int = 300) -> None:
    """Write a figure or a result's table, in the format that the path's ending names."""
    write_whole(Path(path), render(item, Path(path).suffix.lower().removeprefix("."), columns, dpi))
