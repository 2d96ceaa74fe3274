from typing import Any

import streamlit as st

from tsviz import MPDTW, Dataset, ShapeDTW, SIMscl, figures, studies
from tsviz.studies.pairs import default_point
from tsviz.ui import pickers, runs, show, state, text
from tsviz.ui.frame import page


def point_of(data: Dataset, given: dict[str, Any]) -> int:
    length = int(data.collection.lengths[given["pair"][0]])
    return state.slider("Point of x", "point", default_point(length), 0, length - 1)


def patterns(data: Dataset, given: dict[str, Any]) -> None:
    run = runs.of_pairs(studies.patterns, data, point=point_of(data, given), **given)
    if warning := run.result.warning():
        text.warn(warning)
        if "normalise" not in state.view():
            st.button("Z-normalise the data", on_click=state.put, kwargs={"normalise": True}, type="primary")
    show.figure(run, figures.word)
    letters = "Letters a to c say that the trend lies below the point, e to g above it; a and g are steeper than ε."
    show.figure(run, figures.symbols, letters)
    costs = "DTW sees the value alone; MPDTW adds the difference between the two points' words, weighted by α."
    show.figure(run, figures.cost_shares, costs)


def descriptor(data: Dataset, given: dict[str, Any]) -> None:
    show.figure(runs.of_pairs(studies.descriptor, data, point=point_of(data, given), **given), figures.descriptors)


def scales(data: Dataset, given: dict[str, Any]) -> None:
    run = runs.of_pairs(studies.scales, data, **given)
    text.note("SIMscl is reconstructed from its paper's text. S is the weighted share of scales whose codes match.")
    show.figure(run, figures.haar)
    show.figure(run, figures.envelope, "The local part: how far x leaves the envelope of y.")


VIEWS = {"MPDTW": (MPDTW, patterns), "shapeDTW": (ShapeDTW, descriptor), "SIMscl": (SIMscl, scales)}

with page(__file__, "Anatomy", "What a measure sees in a series, step by step.", list(VIEWS)) as choices:
    kind, explain = VIEWS[choices.view]
    measure = choices.first(kind)
    explain(choices.data, {"measure": measure, "pair": pickers.pair(choices, measure), "channel": choices.channel})
