from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from tsviz import Dataset, figures, studies
from tsviz.figures.embed import MOST_DRAWN
from tsviz.studies.embed import DEFAULT_SAMPLE, LARGEST_SAMPLE, Embedding
from tsviz.studies.estimates import seconds_for_pairs
from tsviz.ui import drafts, outputs, pointing, selection, sidebar, state, study_runner
from tsviz.ui.page_shell import open_in_align, page
from tsviz.ui.study_controls import option
from tsviz.wording import listed

MOST_NAMED = 3
SECONDS_A_DOT = 0.003  # for laying out a map


def seconds_to_map(data: Dataset, given: Mapping[str, Any]) -> float:
    dots = min(len(data), given["sample"])
    measures = given["measures"]
    return seconds_for_pairs(data, measures, dots**2 / 2) + SECONDS_A_DOT * dots * len(measures)


def on_map(run: study_runner.Run[Embedding]) -> list[int]:
    return run.result.members[run.result.places_of(selection.selected(run.result.data))].tolist()


def show_maps(choices: sidebar.Choices, run: study_runner.Run[Embedding]) -> None:
    data = choices.data
    selected = on_map(run)
    outputs.figure(run, figures.maps, layout=pointing.OWN_POINTER, selected=selected)
    pointing.pick_dots(run.result, choices.channel, partial(selection.select, data))
    series = selected or [int(run.result.members[0])]
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(selected) == 2:
            st.button("Open these two in Align", type="primary", on_click=open_in_align, args=(choices, selected))
        if selected:
            st.button("Clear the selection", on_click=state.forget, args=("selected".__eq__,))
        st.caption("Click a dot, or drag around several. Hold Shift to add more; two can be opened in Align.")
    named = listed([data.describe(index) for index in series[:MOST_NAMED]])
    if len(series) > MOST_NAMED:
        named = f"{len(series):,} series" + (f", of which {MOST_DRAWN} are drawn" if len(series) > MOST_DRAWN else "")
    caption = f"{'Selected' if selected else 'Until you select one'}: {named}, with the true nearest neighbours."
    outputs.figure(run, figures.neighbours, caption, series=series, channel=choices.channel)
    if len(series) > MOST_NAMED:
        columns = {"series": data.numbers, "name": data.names, "class": data.labels}
        rows = [{name: each[index].item() for name, each in columns.items() if each is not None} for index in series]
        outputs.table(rows, "selection", height=outputs.height_for(len(rows), 180))


def show_matrices(choices: sidebar.Choices, run: study_runner.Run[Embedding]) -> None:
    caption = (
        "The distances behind the maps. Dark blocks on the diagonal are tight classes. Click a cell to align its pair."
    )
    outputs.figure(run, figures.matrices, caption, layout=pointing.OWN_POINTER, selected=on_map(run))
    order = run.result.members[run.result.by_class]
    pointing.click_cells(
        "matrices",
        len(run.result.maps),
        len(order),
        lambda row, column: open_in_align(choices, order[[row, column]].tolist()),
        [choices.data.describe(index) for index in order],
    )


with page("Embedding", "The whole dataset as each measure sees it: near series lie close together.") as choices:
    data, measures = choices.data, choices.measures
    with st.container(horizontal=True, gap="medium"):
        method = option(studies.embed, "method")
        perplexity = {"perplexity": option(studies.embed, "perplexity")} if method == "tsne" else {}
        most = min(len(data), LARGEST_SAMPLE)
        sample = (
            state.slider("Series on the map", "mapped", DEFAULT_SAMPLE, 100, most, width=220)
            if most > DEFAULT_SAMPLE
            else DEFAULT_SAMPLE
        )
    given = {"measures": measures, "method": method, "sample": sample, "seed": choices.seed, **perplexity}
    work = drafts.Work(studies.embed, data, given, seconds_to_map, most_series=sample)
    run = drafts.refined(work, partial(outputs.figure, draw=figures.maps))
    show_maps(choices, run)
    show_matrices(choices, run)
