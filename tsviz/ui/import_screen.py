"""How the visitor's own files are read: the question if there is one, the table beside its series, and the notes."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from tsviz.data import Dataset
from tsviz.data.questions import Answer, Question
from tsviz.errors import InputError
from tsviz.figures.overview import class_name
from tsviz.figures.series_drawing import TIME, draw_many
from tsviz.figures.sheet import Sheet
from tsviz.figures.theme import Style, class_style, shortened
from tsviz.figures.time_axes import speak_in_time
from tsviz.studies.overview import Overview
from tsviz.ui import browser, outputs, reading_controls, shelves, text
from tsviz.ui.shelves import OwnData
from tsviz.wording import counted

_SERIES_DRAWN = 8
_ANSWERS_A_ROW = 3


def _sketch(data: Dataset, height: int, most_channels: int, legend: bool) -> go.Figure:
    """A few series from all over the file, in a colour for each class, or else for each series."""
    channels = data.channels[:most_channels]
    sheet = Sheet("The series as read", (height // len(channels),))
    drawn = np.unique(np.linspace(0, len(data) - 1, _SERIES_DRAWN).astype(int))
    colours = data.codes[drawn] if data.classes else np.arange(len(drawn))
    shortest = data.collection.lengths.min()
    longest = data.collection.lengths.max()
    points = counted(int(longest), "point") if shortest == longest else f"{shortest:,} to {longest:,} points"
    title = f"{len(drawn)} of {len(data):,} series, {points}"
    for channel, name in enumerate(channels):
        axis = "Value" if name == "value" else shortened(name, 14)
        panel = sheet.panel("" if channel else title, TIME if channel == len(channels) - 1 else "", axis)
        for colour in np.unique(colours):
            series = [data.collection[index][channel] for index in drawn[colours == colour]]
            style = Style(class_style(colour).colour)
            draw_many(panel, series, class_name(data, colour), style, 1.3, legend=legend)
    return speak_in_time(sheet, Overview(data, 0)).figure()


def _answer_sketch(own: OwnData, answer: Answer) -> go.Figure | InputError:
    """Only the figure is kept, not each answer's dataset."""
    recent = shelves.recent("answers", 12)
    options = own.options | answer.options
    if (key := (tuple(own.files), repr(options))) not in recent:
        outcome = own.read_with(options)
        recent[key] = (
            _sketch(outcome, height=120, most_channels=1, legend=False) if isinstance(outcome, Dataset) else outcome
        )
    return recent[key]


def _answer(own: OwnData, answer: Answer, place: int, share: float) -> None:
    st.button(
        text.literal(answer.meaning[:1].upper() + answer.meaning[1:]),
        key=f"answer.{place}",
        on_click=reading_controls.change,
        args=(answer.options,),
        width="stretch",
        wrap=True,
    )
    sketch = _answer_sketch(own, answer)
    if isinstance(sketch, Question):
        text.note(f"One more question follows. {sketch.problem}")
    elif isinstance(sketch, InputError):
        text.note(sketch)
    else:
        outputs.plot(sketch, f"sketch.{place}", share=share)


def _ask(own: OwnData, question: Question) -> None:
    st.info(text.literal(question.problem))
    across = min(_ANSWERS_A_ROW, max(2, len(question.answers)))
    for place, answer in enumerate(question.answers):
        if place % across == 0:
            cells = outputs.side_by_side(*[1] * across)
        with cells[place % across], st.container(border=True, key=f"answer-card-{place}"):
            _answer(own, answer, place, 1 / across if browser.is_wide() else 0.9)


def draw(own: OwnData) -> Dataset | None:
    """Gives the data, if it could be read."""
    outcome = own.outcome()
    data = outcome if isinstance(outcome, Dataset) else None
    if isinstance(outcome, Question):
        _ask(own, outcome)
    elif isinstance(outcome, InputError):
        text.refuse(outcome)
    if outcome.preview and data:
        table, plot = outputs.side_by_side(3, 2)
        with table:
            reading_controls.roles(outcome.preview, 0.6 if browser.is_wide() else 1)
        sketch = _sketch(data, height=210, most_channels=3, legend=bool(data.classes))
        outputs.plot(sketch, "as-read", plot, share=0.4 if browser.is_wide() else 1)
    elif outcome.preview:
        reading_controls.roles(outcome.preview, 1)
    if data:
        report(data)
    reading_controls.options(own, outcome)
    return data


def report(data: Dataset) -> None:
    """How the data was read, and all that was left out or filled."""
    facts = [f"{name}: {value}" for name, value in data.facts.items()]
    if len(data.channels) > 1:
        facts.append(f"channels: {', '.join(data.channels[:20])}")
    text.note(" · ".join(facts))
    if data.notes:
        st.info("  \n".join(map(text.literal, data.notes)))
