"""Controls that several pages use."""

import random

import numpy as np
import streamlit as st

from tsviz.classifiers import Classifier, as_classifier, offered
from tsviz.data import Dataset
from tsviz.measures import Measure, label
from tsviz.studies.pairs import default_pair, nearest_other
from tsviz.ui import runs, state, text
from tsviz.ui.sidebar import Choices

_MOST_LISTED = 500


def series(data: Dataset, name: str, default: int) -> int:
    """By index, or by class."""
    index = state.number(f"Series {name}", name, default, 0, len(data) - 1, width=125)
    if 1 < len(data.classes) <= _MOST_LISTED:
        key = f"class.{name}"

        def go_to_class() -> None:
            members = np.flatnonzero(data.labels == st.session_state[key])
            other = state.view().get("y" if name == "x" else "x", "0")
            state.put(**{name: next((member for member in members if str(member) != other), members[:1].sum())})

        st.session_state[key] = data.classes[data.codes[index]]
        st.selectbox(f"Class of {name}", data.classes, key=key, on_change=go_to_class, width=125)
    return int(index)


def _draw_pair(count: int) -> None:
    drawn = random.sample(range(count), min(2, count))
    state.put(x=drawn[0], y=drawn[-1])


def pair(choices: Choices, measure: Measure | None = None) -> tuple[int, int]:
    data, measure = choices.data, measure or choices.measures[-1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x, y = (series(data, name, default) for name, default in zip("xy", default_pair(data), strict=True))
        st.button("Random pair", on_click=_draw_pair, args=(len(data),))
        nearest = st.button(
            "Nearest to x", help=text.literal(f"Make y the nearest neighbour of x under {label(measure)}")
        )
    if nearest:
        with runs.progress_bar("Searching") as progress:
            state.put(y=nearest_other(data, x, measure, progress=progress))
        st.rerun()
    return x, y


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
