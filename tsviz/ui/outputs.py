"""Figures and tables on a page, each with its way out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from tsviz.export import render
from tsviz.recipes import Recipe
from tsviz.results import Result, Row
from tsviz.ui import browser, drag_frames, text
from tsviz.ui.export_menu import export_menu
from tsviz.ui.fast_repaint import for_screen
from tsviz.ui.study_runner import Run

_CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["toImage", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    "showSendToCloud": False,
}


def plot(figure: go.Figure, key: str, place: Any = st, *, share: float = 1, **layout: Any) -> None:
    """`share` is how much of the page's width the place has."""
    shown = for_screen(figure, int(browser.width() * share), **layout)
    place.plotly_chart(shown, config=_CONFIG, alt=figure.layout.meta["title"], key=key)


def figure(
    run: Run[Any],
    draw: Callable[..., go.Figure],
    caption: str | None = None,
    name: str = "",
    follows: list[drag_frames.Live] | None = None,
    layout: dict[str, Any] | None = None,
    share: float = 1,
    **options: Any,
) -> None:
    """The figure under its caption, by default the result's sentence.

    A page that draws one kind of figure twice gives the second its own `name`. `follows` are the sliders that the
    page sends frames for, and `layout` holds Plotly's settings for the pointer. A draft says what it leaves out, and
    has no export.
    """
    drawn = draw(run.result, **options)
    recipe = run.recipe and run.recipe.drawn_as(draw, options)
    if run.provisional:
        with _heading(run.provisional, draw.__name__):
            st.button("Export", disabled=True, help="Once the figure is final", key=f"no export.{draw.__name__}")
        plot(drawn, f"draft.{draw.__name__}")
        return
    layout = (layout or {}) | {"meta": drawn.layout.meta | {"live": drag_frames.shown_by(follows or [])}}
    drawn_figure(
        drawn,
        recipe,
        run.result.sentence() if caption is None else caption,
        name or draw.__name__,
        share=share,
        **layout,
    )


def _heading(caption: str, name: str) -> Any:
    """Writes a figure's caption, and gives the place beside it."""
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    with row.container(width="stretch", key=f"caption.{name}"):
        text.say(caption)
    return row.container(width="content")


def drawn_figure(drawn: go.Figure, recipe: Recipe | None, caption: str, name: str, **layout: Any) -> None:
    with _heading(caption, name):
        export_menu(drawn, recipe, name)
    plot(drawn, f"figure.{name}", **layout)


def table(item: Result | list[Row], name: str, **options: Any) -> None:
    """Numbers at a readable precision, and no empty columns; the files have everything."""
    rows = item.rows() if isinstance(item, Result) else item
    empty = [column for column in (rows[0] if rows else ()) if all(row.get(column) is None for row in rows)]
    columns = _formats(rows) | dict.fromkeys(empty)  # None hides a column
    st.dataframe(rows, hide_index=True, placeholder="", key=f"table.{name}", column_config=columns, **options)
    with st.container(horizontal=True, horizontal_alignment="right"):
        for kind, label in ("csv", "CSV"), ("tex", "LaTeX"):
            st.download_button(
                label,
                partial(render, item, kind),
                f"{name}.{kind}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
                key=f"{kind}.{name}",
            )


def side_by_side(*shares: int) -> list[Any]:
    """Columns, or places one below the other in a narrow window."""
    return list(st.columns(shares, gap="medium")) if browser.is_wide() else [st.container() for _ in shares]


def height_for(rows: int, most: int) -> int:
    return min(most, 36 * rows + 38)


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
