import streamlit as st

from tsviz import MPDTW, ShapeDTW, SIMscl, figures, studies
from tsviz.studies.methods import seconds_for_pairs
from tsviz.ui import pickers, runs, show, state, text
from tsviz.ui.frame import page

KINDS = {kind.name: kind for kind in (MPDTW, ShapeDTW, SIMscl)}

with page(__file__, "Anatomy", "What a measure sees in a series, step by step.", list(KINDS)) as choices:
    kind = KINDS[choices.view]
    data, measure = choices.data, choices.first(kind)
    pair = pickers.pair(choices, measure)
    shared = {
        "measure": measure,
        "pair": pair,
        "channel": choices.channel,
        "seconds": seconds_for_pairs(data, [measure], 12),
        "shorten": True,
    }
    length = int(data.collection.lengths[pair[0]])
    if kind is SIMscl:
        scales = runs.study(studies.scales, data, **shared)
        text.note(
            "SIMscl is a reconstruction, as its paper's equations are lost. S is the weighted share of scales whose codes match."
        )
        show.figure(scales, figures.haar)
        show.figure(scales, figures.envelope, "The local part: how far x leaves the envelope of y.")
    else:
        point = state.slider("Point of x", "point", length * 2 // 5, 0, length - 1)
    if kind is ShapeDTW:
        show.figure(runs.study(studies.descriptor, data, point=point, **shared), figures.descriptors)
    if kind is MPDTW:
        patterns = runs.study(studies.patterns, data, point=point, **shared)
        if warning := patterns.result.warning():
            text.warn(warning)
            if "normalise" not in state.view():
                st.button("Z-normalise the data", on_click=state.put, kwargs={"normalise": True}, type="primary")
        show.figure(patterns, figures.word)
        show.figure(
            patterns,
            figures.symbols,
            "Letters a to c say that the trend lies below the point, e to g above it; a and g are steeper than ε.",
        )
        show.figure(
            patterns,
            figures.cost_shares,
            "DTW sees the value alone; MPDTW adds the difference between the two points' words, weighted by α.",
        )
