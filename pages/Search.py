import streamlit as st

from tsviz import InputError, figures, studies
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.data.archive import EXAMPLE_RECORDING
from tsviz.figures.recording import clock_of
from tsviz.measures.elastic import Elastic
from tsviz.studies.recurrences import Recurrences, default_stretch
from tsviz.ui import drafts, outputs, pickers, pointing, sidebar, sources, state, study_runner, text
from tsviz.ui.page_shell import page, script_of
from tsviz.ui.study_controls import option

DRAGS = {"Choose the query": "stretch", "Zoom": "zoom"}
WINDOWS_A_POINT = 16  # when level and scale are ignored


def use_as_dataset(result: Recurrences, name: str) -> None:
    sidebar.use_dataset(sources.keep_derived(result.as_dataset(name), "matches"))
    state.forget(("normalise", "noisy").__contains__)  # the new dataset has been through its preparation
    state.go_to(script_of("Dataset"))


def show_matches(choices: sidebar.Choices, run: study_runner.Run[Recurrences]) -> None:
    names = list(run.result.found)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = names[
            state.select("Matches of", "matched-by", range(len(names)), format_func=names.__getitem__, width=260)
        ]
        st.button("Use them as a dataset", on_click=use_as_dataset, args=(run.result, name))
    outputs.figure(
        run, figures.matches, "The query as x, above each of its best matches.", measure=name, channel=choices.channel
    )
    outputs.table(run.result, "matches", height=outputs.height_for(len(run.result.rows()), 250))


def search(choices: sidebar.Choices) -> None:
    data = choices.data
    measures = [each.replace(window=1) for each in choices.measures if isinstance(each, Elastic)]
    if not measures:
        raise InputError("A search needs a measure with a path, such as DTW. Choose one in the sidebar.")
    if measures != choices.measures:
        text.note("Matches may have any speed, so windows and measures without a path are left out here.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        series = pickers.series(data, "x", 0) if len(data) > 1 else 0
        length = int(data.collection.lengths[series])
        if len(data) > 1:
            st.button("All of it as the query", on_click=state.put, kwargs={"stretch": [0, length]})
        given = {name: option(studies.recurrences, name) for name in ("k", "ignore_level")}
        dragged = DRAGS[state.segments("Drag to", "drag", list(DRAGS))]
        zoom = pickers.zoom(length)
    stretch = state.read_span("stretch", length) or default_stretch(data.collection[series][0])
    cells = sum(each.work(stretch[1] - stretch[0], data.collection.values.size) for each in measures)
    seconds = cells * (WINDOWS_A_POINT if given["ignore_level"] else 1) / CELLS_A_SECOND
    given |= {"measures": measures, "series": series, "stretch": stretch}
    with drafts.data_meanwhile(data, choices.channel, "matches", seconds):
        run = study_runner.study(studies.recurrences, data, seconds=seconds, shorten=True, **given)
    holders = sorted({series, *(each.recording for found in run.result.found.values() for each in found.matches)})
    shown = (
        state.select("Drawn", "shown", holders, series, format_func=data.describe, width=260) if holders[1:] else series
    )
    outputs.figure(run, figures.places, shown=shown, layout=pointing.OWN_POINTER, zoom=zoom, channel=choices.channel)
    source = {"x": data.numbers[shown]} if dragged == "stretch" else {}
    clock = clock_of(data.collection, data.times, shown)
    pointing.drag_span("places", clock, lambda span: state.put(**source, **{dragged: span}))
    if run.result.rows():
        show_matches(choices, run)


PURPOSE = "Drag over a stretch of a recording, and see where it recurs at any speed."

with page("Search", PURPOSE, example=EXAMPLE_RECORDING, compares_series=False) as chosen:
    search(chosen)
