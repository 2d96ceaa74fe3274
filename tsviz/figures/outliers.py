"""The odd ones."""

import numpy as np

from tsviz.errors import require_whole
from tsviz.figures.series_drawing import TIME, VALUE, draw_links, strongest_stretches
from tsviz.figures.sheet import Sheet, for_drawing
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, INK, Style, method_colour, shortened
from tsviz.studies.outliers import Outliers
from tsviz.wording import brief

ODD_A_FIGURE = 6


def shown_ranks(result: Outliers, first: int) -> range:
    require_whole("first", first)
    return range(len(result.data))[min(first, len(result.data) - 1) :][:ODD_A_FIGURE]


@drawing
def odd_ones(result: Outliers, first: int = 0, channel: int = 0) -> Sheet:
    """Six series in order of oddness from the `first`, each as x above its nearest ordinary series.

    Parameters
    ----------
    result : Outliers
        From `studies.outliers`.
    first : int
        The first of those shown, from 0.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.outliers("GunPoint")
    >>> figure = tsviz.figures.odd_ones(result)
    """
    data = result.data
    sheet = Sheet("Odd ones", (170,), 3)
    ranking = result.ranking
    for rank in shown_ranks(result, first):
        pair, alignment = result.beside_ordinary(int(ranking[rank]), channel)
        odd, ordinary = (shortened(data.describe(index), 36) for index in pair.indices)
        title = f"{rank + 1}. {odd}\nScore {brief(result.scores[ranking[rank]])}; y is {ordinary}"
        shown = alignment.of_channel(pair.channel)
        style = Style(method_colour(result.measure.name))
        marked = strongest_stretches(np.bincount(shown.path[:, 0], shown.costs))
        draw_links(
            sheet.panel(title, TIME, VALUE), pair.x, pair.y, shown, style, marked, shaded_as="where they differ most"
        )
    return sheet


@drawing
def oddness(result: Outliers, first: int = 0) -> Sheet:
    """Every series' score, in the data's order. Six are marked, from the `first` in order of oddness.

    Parameters
    ----------
    result : Outliers
        From `studies.outliers`.
    first : int
        The first of those shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.outliers("GunPoint")
    >>> figure = tsviz.figures.oddness(result)
    """
    data = result.data
    sheet = Sheet("Oddness", (150,))
    against = "Distance to neighbours" if result.against == "all" else "Nearness to another class"
    panel = sheet.panel("", "Series", against)
    kept = for_drawing(result.scores)
    marked = result.ranking[shown_ranks(result, first)]
    for series, name, style, size in (kept, "series", Style(INK), 4), (marked, "shown", Style(BAD, "diamond"), 9):
        hover = [data.describe(index) for index in series]
        panel.markers(data.numbers[series], result.scores[series], name, style, size, hover=hover)
    panel.grid_lines()
    return sheet
