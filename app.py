"""Align: the first screen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from tsviz import Dataset, figures, studies
from tsviz.ui import drafts, drag_frames, live_alignments, outputs, pickers, pointing, sidebar, state, study_runner
from tsviz.ui.page_shell import page
from tsviz.ui.study_controls import option


def pin(choices: sidebar.Choices, names: list[str], point: int, name: str) -> None:
    """Anatomy opens on the measure that was clicked, if it can explain that one."""
    slot = dict(zip(names, choices.slots, strict=True)).get(name, "")
    state.put(point=point)
    if slot.partition("-")[0] in ("mpdtw", "shapedtw"):
        state.put(anatomy=choices.slots[slot].name, explained=slot)


def seconds_to_compare(data: Dataset, given: Mapping[str, Any]) -> float:
    return study_runner.seconds_to_align(data, given["measures"])


def side_by_side(choices: sidebar.Choices) -> None:
    data = choices.data
    measures = choices.measures
    pair = pickers.pair(choices)
    given = {"measures": measures, "pair": pair, "channel": choices.channel}
    work = drafts.Work(studies.compare, data, given, seconds_to_compare, most_series=2)
    run = drafts.refined(
        work,
        partial(outputs.figure, draw=figures.alignments),
        lambda: drafts.data_alone(data.subset(np.unique(pair)), choices.channel, "alignments"),
    )
    length = len(run.result.pair.x)
    point = state.read_number("point", None, 0, length - 1)
    sliders = live_alignments.followed_sliders(choices, run.result, point)
    shared = {"follows": sliders, "point": point, "layout": {"hovermode": False}}
    outputs.figure(run, figures.alignments, **shared)
    with st.container(horizontal=True, vertical_alignment="center"):
        if point is None:
            st.caption("Point at a place in x to see where each measure sends it, and click to pin it.")
        else:
            anatomy = ("pages/Anatomy.py",)
            st.button(f"Open point {point} in Anatomy", type="primary", on_click=state.go_to, args=anatomy)
            st.button("Unpin", on_click=state.forget, args=("point".__eq__,))
    caption = "All paths in one chart. A flat or upright stretch matches one point with many."
    outputs.figure(run, figures.paths, caption, **shared)
    on_click = partial(pin, choices, list(run.result.measures))
    pointing.follow_matches(live_alignments.sheets(run.result, None), length, on_click)
    drag_frames.send(sliders)


def lag(choices: sidebar.Choices) -> None:
    data, measures = choices.data, choices.measures
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pair = pickers.pair(choices)
        given = {name: option(studies.lag, name) for name in ("free_ends", "greatest_lag")}
    given |= {"measures": measures, "pair": pair, "channel": choices.channel}
    seconds = study_runner.seconds_to_align(data, measures)
    with drafts.data_meanwhile(data.subset(np.unique(pair)), choices.channel, "lags", seconds):
        run = study_runner.study(studies.lag, data, seconds=seconds, shorten=True, **given)
    x, y = run.result.pair.x, run.result.pair.y
    if abs(x.mean() - y.mean()) > min(x.std(), y.std()) and "normalise" not in state.view():
        st.warning("The two lie at different levels, so their values cannot be matched as they are.")
        st.button("Z-normalise the data", on_click=state.put, kwargs={"normalise": True}, type="primary")
    outputs.figure(run, figures.lags)
    outputs.table(run.result, "lag")


def known_truth(choices: sidebar.Choices) -> None:
    data = choices.clean
    shared = {"measures": choices.scaled, "snr": choices.snr, "seed": choices.seed, "channel": choices.channel}
    with st.container(horizontal=True, gap="medium"):
        series = pickers.series(data, "x", 0)
        strength = option(studies.known_truth, "strength")
        shared["rescale"] = option(studies.known_truth, "rescale")
    outputs.figure(
        study_runner.of_pairs(studies.known_truth, data, 1, series=series, strength=strength, **shared), figures.truth
    )
    outputs.figure(study_runner.of_pairs(studies.truth_errors, data, 240, **shared), figures.truth_curves)


VIEWS = {"Side by side": side_by_side, "Lag": lag, "Known truth": known_truth}

with page(
    "Align", "Which points of one series each measure matches with which points of another.", list(VIEWS)
) as chosen:
    if chosen.view == "Known truth" or not chosen.is_lone_recording:
        VIEWS[chosen.view](chosen)
