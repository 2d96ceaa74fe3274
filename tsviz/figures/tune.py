"""Figures of accuracy against a measure's settings."""

from collections import defaultdict
from typing import Any

import numpy as np

from tsviz.errors import InputError
from tsviz.figures.heatmaps import annotated_heat, whole_numbers
from tsviz.figures.series_drawing import padded
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, Style, class_style, method_styles, shortened
from tsviz.studies.tune import Tuning


def _axis(result: Tuning, name: str) -> tuple[str, list[Any]]:
    symbol = result.best.parameter(name).symbol
    return f"{name} ({symbol})" if symbol else name, sorted({getattr(setting, name) for setting in result.settings})


def _accuracies(result: Tuning) -> dict[str, np.ndarray]:
    test = {} if result.test_scores is None else {"Test accuracy (%)": 100 * result.test_scores}
    return {"Leave-one-out accuracy (%)": 100 * result.scores, **test}


def _best_over_others(result: Tuning, names: list[str]) -> dict[tuple[Any, ...], int]:
    """For each combination of these parameters, the setting that is best on the training split."""
    best: dict[tuple[Any, ...], int] = {}
    for column in np.argsort(-result.scores.mean(axis=0).round(12), kind="stable"):
        best.setdefault(tuple(getattr(result.settings[column], name) for name in names), int(column))
    return best


@drawing
def tuning_curves(result: Tuning) -> Sheet:
    """Accuracy against each parameter, the others at their best, for each dataset and their mean.

    Parameters
    ----------
    result : Tuning
        From `studies.tune`.

    Examples
    --------
    >>> result = tsviz.studies.tune("GunPoint", "mpdtw", {"alpha": [0.02, 0.22], "length": [10, 22]})
    >>> figure = tsviz.figures.tuning_curves(result)
    """
    if not result.parameters:
        raise InputError(f"{result.best.name} has no parameter to plot. Choose another measure.")
    accuracies = _accuracies(result)
    several = len(result.datasets) > 1
    sheet = Sheet("Tuning", (280,), 3 if len(accuracies) == 1 else 2)
    main = method_styles([result.best.name])[result.best.name]
    panels = defaultdict(list)
    for name in result.parameters:
        title, values = _axis(result, name)
        best = _best_over_others(result, [name])
        columns = [best[value,] for value in values]
        named = isinstance(values[0], str)
        places = range(len(values)) if named else values
        for quantity, scores in accuracies.items():
            panel = sheet.panel("", title, quantity)
            for row, dataset in enumerate(result.datasets if several else ()):
                panel.line(
                    places,
                    scores[row, columns],
                    shortened(dataset),
                    Style(class_style(row).colour, dash="dot"),
                    1.2,
                    legend=True,
                )
            mean = scores.mean(axis=0)[columns]
            chosen = values.index(getattr(result.best, name))
            panel.line(
                places, mean, "mean" if several else shortened(result.datasets[0]), main, 2.4, markers=True, legend=True
            )
            panel.markers(
                [places[chosen]], [mean[chosen]], "best on training", Style(main.colour, "circle-open"), 15, legend=True
            )
            panel.grid_lines()
            panels[quantity].append((panel, scores[:, columns]))
            if named:
                panel.ticks("x", places, values)
    for drawn in panels.values():  # one range for all, or a parameter that hardly matters would look decisive
        shown = np.concatenate([scores.ravel() for _, scores in drawn])
        for panel, _ in drawn:
            panel.limits(y=padded(shown.min(), shown.max()))
    return sheet


@drawing
def tuning_grid(result: Tuning) -> Sheet:
    """Mean accuracy over the first two parameters.

    Parameters
    ----------
    result : Tuning
        From `studies.tune`.

    Examples
    --------
    >>> result = tsviz.studies.tune("GunPoint", "mpdtw", {"alpha": [0.02, 0.22], "length": [10, 22]})
    >>> figure = tsviz.figures.tuning_grid(result)
    """
    if len(result.parameters) < 2:
        raise InputError("A heatmap needs two parameters. Tune one more.")
    names = result.parameters[:2]
    accuracies = _accuracies(result)
    (x_title, xs), (y_title, ys) = (_axis(result, name) for name in names)
    sheet = Sheet("Tuning grid", (320,), 2)
    best = _best_over_others(result, names)
    for quantity, scores in accuracies.items():
        grid = np.array([[scores[:, best[x, y]].mean() if (x, y) in best else np.nan for x in xs] for y in ys])
        panel = sheet.panel(quantity, x_title, y_title)
        annotated_heat(
            panel,
            grid,
            whole_numbers(grid),
            quantity,
            (np.nanmin(grid), np.nanmax(grid)),
        )
        chosen = [values.index(getattr(result.best, name)) for values, name in zip((xs, ys), names, strict=True)]
        panel.markers(chosen[:1], chosen[1:], "best on training", Style(BAD, "square-open"), 24, legend=True)
        for axis, values in ("x", xs), ("y", ys):
            panel.ticks(
                axis, range(len(values)), [value if isinstance(value, str) else f"{value:g}" for value in values]
            )
        panel.limits(y=(-0.5, len(ys) - 0.5))
    return sheet
