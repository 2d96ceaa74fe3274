"""Figures of accuracy under damage."""

import numpy as np

from tsviz.data.distortions import DISTORTIONS
from tsviz.figures.heatmaps import annotated_heat, whole_numbers
from tsviz.figures.series_drawing import TIME, padded
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import HIGHLIGHT, X_COLOUR, Style, method_styles, shortened
from tsviz.studies.noise import ORIGINAL, Curves


@drawing
def noise_curves(result: Curves, level: float | None = None) -> Sheet:
    """Accuracy against the level of damage. The band spans the repeats.

    Parameters
    ----------
    result : Curves
        From `studies.noise`.
    level : float, optional
        One of the result's levels, to mark.

    Examples
    --------
    >>> result = tsviz.studies.noise("GunPoint", levels=[20, 10], repeats=1)
    >>> figure = tsviz.figures.noise_curves(result)
    """
    sheet = Sheet("Accuracy under distortion", (330,))
    places = np.arange(1 + len(result.cases))
    panel = sheet.panel("", DISTORTIONS[result.cases[0][0]].axis, "Test accuracy (%)")
    for (name, style), mean, low, high in zip(method_styles(result.methods).items(), *result.summary(), strict=True):
        panel.band(places, 100 * low, 100 * high, name, style.colour)
        panel.line(places, 100 * mean, name, style, markers=True, legend=True)
    bottom, top = padded(100 * np.min(result.accuracies), 100 * np.max(result.accuracies))
    panel.limits(y=(bottom, top))
    for place, (_, tried) in enumerate(result.cases, 1):
        if tried == level:
            panel.boxes([(place - 0.2, place + 0.2)], bottom, top, "the example", HIGHLIGHT, legend=True)
    panel.ticks("x", places, [ORIGINAL, *(f"{tried:g}" for _, tried in result.cases)])
    panel.limits(x=(-0.3, places[-1] + 0.3))
    panel.grid_lines()
    return sheet


@drawing
def damaged_series(result: Curves, level: float | None = None, channel: int = 0) -> Sheet:
    """The first test series, clean and damaged.

    Parameters
    ----------
    result : Curves
        From `studies.noise`.
    level : float, optional
        One of the result's levels.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.noise("GunPoint", levels=[20, 10], repeats=1)
    >>> figure = tsviz.figures.damaged_series(result)
    """
    kind, usual = result.example
    level = usual if level is None else level
    index = int(result.data.test[0])
    sheet = Sheet("A clean and a damaged series", (118, 118))
    both = [data.collection[index][channel] for data in (result.data, result.data.distorted(kind, level, result.seed))]
    for title, values in zip(
        (f"Series {result.data.numbers[index]}", f"{DISTORTIONS[kind].axis}: {level:g}"), both, strict=True
    ):
        panel = sheet.panel(title, TIME, "Value")
        panel.series(values, title, Style(X_COLOUR), 1.2)
        margin = 0.05 * np.ptp(both) or 1
        panel.limits(y=(np.min(both) - margin, np.max(both) + margin))
    return sheet


@drawing
def survival(result: Curves) -> Sheet:
    """Accuracy of each method under each distortion.

    Parameters
    ----------
    result : Curves
        From `studies.stress`.

    Examples
    --------
    >>> result = tsviz.studies.stress("GunPoint", ["euclidean"], repeats=1)
    >>> figure = tsviz.figures.survival(result)
    """
    mean = 100 * result.summary()[0]
    sheet = Sheet("Which measure survives which distortion", (max(110, 36 * len(mean)),))
    panel = sheet.panel("Test accuracy (%)", "Distortion and its level")
    annotated_heat(
        panel,
        mean,
        whole_numbers(mean),
        "accuracy (%)",
        (np.min(mean), np.max(mean)),
    )
    panel.ticks(
        "x",
        range(mean.shape[1]),
        [
            ORIGINAL,
            *(f"{kind.capitalize()}\n{level:g}{' dB' if kind == 'noise' else ''}" for kind, level in result.cases),
        ],
    )
    panel.ticks("y", range(len(mean)), [shortened(name) for name in result.methods])
    return sheet
