"""Align: the first screen."""

import streamlit as st

from tsviz import figures, studies
from tsviz.errors import InputError
from tsviz.studies.methods import seconds_for_pairs
from tsviz.ui import pickers, runs, show, sidebar, state
from tsviz.ui.frame import page


def side_by_side(choices: sidebar.Choices) -> None:
    data, measures = choices.data, choices.measures
    seconds = seconds_for_pairs(data, measures, 12)
    run = runs.study(
        studies.compare,
        data,
        measures=measures,
        pair=pickers.pair(choices),
        channel=choices.channel,
        seconds=seconds,
        shorten=True,
    )
    show.figure(run, figures.alignments)
    show.figure(run, figures.paths, "All paths in one chart. A flat or upright stretch matches one point with many.")


def scrub(choices: sidebar.Choices) -> None:
    slots = [slot for slot, measure in choices.slots.items() if measure.elastic][::-1]
    if not slots:
        raise InputError("Scrubbing needs a measure that finds a path. Add one in the sidebar, such as MPDTW.")
    pair = pickers.pair(choices)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = choices.slots[state.select("Measure", "scrubbed", slots, format_func=sidebar.slot_name, width=160)]
        parameter = state.segments("Drag", "drag", list(measure.parameters()))
    seconds = seconds_for_pairs(choices.data, [measure], 500)
    run = runs.study(
        studies.scrub,
        choices.data,
        measure=measure,
        parameter=parameter,
        pair=pair,
        channel=choices.channel,
        seconds=seconds,
        shorten=True,
    )
    show.figure(run, figures.scrubber, f"Drag the slider under the figure. {run.result.sentence()}")


def known_truth(choices: sidebar.Choices) -> None:
    data, measures = choices.clean, choices.measures
    with st.container(horizontal=True, gap="medium"):
        series = pickers.series(data, "x", 0)
        strength = state.slider("Warp of time", "warp", 0.4, 0.0, 1.0, 0.05, width=200)
        rescale = state.slider(
            "Change of amplitude",
            "rescale",
            0.3,
            0.0,
            1.0,
            0.05,
            width=200,
            help="For noise on the copy, use the sidebar",
        )
    shared = {
        "measures": measures,
        "rescale": rescale,
        "snr": choices.snr,
        "seed": choices.seed,
        "channel": choices.channel,
        "shorten": True,
    }
    show.figure(
        runs.study(
            studies.known_truth,
            data,
            series=series,
            strength=strength,
            seconds=seconds_for_pairs(data, measures, 12),
            **shared,
        ),
        figures.truth,
    )
    show.figure(
        runs.study(studies.truth_errors, data, seconds=seconds_for_pairs(data, measures, 3000), **shared),
        figures.truth_curves,
    )


VIEWS = {"Side by side": side_by_side, "Scrub": scrub, "Known truth": known_truth}

with page(
    __file__, "Align", "Which points of one series each measure matches with which points of another.", list(VIEWS)
) as chosen:
    VIEWS[chosen.view](chosen)
