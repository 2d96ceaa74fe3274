"""Typical shapes, each over some of the series that it stands for."""

from collections.abc import Sequence

import numpy as np

from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.figures.overview import CLASSES_A_FIGURE, class_name, value_axis
from tsviz.figures.series_drawing import TIME, draw_many, padded
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import Style, class_style, translucent
from tsviz.studies.typical import ClassShapes

_MOST_MEMBERS = 20


def shapes_sheet(
    data: Dataset, codes: np.ndarray, shapes: list[np.ndarray], titles: Sequence[str], first: int, channel: int
) -> Sheet:
    """Twelve panels at most, from the `first`, on one scale."""
    shown = range(len(shapes))[min(first, len(shapes) - 1) :][:CLASSES_A_FIGURE]
    sheet = Sheet("Typical shapes", (150,), 2 if len(shown) in (2, 4) else 3)
    extremes = []
    for code in shown:
        members = np.flatnonzero(codes == code)
        colour = class_style(code).colour
        drawn = members[stratified_sample(None, len(members), _MOST_MEMBERS, 0)]
        series = [data.collection[index][channel] for index in drawn]
        panel = sheet.panel(f"{titles[code]}\n{len(drawn)} of {len(members):,} series", TIME, value_axis(data, channel))
        draw_many(panel, series, "members", Style(translucent(colour, 0.22)))
        panel.series(shapes[code][channel], "typical shape", Style(colour), 2.8)
        extremes += [extreme(each) for each in series for extreme in (np.min, np.max)]
    for panel in sheet.panels:
        panel.limits(y=padded(min(extremes), max(extremes), 0.04, 0.04))
    return sheet


@drawing
def class_shapes(result: ClassShapes, first: int = 0, channel: int = 0) -> Sheet:
    """The typical shape of each class, for twelve classes from the `first`.

    Parameters
    ----------
    result : ClassShapes
        From `studies.typical`.
    first : int
        The first of those shown, from 0.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.typical("GunPoint")
    >>> figure = tsviz.figures.class_shapes(result)
    """
    data = result.data
    titles = [class_name(data, code) for code in range(len(result.shapes))]
    return shapes_sheet(data, data.codes, result.shapes, titles, first, data.channel_index(channel))
