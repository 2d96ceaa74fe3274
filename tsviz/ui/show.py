"""Figures and tables on a page, each with its way out."""

import itertools
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from tsviz.export import FIGURE_FORMATS, WIDTHS, render
from tsviz.recipes import Recipe
from tsviz.results import Row
from tsviz.ui import text
from tsviz.ui.runs import Run
from tsviz.ui.screen import for_screen

_CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["toImage", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    "showSendToCloud": False,
}


def plot(figure: go.Figure, place: Any = st, **options: Any) -> Any:
    return place.plotly_chart(for_screen(figure), config=_CONFIG, alt=figure.layout.meta["title"], **options)


def figure(
    run: Run[Any],
    draw: Callable[..., go.Figure],
    caption: str | None = None,
    selectable: bool = False,
    name: str = "",
    **options: Any,
) -> list[int]:
    """The figure under its caption, by default the result's sentence. Returns what the selected points stand for.

    A page that draws one kind of figure twice gives the second its own `name`.
    """
    drawn, recipe = draw(run.result, **options), run.recipe.drawn_as(draw, options)
    caption = run.result.sentence() if caption is None else caption
    return drawn_figure(drawn, recipe, caption, name or recipe.figure, selectable)


def drawn_figure(drawn: go.Figure, recipe: Recipe, caption: str, name: str, selectable: bool = False) -> list[int]:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(width="stretch"):
            text.say(caption)
        with st.container(width="content"):
            _export_menu(drawn, recipe, name)
    event = plot(drawn, key=f"figure.{name}", on_select="rerun" if selectable else "ignore")
    return [int(point["customdata"]) for point in event.selection.points if "customdata" in point] if selectable else []


@st.fragment
def _export_menu(drawn: go.Figure, recipe: Recipe, name: str) -> None:
    menu = st.popover("Export", key=f"export.{name}", on_change="rerun")
    if not menu.open:
        return
    with menu:
        kind = st.segmented_control(
            "Format", FIGURE_FORMATS, default="pdf", required=True, format_func=str.upper, key=f"format.{name}"
        )
        columns, dpi = 2, 300
        if kind != "csv":
            columns = st.segmented_control(
                "Width",
                list(WIDTHS),
                default=2,
                required=True,
                key=f"width.{name}",
                format_func=lambda each: f"{each} column{'s' * (each > 1)} ({WIDTHS[each]} in)",
            )
        if kind == "png":
            dpi = st.select_slider("Dots an inch", (72, 150, 300, 600), 300, key=f"dpi.{name}")
        with st.container(horizontal=True):
            st.download_button(
                f"Download {kind.upper()}",
                partial(render, drawn, kind, columns, dpi),
                f"{name}.{kind}",
                on_click="ignore",
                type="primary",
                key=f"file.{name}",
            )
            st.download_button(
                "Download recipe",
                recipe.to_json,
                f"{name}.json",
                on_click="ignore",
                key=f"recipe.{name}",
                help="For tsviz run, or the Recipe page",
            )
        st.code(recipe.to_python(), wrap_lines=True, height=250, width=560)


def table(rows: list[Row], name: str, **options: Any) -> Any:
    """Numbers at a readable precision; the files have them in full."""
    shown = st.dataframe(
        rows, hide_index=True, placeholder="", key=f"table.{name}", column_config=_formats(rows), **options
    )
    with st.container(horizontal=True, horizontal_alignment="right"):
        for kind, label in ("csv", "CSV"), ("tex", "LaTeX"):
            st.download_button(
                label,
                partial(render, rows, kind),
                f"{name}.{kind}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
                key=f"{kind}.{name}",
            )
    return shown


def _number_format(sizes: list[float]) -> str:
    if min(sizes) < 5e-4:
        return "%.2g"
    return "%.0f" if all(size > 1 and size.is_integer() for size in sizes) else "%.3f"


def _formats(rows: list[Row]) -> dict[str, Any]:
    return {
        name: st.column_config.NumberColumn(format=_number_format(sizes))
        for name in (rows[0] if rows else ())
        if (sizes := [abs(row[name]) for row in rows if isinstance(row[name], float) and row[name]])
    }


def live(place: Any, draw: Callable[..., go.Figure]) -> Callable[[Any], None]:
    """Draws a result while it fills in, a few times a second."""
    due, updates = time.monotonic() + 0.3, itertools.count()

    def update(result: Any) -> None:
        nonlocal due
        if time.monotonic() >= due:
            plot(draw(result), place, key=f"live.{next(updates)}")
            due = time.monotonic() + 0.5

    return update
