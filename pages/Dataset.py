import streamlit as st

from tsviz import figures, studies
from tsviz.figures.overview import CLASSES_A_FIGURE
from tsviz.figures.recording import clock_of
from tsviz.studies.estimates import seconds_to_average
from tsviz.studies.overview import Overview
from tsviz.studies.typical import SHAPE_MEASURE
from tsviz.ui import import_screen, outputs, pickers, pointing, sidebar, sources, state, study_runner, text, uploads
from tsviz.ui.page_shell import page

UNASKED_SECONDS = 3
FEW_RECORDINGS = 12
LONG = 300


def recording(run: study_runner.Run[Overview]) -> None:
    data = run.result.data
    series, times = (data.pieces.recordings, data.pieces.times) if data.pieces else (data.collection, data.times)
    with st.container(horizontal=True):
        if "cut" in state.view():
            st.button("Undo the cut", on_click=state.forget, args=(("cut", "step").__contains__,))
        elif not data.pieces:
            pickers.cut_button(data)
        if data.times and not data.times.is_even(data.collection):
            st.button("Use an even grid", on_click=state.put, kwargs={"even": True})
        zoom = pickers.zoom(int(series.lengths[0]))
    for note in data.notes if data.pieces or data.bridged else ():
        text.note(note)
    caption = "Drag along it to zoom. Other ways to cut it are in the sidebar, under More preparation."
    outputs.figure(run, figures.recording, caption, layout=pointing.OWN_POINTER, zoom=zoom)
    pointing.drag_span("recording", clock_of(series, times, 0), lambda span: state.put(zoom=span))


def overview(choices: sidebar.Choices) -> None:
    data = choices.data
    run = study_runner.study(studies.overview, data, channel=choices.channel)
    text.say(run.result.sentence())
    if data.preparation:
        text.note(f"Prepared by {', '.join(data.preparation)}")
    are_recordings = len(data) <= FEW_RECORDINGS and data.collection.lengths.max() >= LONG
    if data.pieces or are_recordings:
        recording(run)
    if data.classes:
        by_class(choices, run)
    elif len(data) > 1 or not are_recordings:
        outputs.figure(run, figures.series_by_class, "Some of the series.")


def by_class(choices: sidebar.Choices, run: study_runner.Run[Overview]) -> None:
    data = choices.data
    first = pickers.first_of_page(
        "Classes", "first-class", len(data.classes), CLASSES_A_FIGURE, lambda k: f"From {data.classes[k]}"
    )
    outputs.figure(run, figures.series_by_class, "Some series of each class.", first=first)
    outputs.figure(run, figures.balance, "The number of series in each class and split.")
    if len(data) > len(data.classes):
        seconds = seconds_to_average(data, SHAPE_MEASURE, len(data.classes))
        if seconds < UNASKED_SECONDS or state.toggle("Show each class's typical shape, which takes a while", "shapes"):
            shapes = study_runner.study(studies.typical, data, seconds=seconds, shorten=True)
            outputs.figure(shapes, figures.class_shapes, first=first, channel=choices.channel)


with page("Dataset", "What the data holds and how it was read; or bring your own.", compares_series=False) as chosen:
    uploads.uploader()
    own = sources.own(sources.chosen_name())
    if own is None:
        import_screen.report(chosen.data)
    if own is None or import_screen.draw(own):
        overview(chosen)
