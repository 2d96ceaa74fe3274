"""What shapeDTW sees at a point."""

import numpy as np

from tsviz.figures.series_drawing import TIME, draw_window
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import (
    method_colour,
)
from tsviz.studies.descriptor import Descriptor


@drawing
def descriptors(result: Descriptor) -> Sheet:
    """shapeDTW's descriptor at a point and at its match.

    Parameters
    ----------
    result : Descriptor
        From `studies.descriptor`.

    Examples
    --------
    >>> result = tsviz.studies.descriptor("GunPoint")
    >>> figure = tsviz.figures.descriptors(result)
    """
    sheet = Sheet("shapeDTW descriptor", (170, 170), 2)
    colour = method_colour("shapeDTW")
    length = result.measure.length
    both = np.r_[result.of_x, result.of_y, 0]
    for name, values, point, described in (
        ("x", result.pair.x, result.point, result.of_x),
        ("y", result.pair.y, result.match, result.of_y),
    ):
        draw_window(
            sheet.panel(f"Point {point} of {name}", TIME, "Value"),
            values,
            name,
            point,
            point - length // 2 + 1,
            length,
            colour,
        )
        hog = result.measure.descriptor == "hog1d"
        panel = sheet.panel(
            f"Its {result.measure.descriptor} descriptor",
            "Angle bin, from falling to rising" if hog else "Component",
            "Size",
        )
        panel.bars(np.arange(len(described)), described, f"descriptor of {name}", colour)
        panel.limits((-0.8, len(described) - 0.2), (1.05 * both.min(), 1.05 * both.max() or 1))
        if hog:
            panel.ticks("x", [3.5, 11.5], ["first half", "second half"])
    return sheet
