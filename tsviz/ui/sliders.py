"""A slider with a field beside it for typing a value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.engine.cost_table import band_limits
from tsviz.errors import InputError
from tsviz.ui import state, text
from tsviz.wording import counted


@dataclass(frozen=True)
class Slider:
    """As it was drawn."""

    key: str  # by which a script finds it
    stops: Sequence[Any]
    written: Callable[[Any], str]
    value: Any

    @property
    def label(self) -> str:
        return self.written(self.value)

    @property
    def labels(self) -> list[str]:
        return list(map(self.written, self.stops))


def _written(value: float) -> str:
    return f"{value:.10g}"


def slider(
    title: str,
    name: str,
    value: Any,
    stops: Sequence[Any],
    limits: tuple[float, float],
    written: Callable[[Any], str] = _written,
    help: str | None = None,
) -> Slider:
    """Any value within `limits` can be typed, and then becomes a stop. A `range` of stops may be of any length."""
    key = "slider-" + "".join(each if each.isalnum() else "-" for each in name)
    whole = isinstance(value, int)
    with st.container(key=key):
        if isinstance(stops, range):
            state.control(
                st.slider, title, name, value, min_value=stops[0], max_value=stops[-1], format="%d", help=help
            )
        else:
            # The typed stop stays after the slider has left it, or the slider would be a new one and lose the keyboard.
            typed = st.session_state.setdefault("typed stops", {})
            if value not in stops:
                typed[name] = value, stops
            extra = [typed[name][0]] if name in typed and typed[name][1] == stops else []
            stops = sorted({written(stop): stop for stop in (*stops, *extra, value)}.values())
            state.control(st.select_slider, title, name, value, options=stops, format_func=written, help=help)
        low, high = (type(value)(limit) if abs(limit) < 1e15 else None for limit in limits)
        with st.container(width=78):
            field: dict[str, Any] = {"format": "%d" if whole else "%g", "label_visibility": "collapsed"}
            state.control(
                st.number_input, f"Type {title}", name, value, "typed", min_value=low, max_value=high, **field
            )
    return Slider(key, stops, written, value)


def window_slider(
    title: str, name: str, share: float, stops: Sequence[float], limits: tuple[float, float], data: Dataset, help: str
) -> Slider:
    """For a share of the series' length. It says how long that is, and a field takes points or a duration instead."""
    longest = int(data.collection.lengths.max())
    clock = data.times if data.times and data.times.kind != "number" else None
    step = clock.step(data.collection) if clock else 1

    def with_length(share: float) -> str:
        points = band_limits(longest, longest, share)[1]
        return f"{_written(share)} ({clock.spoken(points * step) if clock else counted(points, 'point')})"

    def use_length(typed: str) -> None:
        try:
            state.put(**{name: data.window(typed)})
        except InputError as error:
            st.toast(text.literal(error))

    drawn = slider(title, name, share, stops, limits, with_length, help)
    hint = "Or type points, or 2h, 1D…" if clock else "Or type a number of points"
    field = {"placeholder": hint, "label_visibility": "collapsed"}
    state.widget_for(st.text_input, f"Length of the {title}", f"{name} length", "", use_length, **field)
    return drawn
