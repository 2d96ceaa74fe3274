"""Rows as CSV and as LaTeX, in which a user's text is only ever text."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tsviz.figures.theme import plain
from tsviz.results import Row

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\r": " ",
    "ε": r"$\varepsilon$", "α": r"$\alpha$", "ν": r"$\nu$", "λ": r"$\lambda$",
}  # fmt: skip


def _inert(cell: Any) -> Any:
    """Spreadsheets run text that starts like a formula, unless an apostrophe comes first."""
    formula = (
        isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) and not re.fullmatch(r"[+-]\d+(\.\d+)?", cell)
    )
    return f"'{cell}" if formula else "" if cell != cell else cell


def to_csv(rows: list[Row]) -> bytes:
    text, names = io.StringIO(), list({name: None for row in rows for name in row})
    csv.writer(text).writerows(
        [[_inert(name) for name in names], *([_inert(row.get(name)) for name in names] for row in rows)]
    )
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")  # Excel needs the mark


def _latex(cell: Any) -> str:
    if cell is None or cell != cell:
        return "--"
    if isinstance(cell, float):
        return f"{cell:.3f}" if cell == 0 or 0.001 <= abs(cell) < 1e6 else f"{cell:.1e}"
    return "".join(_LATEX.get(character, character) for character in str(cell))


def to_latex(rows: list[Row]) -> str:
    """A tabular for the booktabs package."""
    names = list(rows[0]) if rows else [""]
    sides = "".join("l" if any(isinstance(row[name], str) for row in rows) else "r" for name in names)
    head, *body = (" & ".join(map(_latex, cells)) + r" \\" for cells in [names, *(row.values() for row in rows)])
    return "\n".join(
        [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""]
    )


def _points(trace: dict[str, Any]) -> Iterator[tuple[float, float, Any, str]]:
    x, y = np.asarray(trace["x"], float), np.asarray(trace["y"], float)
    values = trace.get("customdata", [None] * len(x))
    if trace["type"] == "heatmap":
        (x, y), values = (each.ravel() for each in np.meshgrid(x, y)), np.ravel(trace["z"])
    notes = trace.get("hovertext", trace.get("text", [""] * len(x)))
    for point in zip(x.tolist(), y.tolist(), np.asarray(values).tolist(), map(plain, notes), strict=True):
        if all(each == each for each in point):
            yield point


def figure_rows(figure: go.Figure) -> list[Row]:
    """Every point that a figure draws. Where an axis has named ticks, the name stands beside the number."""
    rows, layout = [], figure.layout.to_plotly_json()
    for trace in (each.to_plotly_json() for each in figure.data):
        number = trace["xaxis"][1:]
        title = plain(layout["meta"]["panels"][int(number or 1) - 1]).partition("\n")[0]
        x_names, y_names = (
            dict(zip(axis.get("tickvals", ()), map(plain, axis.get("ticktext", ())), strict=True))
            for axis in (layout[f"xaxis{number}"], layout[f"yaxis{number}"])
        )
        name = (plain(trace["name"]) or "text") + " (outline)" * ("fill" in trace)
        common = {"panel": int(number or 1), "title": title, "trace": name}
        rows += [
            common
            | {"x": x, "y": y, "value": value, "x label": x_names.get(x), "y label": y_names.get(y), "note": note}
            for x, y, value, note in _points(trace)
        ]
    return rows
