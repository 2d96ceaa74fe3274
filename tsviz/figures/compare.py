"""Figures of alignments: side by side and overlaid."""

from tsviz.figures.series_drawing import (
    TIME,
    TIME_X,
    TIME_Y,
    VALUE,
    draw_costs,
    draw_links,
    draw_path,
    draw_point_to_point,
    frame_table,
)
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import HIGHLIGHT, INK, Style, method_styles, shortened
from tsviz.results import Row
from tsviz.studies.chosen_pair import point_of
from tsviz.studies.compare import Comparison
from tsviz.wording import brief


def _numbers(row: Row) -> str:
    distance = f"{'Squared cost' if row['scale'] == 'squared' else 'Distance'} {brief(row['distance'])}"
    return f"{distance}\nMean warp {row['mean warp']:.1f}, longest run {row['longest run']}"


@drawing
def alignments(result: Comparison, point: int | None = None) -> Sheet:
    """Each measure's links between the two series, above its cost matrix, band and path.

    Parameters
    ----------
    result : Comparison
        From `studies.compare`.
    point : int, optional
        A point of x to mark.

    Examples
    --------
    >>> result = tsviz.studies.compare("GunPoint")
    >>> figure = tsviz.figures.alignments(result)
    """
    sheet = Sheet("Alignments", (155, 195), 3)
    styles = method_styles(result.measures)
    x = result.pair.x
    y = result.pair.y
    shaded = result.disagreements()
    for row, (name, measure) in zip(result.rows(), result.measures.items(), strict=True):
        links = sheet.panel(f"{shortened(name, 80)}\n{_numbers(row)}", TIME, VALUE)
        draw_links(links, x, y, result.shown(name), styles[name], shaded if measure.elastic else None, name)
        if measure.elastic:
            draw_costs(sheet.panel("", TIME_X, TIME_Y), result.shown(name), measure, len(x), len(y), name, styles[name])
        else:
            draw_point_to_point(sheet.panel("", TIME, "Value"), x, y, measure, styles[name])
    sheet.pin(None if point is None else point_of(result.pair, point))
    return sheet


@drawing
def paths(result: Comparison, point: int | None = None) -> Sheet:
    """All paths in one chart, shaded where they disagree.

    Parameters
    ----------
    result : Comparison
        From `studies.compare`.
    point : int, optional
        A point of x to mark.

    Examples
    --------
    >>> result = tsviz.studies.compare("GunPoint")
    >>> figure = tsviz.figures.paths(result)
    """
    sheet = Sheet("Paths", (340,))
    n = len(result.pair.x)
    m = len(result.pair.y)
    panel = sheet.panel("", TIME_X, TIME_Y)
    panel.boxes(
        [(a - 0.5, b + 0.5) for a, b in result.disagreements()], -0.5, m - 0.5, "paths disagree", HIGHLIGHT, legend=True
    )
    panel.segments(0, 0, n - 1, m - 1, "no warping", Style(INK, dash="dot"))
    for name, style in method_styles(result.measures).items():
        draw_path(panel, result.shown(name), name, style, legend=True)
    frame_table(panel, n, m)
    sheet.pin(None if point is None else point_of(result.pair, point))
    return sheet
