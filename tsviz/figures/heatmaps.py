"""Heatmaps with their numbers written in."""

from collections.abc import Sequence

import numpy as np

from tsviz.figures.sheet import Panel
from tsviz.figures.theme import BLUES


def annotated_heat(
    panel: Panel, values: np.ndarray, texts: Sequence[str], name: str, limits: tuple[float, float]
) -> None:
    """A heatmap with its first row on top, and a text in each cell."""
    panel.heat(values, name, BLUES, limits)
    rows, columns = np.indices(values.shape).reshape(2, -1)
    dark = values.ravel() > limits[0] + 0.62 * ((limits[1] - limits[0]) or 1)
    for chosen, colour in (dark, "#ffffff"), (~dark, "#1a1a1a"):
        kept = [k for k in np.flatnonzero(chosen).tolist() if k < len(texts) and texts[k]]
        panel.text(columns[kept], rows[kept], [texts[k] for k in kept], colour, size=11)
    panel.limits((-0.5, values.shape[1] - 0.5), (len(values) - 0.5, -0.5))


def whole_numbers(values: np.ndarray) -> list[str]:
    """The cells' texts. NaN stays blank."""
    return ["" if np.isnan(value) else f"{value:.0f}" for value in values.ravel()]
