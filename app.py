"""Align: the first screen."""

import streamlit as st

from tsviz import figures, studies
from tsviz.errors import InputError
from tsviz.ui import pickers, runs, show, sidebar, state
from tsviz.ui.frame import page
from tsviz.ui.study_controls import option


def side_by_side(choices: sidebar.Choices) -> None:
    data, measures, pair = choices.data, choices.measures, pickers.pair(choices)
    run = runs.of_pairs(studies.compare, data, measures=measures, pair=pair, channel=choices.channel)
    show.figure(run, figures.alignments)
    show.figure(run, figures.paths, "All paths in one chart. A flat or upright stretch matches one point with many.")


def scrub(choices: sidebar.Choices) -> None:
    slots = [slot for slot, measure in choices.slots.items() if measure.elastic][::-1]
    if not slots:
        raise InputError("Scrubbing needs a measure that finds a path. Add one in the sidebar, such as MPDTW.")
    data, pair, channel = choices.data, pickers.pair(choices), choices.channel
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = choices.slots[state.select("Measure", "scrubbed", slots, format_func=sidebar.slot_name, width=160)]
        shown = [name for name, each in measure.parameters().items() if not each.minor]
        parameter = state.segments("Drag", "drag", shown, "alpha" if "alpha" in shown else None)
    run = runs.of_pairs(studies.scrub, data, 40, measure=measure, parameter=parameter, pair=pair, channel=channel)
    show.figure(run, figures.scrubber, f"Drag the slider under the figure. {run.result.sentence()}")


def known_truth(choices: sidebar.Choices) -> None:
    data = choices.clean
    shared = {"measures": choices.scaled, "snr": choices.snr, "seed": choices.seed, "channel": choices.channel}
    with st.container(horizontal=True, gap="medium"):
        series = pickers.series(data, "x", 0)
        strength = option(studies.known_truth, "strength")
        shared["rescale"] = option(studies.known_truth, "rescale")
    show.figure(runs.of_pairs(studies.known_truth, data, 1, series=series, strength=strength, **shared), figures.truth)
    show.figure(runs.of_pairs(studies.truth_errors, data, 240, **shared), figures.truth_curves)


VIEWS = {"Side by side": side_by_side, "Scrub": scrub, "Known truth": known_truth}

with page(
    __file__, "Align", "Which points of one series each measure matches with which points of another.", list(VIEWS)
) as chosen:
    VIEWS[chosen.view](chosen)
