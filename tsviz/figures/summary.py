"""What a measure that sums series up sees in a pair."""

import numpy as np

from tsviz.figures.series_drawing import TIME, mark_stretches, strongest_stretches
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import Style
from tsviz.studies.summary import Summaries

_MOST_NAMED = 8
_STYLES = {"x": Style("#0072B2"), "y": Style("#AA4499", dash="dot")}


@drawing
def features(result: Summaries) -> Sheet:
    """The pair with the stretches that the distance comes from, all their features, and those that differ most.

    Parameters
    ----------
    result : Summaries
        From `studies.summary`.

    Examples
    --------
    >>> result = tsviz.studies.summary("GunPoint")
    >>> figure = tsviz.figures.features(result)
    """
    sheet = Sheet("Features", (170, 130, 150))
    pair = result.pair
    alignment = result.alignment
    series = sheet.panel("The pair", TIME, "Value")
    everything = sheet.panel("All features", "Feature (number)", "Size")
    largest = sheet.panel("The features that differ most", "Feature", "Size")
    most = np.argsort(-result.shares, kind="stable")[:_MOST_NAMED]
    names = result.measure.feature_names()
    for side, ((name, style), values) in enumerate(zip(_STYLES.items(), (pair.x, pair.y), strict=True)):
        costly = strongest_stretches(np.bincount(alignment.path[:, side], alignment.costs))
        mark_stretches(series, values, costly, "where they differ most")
        series.series(values, name, style, legend=True)
        everything.series(result.features[side], name, style, 1.1)
        largest.bars(np.arange(len(most)) + 0.36 * side - 0.18, result.features[side, most], name, style.colour, 0.34)
    largest.ticks("x", range(len(most)), [names[k].replace(", ", "\n") for k in most])
    largest.grid_lines()
    return sheet
