import streamlit as st

from tsviz import figures, studies
from tsviz.data.distortions import DISTORTIONS
from tsviz.studies.estimates import seconds_to_classify
from tsviz.studies.noise import KINDS
from tsviz.ui import pickers, runs, show, state
from tsviz.ui.frame import page
from tsviz.ui.study_controls import option

CHOICES = KINDS | {"all": "All, in one grid"}

with page(
    __file__, "Noise", "How each measure's 1-NN accuracy holds up as the data is damaged.", noise=False
) as choices:
    data = choices.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = state.select("Distortion", "distortion", list(CHOICES), format_func=CHOICES.get, width=180)
        extra = {"severity": option(studies.stress, "severity")} if kind == "all" else {"kind": kind}
        repeats = option(studies.noise, "repeats", 30)
        methods = [*choices.measures, *pickers.classifiers("noised")]
        test_only = option(studies.noise, "test_only")
    study, draw = (studies.stress, figures.survival) if kind == "all" else (studies.noise, figures.noise_curves)
    # The whole answer has one place, which is emptied first, so that none of the old one can be downloaded meanwhile.
    progress, answer = st.container(), st.empty()
    with progress:
        run = runs.study(
            study,
            data,
            methods=methods,
            repeats=repeats,
            seed=choices.seed,
            test_only=test_only,
            seconds=seconds_to_classify(data, methods) * 12 * repeats,
            on_update=show.live(answer, draw),
            **extra,
        )
    with answer.container():
        if kind == "all":
            show.figure(run, draw)
        else:
            curves, example = show.side_by_side(3, 2)
            with example:
                figure_place, levels = st.container(), [level for _, level in run.result.cases]
                level = state.read("example", run.result.example[1], {str(each): each for each in levels}.__getitem__)
                title = f"Level of the example: {DISTORTIONS[kind].axis}"
                state.control(st.select_slider, title, "example", level, options=levels, format_func="{:g}".format)
                with figure_place:
                    caption = "What the damage looks like, at the level that is marked on the curves."
                    show.figure(run, figures.damaged_series, caption, level=level, channel=choices.channel)
            with curves:
                show.figure(run, draw, level=level)
        show.table(run.result, "distortion", height=250)
