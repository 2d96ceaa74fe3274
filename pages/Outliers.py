from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from tsviz import Dataset, figures, studies
from tsviz.figures.outliers import ODD_A_FIGURE
from tsviz.measures import label
from tsviz.studies.estimates import seconds_for_pairs
from tsviz.studies.outliers import DEFAULT_MEASURE
from tsviz.studies.registry import defaults_of
from tsviz.ui import drafts, outputs, pickers
from tsviz.ui.page_shell import open_in_align, page
from tsviz.ui.study_controls import option


def seconds_to_rank(data: Dataset, given: Mapping[str, Any]) -> float:
    references = min(len(data), defaults_of(studies.outliers)["sample"])
    return seconds_for_pairs(data, [given["measure"]], len(data) * references / 2)


with page("Outliers", "The odd ones: series that are unlike their neighbours, or may have the wrong class.") as choices:
    data = choices.data
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        measure = pickers.measure(choices, "odd-by", DEFAULT_MEASURE, label(DEFAULT_MEASURE))
        against = option(studies.outliers, "against") if len(data.classes) > 1 else "all"
        neighbours = option(studies.outliers, "neighbours")
    given = {"measure": measure, "against": against, "neighbours": neighbours, "seed": choices.seed}
    run = drafts.refined(
        drafts.Work(studies.outliers, data, given, seconds_to_rank), partial(outputs.figure, draw=figures.oddness)
    )
    scores = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = pickers.first_of_page("Ranks", "odd", len(data), ODD_A_FIGURE, lambda rank: f"From {rank + 1}")
        pair = run.result.beside_ordinary(int(run.result.ranking[first]))[0].indices
        st.button("Open the first pair in Align", on_click=open_in_align, args=(choices, pair, measure))
    with scores:
        outputs.figure(run, figures.oddness, first=first)
    if data.pieces:
        outputs.figure(run, figures.odd_in_time, "These six on the recording.", first=first, channel=choices.channel)
    caption = "Each odd series as x, above its nearest ordinary series as y."
    outputs.figure(run, figures.odd_ones, caption, first=first, channel=choices.channel)
    outputs.table(run.result, "outliers", height=outputs.height_for(len(data), 250))
