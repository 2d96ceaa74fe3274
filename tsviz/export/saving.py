"""One way out for every figure and table."""

import html
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from tsviz.classifiers import Classifier, Model
from tsviz.classifiers.model_files import ENDING, model_bytes
from tsviz.errors import InputError, unknown, within_memory
from tsviz.export.csv_text import blocks_to_csv, rows_to_csv
from tsviz.export.figure_tables import table_of
from tsviz.export.footer import footer
from tsviz.export.latex import to_latex
from tsviz.figures.layout import restacked
from tsviz.figures.source import source_of
from tsviz.files import write_whole
from tsviz.results import Result, Row

FIGURE_FORMATS = ("pdf", "svg", "png", "html", "csv")
TABLE_FORMATS = ("csv", "tex")
WIDTHS = {1: 3.4, 2: 7.0}  # inches, by columns of a two-column page
_PIXELS_AN_INCH = 160
_FOOTER_STYLE = (
    "box-sizing:border-box;margin:0;padding:4px 16px;font:11px/1.4 sans-serif;color:#555;overflow-wrap:anywhere"
)


def _page(figure: go.Figure, settings: str, width: int) -> bytes:
    plot = restacked(figure, width).to_html(
        full_html=False, include_plotlyjs=True, auto_play=False, validate=False, default_width=f"{width}px"
    )
    below = f'<footer style="{_FOOTER_STYLE};width:{width}px">{html.escape(settings)}</footer>' if settings else ""
    head = f'<head><meta charset="utf-8"><title>{figure.layout.meta["title"]}</title></head>'
    return f"<!doctype html>\n<html>{head}<body>{plot}{below}</body></html>\n".encode()


def _pieces(item: Any, format: str, columns: int, dpi: int) -> Iterable[bytes]:
    """A file's content. Only a figure's table, which can run to gigabytes, comes in several pieces."""
    if isinstance(item, Model):
        if format != ENDING:
            raise InputError(f"A model's file name must end in .{ENDING}.")
        return [model_bytes(item)]
    if isinstance(item, Result | list):
        if format not in TABLE_FORMATS:
            raise unknown("table format", format, TABLE_FORMATS)
        if format == "tex":
            return [to_latex(item).encode()]
        return [rows_to_csv(item.rows() if isinstance(item, Result) else item)]
    if not isinstance(item, go.Figure) or not item.layout.meta:
        raise InputError("Only a model, a study's result, or a figure from tsviz.figures, can be saved.")
    if format not in FIGURE_FORMATS:
        raise unknown("figure format", format, FIGURE_FORMATS)
    if columns not in WIDTHS or not 30 <= dpi <= 1200:
        raise InputError(f"A figure is 1 or 2 columns wide at 30 to 1200 dpi, not {columns!r} at {dpi!r}.")
    source = source_of(item)
    if format == "csv":
        if source is None:
            raise InputError(
                "This figure is a copy, which does not hold the result behind it. "
                "For its CSV, save the figure that tsviz.figures returned."
            )
        return blocks_to_csv(table_of(source))
    settings = "" if source is None else footer(source)
    if format == "html":
        return [_page(item, settings, round(WIDTHS[columns] * _PIXELS_AN_INCH))]
    from tsviz.export.paper import draw  # matplotlib is slow to import

    return [draw(item, settings, format, WIDTHS[columns], dpi)]


@within_memory
def render(item: Any, format: str, columns: int = 2, dpi: int = 300) -> bytes:
    """A figure as pdf, svg, png, html or the csv of its numbers; a result or its rows as csv or tex."""
    return b"".join(_pieces(item, format, columns, dpi))


def save(
    item: go.Figure | Result | list[Row] | Model | Classifier,
    path: str | os.PathLike[str],
    columns: int = 2,
    dpi: int = 300,
) -> None:
    """Write a figure, a result's table or a model, in the format that the path's ending names.

    Parameters
    ----------
    item : Figure, Result or Model
        A model's file holds its training series.
    path : path
        .pdf, .svg, .png, .html or .csv for a figure, .csv or .tex for a result, and .tsviz for a model.
    columns : {1, 2}
        A picture's width, in columns of a paper.
    dpi : int
        The resolution of a PNG.

    Examples
    --------
    >>> result = tsviz.studies.compare("GunPoint")
    >>> tsviz.save(tsviz.figures.paths(result), "paths.pdf", columns=1)
    >>> tsviz.save(result, "distances.csv")
    """
    item = getattr(item, "model_", item)
    pieces = _pieces(item, Path(path).suffix.lower().removeprefix("."), columns, dpi)
    write_whole(Path(path), pieces, durable=isinstance(item, Model))
