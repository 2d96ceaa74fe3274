import streamlit as st

from tsviz import InputError, figures, studies
from tsviz.data import archive
from tsviz.studies.methods import seconds_to_tune
from tsviz.studies.tune import sweep_grid
from tsviz.ui import runs, show, sidebar, sources, state
from tsviz.ui.frame import page

with page(__file__, "Tune", "Accuracy against a measure's settings, judged on the training split alone.") as choices:
    slots = [slot for slot, measure in choices.slots.items() if measure.parameters()][::-1]
    if not slots:
        raise InputError("None of the chosen measures has a parameter. Add one in the sidebar, such as MPDTW.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slot = state.select("Measure", "tuned", slots, format_func=sidebar.slot_name, width=150)
        measure = choices.slots[slot]
        named = {f"{name}-rule": f"The {name}'s rule" for name in measure.named_grids}
        varied = state.select(
            "Vary", "vary", [*measure.parameters(), *named], format_func=lambda each: named.get(each, each), width=170
        )
        rest = ["none", *(name for name in measure.parameters() if name != varied)]
        against = "none" if varied in named else state.select("Against", "against", rest, width=130)
        others = state.several(
            "More datasets",
            "also",
            [name for name in archive.on_disk() if name != choices.data.name],
            [],
            placeholder="None",
            width=280,
        )
        test = state.toggle("Show test accuracy", "show-test", help="For looking at only: it never chooses")
    datasets = [choices.data, *(sources.named(name).replay(choices.shared_steps) for name in others)]
    swept, steps = ([varied], 16) if against == "none" else ([varied, against], 6)
    grid = varied.removesuffix("-rule") if varied in named else sweep_grid(measure, swept, steps)
    seconds = seconds_to_tune(datasets, measure, grid, test)
    run = runs.study(studies.tune, datasets, measure=measure, grid=grid, test=test, seconds=seconds)
    best = run.result.best
    st.button(
        "Move the sliders to the best setting",
        on_click=sidebar.move_sliders,
        args=(slot, best),
        type="primary",
        disabled=best == measure,
    )
    show.figure(run, figures.tuning_curves if against == "none" else figures.tuning_grid)
    show.table(run.result.rows(), "tuning", height=250)
