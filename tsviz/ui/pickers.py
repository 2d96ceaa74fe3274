"""Controls that several pages use."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from tsviz.classifiers import Classifier, as_classifier, offered
from tsviz.data import Dataset
from tsviz.data.cutting import proposed_cut
from tsviz.data.limits import LIMITS
from tsviz.measures import Measure, label
from tsviz.studies.chosen_pair import default_pair, nearest_other
from tsviz.ui import state, study_runner, text
from tsviz.ui.sidebar import Choices, slot_name

_MOST_LISTED = 500
_MOST_NAMED = 30  # such as the sensors of a room, which are known by their names


def _series_widget(data: Dataset) -> tuple[Callable[..., Any], dict[str, Any]]:
    numbers = data.numbers
    if data.names is not None and len(data) <= _MOST_NAMED:
        titles = {number: f"{number}: {title}" for number, title in zip(numbers.tolist(), data.names, strict=True)}
        return st.selectbox, {"options": list(titles), "format_func": titles.get, "width": 190}
    if data.kept is not None and len(data) <= _MOST_LISTED:  # a sample's numbers have gaps
        return st.selectbox, {"options": numbers.tolist(), "width": 125}
    return st.number_input, {"min_value": 0, "max_value": int(numbers[-1]), "step": 1, "width": 125}


def series(data: Dataset, name: str, default: int, other: str = "") -> int:
    """By its own number or name, or by class. A change of class never lands on the `other` series of a pair."""
    numbers = data.numbers
    asked = state.read_number(name, int(numbers[default]), 0, LIMITS["series"])
    index = default if asked > numbers[-1] and data.kept is None else data.place_of(asked)
    widget, options = _series_widget(data)
    state.control(widget, f"Series {name}", name, int(numbers[index]), **options)
    st.session_state[f"series {name}"] = index

    def go_to_class(label: str) -> None:
        members = np.flatnonzero(data.labels == label)
        free = members[members != st.session_state.get(f"series {other}", -1)]
        state.put(**{name: numbers[free[0] if len(free) else members[0]]})

    if 1 < len(data.classes) <= _MOST_LISTED:
        shown = data.classes[data.codes[index]]
        state.widget_for(
            st.selectbox, f"Class of {name}", f"class of {name}", shown, go_to_class, options=data.classes, width=125
        )
    return index


def _draw_pair(data: Dataset) -> None:
    drawn = data.numbers[random.sample(range(len(data)), min(2, len(data)))]
    state.put(x=drawn[0], y=drawn[-1])


def pair(choices: Choices, measure: Measure | None = None) -> tuple[int, int]:
    data = choices.data
    measure = measure or choices.measures[-1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first, second = default_pair(data)
        x = series(data, "x", first, "y")
        y = series(data, "y", second, "x")
        st.button("Random pair", on_click=_draw_pair, args=(data,))
        nearest = st.button(
            "Nearest to x", help=text.literal(f"Make y the nearest neighbour of x under {label(measure)}")
        )
    if nearest:
        with study_runner.progress_bar("Searching") as progress:
            state.put(y=data.numbers[nearest_other(data, x, measure, progress=progress)])
        st.rerun()
    return x, y


def measure(choices: Choices, name: str, default: Measure | None, default_title: str) -> Measure | None:
    """The page's own default, or one of the sidebar's measures."""
    titles = {"default": default_title} | {slot: slot_name(slot) for slot in choices.slots}
    return choices.slots.get(state.select("Measure", name, list(titles), format_func=titles.get, width=200), default)


def first_of_page(title: str, name: str, count: int, per_page: int, describe: Callable[[int], str]) -> int:
    """Where a figure starts, if not everything fits in it."""
    starts = range(0, min(count, _MOST_LISTED * per_page), per_page)
    return state.select(title, name, starts, format_func=describe, width=200) if len(starts) > 1 else 0


def cut_button(recordings: Dataset) -> None:
    """Offers to cut by the period, if there is one."""
    if proposal := proposed_cut(recordings.collection, recordings.times):
        by, pieces = proposal
        st.button(f"Cut into {pieces}", type="primary", on_click=state.put, kwargs={"cut": by})
        if isinstance(by, int):  # without a calendar, the cycles may well differ in length
            st.button("Cut at the peaks", on_click=state.put, kwargs={"cut": "peaks"})


def zoom(most: int) -> tuple[int, int] | None:
    """The stretch of a recording that is in sight, with the way back to all of it."""
    if span := state.read_span("zoom", most):
        st.button("Show all", on_click=state.forget, args=("zoom".__eq__,))
    return span


def classifiers(name: str) -> list[Classifier]:
    specs = offered()
    chosen = state.several(
        "Also compare",
        name,
        specs,
        [],
        format_func=lambda spec: as_classifier(spec).name,
        placeholder="Classifiers",
        width=340,
    )
    return [as_classifier(spec) for spec in chosen]
