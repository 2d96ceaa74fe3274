from functools import partial

import streamlit as st

from tsviz import InputError, figures, studies
from tsviz.classifiers.grids import Grid, varied
from tsviz.data import archive
from tsviz.studies.estimates import seconds_to_tune
from tsviz.studies.tune import Tuning
from tsviz.ui import drafts, outputs, sidebar, sources, state, study_runner
from tsviz.ui.page_shell import page
from tsviz.ui.study_controls import option


def show_tuning(choices: sidebar.Choices, slot: str, as_grid: bool, run: study_runner.Run[Tuning]) -> None:
    st.button(
        "Move the sliders to the best setting",
        on_click=sidebar.move_sliders,
        args=(slot, run.result.best),
        type="primary",
        disabled=bool(run.provisional) or run.result.best == choices.slots[slot],
    )
    outputs.figure(run, figures.tuning_grid if as_grid else figures.tuning_curves)


with page("Tune", "Accuracy against a measure's settings, judged on the training split alone.") as choices:
    slots = [slot for slot, measure in choices.slots.items() if measure.parameters()][::-1]
    if not slots:
        raise InputError("None of the chosen measures has a parameter. Add one in the sidebar, such as MPDTW.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slot = state.select("Measure", "tuned", slots, format_func=sidebar.slot_name, width=150)
        typed = choices.typed[slot]
        grids = {"all": ("All, on their grid", None)} | {
            f"{name}-rule": (f"The {name}'s rule", name) for name in typed.named_grids
        }
        names = [name for name, each in typed.parameters().items() if not each.minor]
        first = state.select(
            "Vary", "vary", [*grids, *names], format_func=lambda each: grids.get(each, [each])[0], width=170
        )
        rest = ["none", *(name for name in names if name != first)]
        against = "none" if first in grids else state.select("Against", "against", rest, width=130)
        others = state.several(
            "More datasets",
            "also",
            [name for name in archive.on_disk() if name != choices.data.name],
            [],
            placeholder="None",
            width=280,
        )
        test = option(studies.tune, "test")
    datasets = [choices.data, *(sources.named(name).replay(choices.shared_steps) for name in others)]
    grid: Grid = grids[first][1] if first in grids else [first] if against == "none" else [first, against]
    # A grid varies its parameters wherever their sliders stand, and a sweep also tries the slider's value.
    measure = typed.releasing(varied(type(typed)(), grid)) if first in grids else typed
    given = {"measure": measure, "grid": grid, "test": test}
    work = drafts.Work(studies.tune, datasets, given, lambda data, given: seconds_to_tune(data, **given))
    picture = partial(show_tuning, choices, slot, against != "none")
    picture(run := drafts.refined(work, picture))
    outputs.table(run.result, "tuning", height=250)
