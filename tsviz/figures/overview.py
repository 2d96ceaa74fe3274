"""Figures of the data itself."""

import numpy as np

from tsviz.data import Dataset
from tsviz.figures.series_drawing import TIME, draw_many
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import INK, Style, class_style, shortened, translucent
from tsviz.studies.overview import Overview

MOST_CLASSES = 60
_TEST_COLOUR = "#56B4E9"
CLASSES_A_FIGURE = 12
_SERIES_A_CLASS = 12


def class_name(data: Dataset, place: int) -> str:
    return f"Class {shortened(data.classes[place])}" if data.classes else "All series"


def value_axis(data: Dataset, channel: int) -> str:
    return "Value" if data.channels[channel] == "value" else shortened(data.channels[channel])


@drawing
def balance(result: Overview) -> Sheet:
    """How many series each class has in each split.

    Parameters
    ----------
    result : Overview
        From `studies.overview`.

    Examples
    --------
    >>> result = tsviz.studies.overview("GunPoint")
    >>> figure = tsviz.figures.balance(result)
    """
    sheet = Sheet("Class balance", (190,))
    rows = result.rows()[:MOST_CLASSES]
    panel = sheet.panel(
        "", "Class" + (f" (the first {MOST_CLASSES})" if len(result.data.classes) > MOST_CLASSES else ""), "Series"
    )
    for shift, side, colour in (-0.18, "train", INK), (0.18, "test", _TEST_COLOUR):
        panel.bars(np.arange(len(rows)) + shift, [row[side] for row in rows], side, colour, 0.34, legend=True)
    panel.ticks("x", range(len(rows)), [shortened(row["class"], 16) for row in rows])
    panel.limits(
        x=((len(rows) - 1) / 2 - max(3, len(rows) / 2 + 0.1), (len(rows) - 1) / 2 + max(3, len(rows) / 2 + 0.1))
    )
    panel.grid_lines()
    return sheet


@drawing
def series_by_class(result: Overview, first: int = 0) -> Sheet:
    """Some series of each class, for twelve classes from the `first`.

    Parameters
    ----------
    result : Overview
        From `studies.overview`.
    first : int
        The first of those shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.overview("GunPoint")
    >>> figure = tsviz.figures.series_by_class(result)
    """
    data = result.data
    sheet = Sheet("Series by class", (150,), 3)
    count = max(1, len(data.classes))
    for place in range(count)[min(first, count - 1) :][:CLASSES_A_FIGURE]:
        members = np.flatnonzero(data.codes == place)
        colour = class_style(place).colour
        series = [data.collection[index][result.channel] for index in members[:_SERIES_A_CLASS]]
        panel = sheet.panel(
            f"{class_name(data, place)}\n{len(series)} of {len(members):,} series",
            TIME,
            value_axis(data, result.channel),
        )
        draw_many(panel, series[1:], "others", Style(translucent(colour, 0.35)))
        draw_many(panel, series[:1], f"series {data.numbers[members[0]]}", Style(colour), 1.8)
    return sheet
