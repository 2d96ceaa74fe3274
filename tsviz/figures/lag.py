"""How far one recording is behind another."""

import numpy as np

from tsviz.figures.series_drawing import TIME_X
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import INK, X_COLOUR, Style, method_styles
from tsviz.studies.lag import Lag


@drawing
def lags(result: Lag) -> Sheet:
    """The lag at each point of x, and under it x with y warped onto its clock.

    Parameters
    ----------
    result : Lag
        From `studies.lag`.

    Examples
    --------
    >>> result = tsviz.studies.lag("GunPoint", pair=(0, 3))
    >>> figure = tsviz.figures.lags(result)
    """
    sheet = Sheet("Lag", (190, 190))
    pair = result.pair
    above = sheet.panel("How far y is behind x", TIME_X, f"Lag ({result.unit[0]})")
    below = sheet.panel("y on x's clock", TIME_X, "Value")
    above.segments(0, 0, len(pair.x) - 1, 0, "no lag", Style(INK, dash="dot"))
    below.series(pair.x, "x", Style(X_COLOUR), 2.2, legend=True)
    for name, style in method_styles(result.measures).items():
        above.series(result.lags(name), name, style, 1.4, legend=True)
        below.series(np.atleast_2d(result.alignments[name].warped())[pair.channel], name, style, 1.1)
    return sheet
