"""What SIMscl sees in a pair."""

from tsviz.figures.series_drawing import TIME, draw_point_to_point
from tsviz.figures.sheet import SCREEN_POINTS, Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, GOOD, Style, method_colour
from tsviz.studies.scales import Scales


@drawing
def haar(result: Scales) -> Sheet:
    """The Haar approximations at each scale, with their key points and codes.

    Parameters
    ----------
    result : Scales
        From `studies.scales`.

    Examples
    --------
    >>> result = tsviz.studies.scales("GunPoint")
    >>> figure = tsviz.figures.haar(result)
    """
    sheet = Sheet("Haar scales", (110,), 3)
    for row, (x, y) in zip(result.rows(), result.scales, strict=True):
        panel = sheet.panel(
            f"Weight {row['weight']}: {'match' if row['match'] else 'no match'}\nCodes {x.code:+} and {y.code:+}",
            TIME,
            "Mean value",
        )
        for name, scale, style in ("x", x, Style("#0072B2")), ("y", y, Style("#E69F00", "square")):
            step = -(-len(scale.times) // SCREEN_POINTS)
            panel.line(scale.times[::step], scale.values[::step], name, style, 1.3, legend=True)
            panel.markers(
                scale.times[scale.key_points[::step]],
                scale.values[scale.key_points[::step]],
                f"key points of {name}",
                style,
                5,
                legend=True,
            )
        panel.x["linecolor"] = panel.y["linecolor"] = GOOD if row["match"] else BAD
    return sheet


@drawing
def envelope(result: Scales) -> Sheet:
    """Where one series leaves the other's envelope, in the direction that gives LB_Keogh.

    Parameters
    ----------
    result : Scales
        From `studies.scales`.

    Examples
    --------
    >>> result = tsviz.studies.scales("GunPoint")
    >>> figure = tsviz.figures.envelope(result)
    """
    sheet = Sheet("Envelope", (230,))
    panel = sheet.panel(
        f"LB_Keogh {result.lb_keogh:.3g}, complexity factor {result.complexity_factor:.3g}", TIME, "Value"
    )
    draw_point_to_point(panel, result.pair.x, result.pair.y, result.measure, Style(method_colour("SIMscl")))
    return sheet
