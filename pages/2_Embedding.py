import streamlit as st

from tsviz import figures, studies
from tsviz.figures.embed import MOST_SELECTED
from tsviz.studies.embed import DEFAULT_SAMPLE, LARGEST_SAMPLE
from tsviz.studies.estimates import seconds_for_pairs
from tsviz.ui import runs, show, state
from tsviz.ui.frame import page
from tsviz.ui.study_controls import option

with page(
    __file__, "Embedding", "The whole dataset as each measure sees it: near series lie close together."
) as choices:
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
    seconds = seconds_for_pairs(data, measures, min(sample, most) ** 2 / 2)
    run = runs.study(
        studies.embed,
        data,
        measures=measures,
        method=method,
        sample=sample,
        seed=choices.seed,
        seconds=seconds,
        **perplexity,
    )
    selected = [
        index for index in dict.fromkeys(show.figure(run, figures.maps, selectable=True)) if index in run.result.members
    ]
    caption = (
        f"{min(len(selected), MOST_SELECTED)} of the {len(selected)} selected series"
        if selected
        else "Click a point above, or use the lasso in the map's toolbar. Until then: the first series"
    )
    series = selected[:MOST_SELECTED] or [int(run.result.members[0])]
    show.figure(
        run, figures.neighbours, f"{caption}, with the true nearest neighbours.", series=series, channel=choices.channel
    )
    show.figure(run, figures.matrices, "The distances behind the maps. Dark blocks on the diagonal are tight classes.")
