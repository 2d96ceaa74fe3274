"""The Export menu beside a figure. It remembers its choices from one figure and page to the next."""

from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from tsviz.export import FIGURE_FORMATS, WIDTHS, render
from tsviz.figures.source import source_of
from tsviz.recipes import Recipe
from tsviz.ui import state
from tsviz.wording import counted

_MOST_CSV_ROWS = 5_000_000


def _matrix_entries(drawn: go.Figure) -> int:
    """Only distance matrices have tables that grow with the square of the data."""
    source = source_of(drawn)
    return len(source.result.maps) * len(source.result.members) ** 2 if source and source.figure == "matrices" else 0


def _remembered(widget: Any, label: str, figure: str, default: Any, **options: Any) -> Any:
    choices = st.session_state.setdefault("export choices", {})
    value = choices.get(label, default)
    state.widget_for(
        widget, label, f"export {label} of {figure}", value, partial(choices.__setitem__, label), **options
    )
    return value


def _width_in_words(columns: int) -> str:
    return f"{counted(columns, 'column')} ({WIDTHS[columns]} in)"


@st.fragment
def export_menu(drawn: go.Figure, recipe: Recipe | None, name: str) -> None:
    menu = st.popover("Export", key=f"export.{name}", on_change="rerun")
    if not menu.open:
        return
    with menu:
        segments = partial(_remembered, st.segmented_control, required=True)
        columns = 2
        dpi = 300
        kind = segments("Format", name, "pdf", options=FIGURE_FORMATS, format_func=str.upper)
        if kind != "csv":
            columns = segments("Width", name, columns, options=list(WIDTHS), format_func=_width_in_words)
        if kind == "png":
            dpi = _remembered(st.select_slider, "Dots an inch", name, dpi, options=(72, 150, 300, 600))
        too_large = kind == "csv" and _matrix_entries(drawn) > _MOST_CSV_ROWS
        if too_large:
            st.caption("This table is too large for a browser. Save it as CSV with the Python below, which streams it.")
        with st.container(horizontal=True):
            st.download_button(
                f"Download {kind.upper()}",
                partial(render, drawn, kind, columns, dpi),
                f"{name}.{kind}",
                on_click="ignore",
                type="primary",
                disabled=too_large,
                key=f"file.{name}",
            )
            if recipe is None:
                return
            st.download_button(
                "Download recipe",
                recipe.to_json,
                f"{name}.json",
                on_click="ignore",
                key=f"recipe.{name}",
                help="For tsviz run, or the Recipe page",
            )
        st.code(recipe.to_python(), wrap_lines=True, height=250, width=560)
