"""How measures compare without classes."""

import numpy as np

from tsviz.figures.overview import value_axis
from tsviz.figures.series_drawing import TIME, draw_many
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import Style, class_style, shortened, translucent
from tsviz.studies.stability import Stability

_SCORES = {"under resampling": "#0072B2", "under noise": "#E69F00", "with the classes": "#009E73"}
_MOST_MOVES = 6
_MOST_DRAWN = 8


@drawing
def steadiness(result: Stability) -> Sheet:
    """How far each measure's groups agree with its own on changed data, and with the classes if there are any.

    Parameters
    ----------
    result : Stability
        From `studies.stability`.

    Examples
    --------
    >>> result = tsviz.studies.stability("GunPoint", ["dtw"], sample=40)
    >>> figure = tsviz.figures.steadiness(result)
    """
    sheet = Sheet("Stability", (220,))
    rows = result.rows()
    panel = sheet.panel("", "Measure", "Agreement (adjusted Rand index)")
    scores = [key for key in _SCORES if key in rows[0]]
    for place, score in enumerate(scores):
        centres = np.arange(len(rows)) + 0.22 * (place - (len(scores) - 1) / 2)
        panel.bars(centres, [row[score] for row in rows], score, _SCORES[score], 0.2, legend=True)
    panel.ticks("x", range(len(rows)), [shortened(row["measure"], 24) for row in rows])
    panel.limits((-0.6, len(rows) - 0.4), (min(0, *(row[score] for row in rows for score in scores)), 1.02))
    panel.grid_lines()
    return sheet


@drawing
def disagreement(result: Stability, first: str | None = None, second: str | None = None, channel: int = 0) -> Sheet:
    """The series that two measures put in different groups, over some that both put in either of those groups.

    Parameters
    ----------
    result : Stability
        From `studies.stability`.
    first : str, optional
        One measure, by its name in the result.
    second : str, optional
        The other.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.stability("GunPoint", ["dtw"], sample=40)
    >>> figure = tsviz.figures.disagreement(result)
    """
    data = result.data
    sheet = Sheet("Disagreement", (170,), 3)
    (first, one), (second, other) = result.matched(first, second).items()
    moves, counts = np.unique(np.column_stack((one, other))[one != other], axis=0, return_counts=True)

    def some(is_chosen: np.ndarray) -> list[np.ndarray]:
        return [data.collection[index][channel] for index in np.flatnonzero(is_chosen)[:_MOST_DRAWN]]

    for place in np.argsort(-counts, kind="stable")[:_MOST_MOVES]:
        here, there = moves[place].tolist()
        title = f"{counts[place]:,} series\nGroup {here} by {shortened(first, 20)}, {there} by {shortened(second, 20)}"
        panel = sheet.panel(title, TIME, value_axis(data, channel))
        for group in here, there:
            style = Style(translucent(class_style(group).colour, 0.4))
            draw_many(panel, some((one == group) & (other == group)), f"Group {group} by both", style, legend=True)
        draw_many(panel, some((one == here) & (other == there))[:3], "Disputed", Style("#E0218A"), 1.5, legend=True)
    if not len(moves):
        panel = sheet.panel("They agree on every series", TIME, value_axis(data, channel))
        for group in range(result.k):
            draw_many(panel, some(one == group), f"Group {group} by both", class_style(group), legend=True)
    return sheet
