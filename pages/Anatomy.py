from collections.abc import Callable
from typing import Any

import streamlit as st

from tsviz import MPDTW, Dataset, Measure, Quantiles, ShapeDTW, SIMscl, Slopes, Spectrum, Words, figures, studies
from tsviz.figures.source import sheet_of
from tsviz.studies.chosen_pair import default_point
from tsviz.ui import drag_frames, outputs, pickers, sidebar, state, study_runner, text
from tsviz.ui.page_shell import page
from tsviz.ui.sliders import slider

MOST_FRAMES = 1100  # a longer series follows the point on release


def at_a_point(
    study: Callable[..., Any], draw: Callable[..., Any], data: Dataset, given: dict[str, Any]
) -> tuple[study_runner.Run[Any], list[drag_frames.Live]]:
    """The study at the chosen point, and the slider that its figure follows."""
    length = int(data.collection.lengths[given["pair"][0]])
    point = state.read_number("point", None, 0, length - 1)
    point = default_point(length) if point is None else point
    moved = slider("Point of x", "point", point, range(length), (0, length - 1), str) if length > 1 else None
    run = study_runner.of_pairs(study, data, point=point, **given)

    def draw_at(stop: int) -> dict[str, Any]:
        result = run.result.at(stop)
        return {draw.__name__: (sheet_of(draw, result), result.sentence())}

    basis = data.provenance(), given
    return run, [drag_frames.Live(moved, basis, draw_at)] if moved and length <= MOST_FRAMES else []


def patterns(data: Dataset, given: dict[str, Any]) -> None:
    run, sliders = at_a_point(studies.patterns, figures.word, data, given)
    if warning := run.result.warning():
        text.warn(warning)
        if "normalise" not in state.view():
            st.button("Z-normalise the data", on_click=state.put, kwargs={"normalise": True}, type="primary")
    outputs.figure(run, figures.word, follows=sliders)
    letters = "Letters a to c say that the trend lies below the point, e to g above it; a and g are steeper than ε."
    outputs.figure(run, figures.symbols, letters)
    costs = "DTW sees the value alone; MPDTW adds the difference between the two points' words, weighted by α."
    outputs.figure(run, figures.cost_shares, costs)
    drag_frames.send(sliders)


def descriptor(data: Dataset, given: dict[str, Any]) -> None:
    run, sliders = at_a_point(studies.descriptor, figures.descriptors, data, given)
    outputs.figure(run, figures.descriptors, follows=sliders)
    drag_frames.send(sliders)


def scales(data: Dataset, given: dict[str, Any]) -> None:
    run = study_runner.of_pairs(studies.scales, data, **given)
    text.note("SIMscl is reconstructed from its paper's text. S is the weighted share of scales whose codes match.")
    outputs.figure(run, figures.haar)
    outputs.figure(
        run, figures.envelope, "The local part: the larger of the two series' excesses over the other's envelope."
    )


def summary(data: Dataset, given: dict[str, Any]) -> None:
    text.note(given["measure"].description())
    outputs.figure(study_runner.of_pairs(studies.summary, data, **given), figures.features)


def explained(choices: sidebar.Choices, kind: type[Measure]) -> Measure:
    """One of the sidebar's measures of this kind, at first the newest, whose sliders are open."""
    slots = [slot for slot, measure in choices.slots.items() if type(measure) is kind][::-1]
    if not slots:
        measure = kind().at(choices.scale)
        st.button(f"Add {kind.name} to the sidebar to change it", on_click=sidebar.include, args=(measure, choices))
        return measure
    if len(slots) == 1:
        return choices.slots[slots[0]]
    return choices.slots[state.select("Explain", "explained", slots, format_func=sidebar.slot_name, width=180)]


EXPLAINERS: dict[type[Measure], Callable[..., None]] = {MPDTW: patterns, ShapeDTW: descriptor, SIMscl: scales}
EXPLAINERS |= dict.fromkeys((Words, Slopes, Quantiles, Spectrum), summary)
VIEWS = {kind.name: (kind, explain) for kind, explain in EXPLAINERS.items()}

with page("Anatomy", "What a measure sees in a series, step by step.", list(VIEWS)) as chosen:
    kind, explain = VIEWS[chosen.view]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = explained(chosen, kind)
        pair = pickers.pair(chosen, measure)
    explain(chosen.data, {"measure": measure, "pair": pair, "channel": chosen.channel})
