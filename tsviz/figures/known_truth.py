"""Figures of alignments against a known truth."""

import numpy as np

from tsviz.figures.series_drawing import (
    TIME,
    VALUE,
    draw_links,
    draw_path,
    frame_table,
)
from tsviz.figures.sheet import Sheet, for_drawing
from tsviz.figures.source import drawing
from tsviz.figures.theme import Style, method_styles, shortened
from tsviz.studies.known_truth import STRENGTHS, KnownTruth, TruthErrors


@drawing
def truth(result: KnownTruth) -> Sheet:
    """Each measure's links to the warped copy, and its path beside the true one.

    Parameters
    ----------
    result : KnownTruth
        From `studies.known_truth`.

    Examples
    --------
    >>> result = tsviz.studies.known_truth("GunPoint")
    >>> figure = tsviz.figures.truth(result)
    """
    sheet = Sheet("Known truth", (150, 190), 3)
    kept = for_drawing(result.sources)
    for name, style in method_styles(result.measures).items():
        links = sheet.panel(f"{shortened(name, 80)}\nMean error {result.error(name):.2f} points", TIME, VALUE)
        draw_links(links, result.x, result.y, result.alignments[name], style)
        table = sheet.panel("", "Time in the original (points)", "Time in the copy (points)")
        table.line(result.sources[kept], kept, "true path", Style("rgba(125,132,141,0.45)"), 6, legend=True)
        draw_path(table, result.alignments[name], name, style, 1.5)
        frame_table(table, len(result.x), len(result.y))
    return sheet


@drawing
def truth_curves(result: TruthErrors) -> Sheet:
    """The error against the strength of the warp.

    Parameters
    ----------
    result : TruthErrors
        From `studies.truth_errors`.

    Examples
    --------
    >>> result = tsviz.studies.truth_errors("GunPoint", count=3)
    >>> figure = tsviz.figures.truth_curves(result)
    """
    sheet = Sheet("Error against warp")
    panel = sheet.panel("", "Strength of the warp (spread of the log speed)", "Mean error (points)")
    for (name, style), errors in zip(method_styles(result.measures).items(), result.errors, strict=True):
        mean = errors.mean(axis=1)
        spread = errors.std(axis=1) / np.sqrt(max(1, errors.shape[1] - 1))
        panel.band(STRENGTHS, mean - spread, mean + spread, name, style.colour)
        panel.line(STRENGTHS, mean, name, style, markers=True, legend=True)
    panel.grid_lines()
    return sheet
