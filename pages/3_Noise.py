import streamlit as st

from tsviz import figures, studies
from tsviz.studies.estimates import seconds_to_classify
from tsviz.studies.noise import KINDS
from tsviz.ui import pickers, runs, show, state
from tsviz.ui.frame import page
from tsviz.ui.study_controls import option

CHOICES = KINDS | {"all": "All, in one grid"}

with page(__file__, "Noise", "How each measure's 1-NN accuracy holds up as the data is damaged.") as choices:
    data = choices.clean
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = state.select("Distortion", "distortion", list(CHOICES), format_func=CHOICES.get, width=180)
        extra = {"severity": option(studies.stress, "severity")} if kind == "all" else {"kind": kind}
        repeats = option(studies.noise, "repeats", 30)
        methods = [*choices.scaled, *pickers.classifiers("noised")]
        test_only = option(studies.noise, "test_only")
    study, draw = (studies.stress, figures.survival) if kind == "all" else (studies.noise, figures.noise_curves)
    so_far = st.empty()
    run = runs.study(
        study,
        data,
        methods=methods,
        repeats=repeats,
        seed=choices.seed,
        test_only=test_only,
        seconds=seconds_to_classify(data, methods) * 12 * repeats,
        on_update=show.live(so_far, draw),
        **extra,
    )
    so_far.empty()
    if kind == "all":
        show.figure(run, draw)
    else:
        curves, example = st.columns([3, 2], gap="medium")
        with curves:
            show.figure(run, draw)
        with example:
            show.figure(
                run,
                figures.damaged_series,
                "What the damage looks like.",
                level=choices.snr if kind == "noise" else None,
                channel=choices.channel,
            )
    show.table(run.result.rows(), "distortion", height=250)
