from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from tsviz import Dataset, figures, studies
from tsviz.data.distortions import DISTORTIONS
from tsviz.studies.estimates import seconds_to_classify
from tsviz.studies.noise import KINDS, Curves
from tsviz.ui import drafts, outputs, pickers, sidebar, state, study_runner
from tsviz.ui.page_shell import page
from tsviz.ui.study_controls import option

CHOICES = KINDS | {"all": "All, in one grid"}
CASES = 12  # about as many as any distortion has levels


def seconds_to_damage(data: Dataset, given: Mapping[str, Any]) -> float:
    return seconds_to_classify(data, given["methods"]) * CASES * given["repeats"]


def show_curves(choices: sidebar.Choices, run: study_runner.Run[Curves]) -> None:
    kind, usual = run.result.example
    levels = [level for _, level in run.result.cases]
    level = state.read("example", usual, {str(each): each for each in levels}.__getitem__)
    curves, example = outputs.side_by_side(3, 2)
    with curves:
        outputs.figure(run, figures.noise_curves, level=level)
    if run.provisional:
        return
    with example:
        caption = "What the damage looks like, at the level that is marked on the curves."
        outputs.figure(run, figures.damaged_series, caption, level=level, channel=choices.channel)
        title = f"Level of the example: {DISTORTIONS[kind].axis}"
        state.control(st.select_slider, title, "example", level, options=levels, format_func="{:g}".format)


with page("Noise", "How each measure's 1-NN accuracy holds up as the data is damaged.", noise=False) as choices:
    data = choices.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = state.select("Distortion", "distortion", list(CHOICES), format_func=CHOICES.get, width=180)
        extra = {"severity": option(studies.stress, "severity")} if kind == "all" else {"kind": kind}
        repeats = option(studies.noise, "repeats", 30)
        methods = [*choices.measures, *pickers.classifiers("noised")]
        test_only = option(studies.noise, "test_only")
    study = studies.stress if kind == "all" else studies.noise
    picture = partial(outputs.figure, draw=figures.survival) if kind == "all" else partial(show_curves, choices)
    given = {"methods": methods, "repeats": repeats, "seed": choices.seed, "test_only": test_only, **extra}
    run = drafts.refined(drafts.Work(study, data, given, seconds_to_damage), picture)
    picture(run)
    outputs.table(run.result, "distortion", height=250)
