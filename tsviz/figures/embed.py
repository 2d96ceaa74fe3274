"""Figures of whole distance matrices."""

from collections.abc import Sequence

import numpy as np

from tsviz.errors import InputError
from tsviz.figures.overview import class_name
from tsviz.figures.pairs import TIME, draw_many
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BLUES, X_COLOUR, Style, class_style, shortened, translucent
from tsviz.studies.embed import METHODS, Embedding
from tsviz.wording import brief

MOST_SELECTED = 12
_LEGEND_CLASSES, _STYLES, _MATRIX_SIDE = 25, 72, 500


@drawing
def maps(result: Embedding) -> Sheet:
    """One map for each measure, with its scores."""
    sheet, data, method = Sheet("Embedding", (290,), 3), result.data, METHODS[result.method]
    codes, names = data.codes[result.members], [data.describe(index) for index in result.members]
    size = 8 if len(codes) < 120 else 6 if len(codes) < 600 else 4
    for name, found in result.maps.items():
        silhouette, trust = (
            "n/a" if score is None else f"{score:.2f}" for score in (found.silhouette, found.trustworthiness)
        )
        accuracy = "n/a" if found.accuracy is None else f"{found.accuracy:.1%}"
        title = (
            f"{shortened(name, 44)}\nLeave-one-out accuracy {accuracy}\nSilhouette {silhouette}, "
            f"trustworthiness {trust}"
        )
        panel = sheet.panel(title, f"{method} 1", f"{method} 2")
        for place in np.unique(codes % _STYLES).tolist():
            at = np.flatnonzero(codes % _STYLES == place)
            legend = 0 < len(data.classes) <= _LEGEND_CLASSES
            label = class_name(data, place) + " and others" * (place + _STYLES < len(data.classes))
            panel.markers(
                found.points[at, 0],
                found.points[at, 1],
                label,
                class_style(place),
                size,
                result.members[at],
                hover=[names[k] for k in at],
                legend=legend,
            )
        middle, reach = (
            (found.points.max(axis=0) + found.points.min(axis=0)) / 2,
            0.54 * np.ptp(found.points, axis=0).max() or 1,
        )
        panel.limits(*zip(middle - reach, middle + reach, strict=True))
        panel.square()
        for axis in "xy":
            panel.ticks(axis, [], [])
    return sheet


@drawing
def matrices(result: Embedding) -> Sheet:
    """Each distance matrix, sorted by class. Dark blocks on the diagonal are tight classes."""
    sheet, codes = Sheet("Distance matrices", (270,), 3), result.data.codes[result.members]
    order = np.argsort(codes, kind="stable")
    shown = np.linspace(0, len(order) - 1, min(len(order), _MATRIX_SIDE)).round().astype(int)
    present, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)
    near_is_dark = [[1 - place, colour] for place, colour in reversed(BLUES)]
    for name, found in result.maps.items():
        distances = found.distances[np.ix_(order[shown], order[shown])]
        limits = tuple(np.quantile(distances, (0.02, 0.95)))
        axis = "Series, by class" if result.data.classes else "Series"
        panel = sheet.panel(
            f"{shortened(name, 44)}\nFrom {brief(limits[0])} (dark) to {brief(limits[1])} (light)", axis, axis
        )
        panel.heat(distances, "distance", near_is_dark, limits, shown, shown)
        panel.limits((-0.5, len(order) - 0.5), (len(order) - 0.5, -0.5))
        panel.square()
        for side in "xy" if result.data.classes else "":
            panel.ticks(
                side, starts + counts / 2 - 0.5, [shortened(result.data.classes[place], 6) for place in present], 10
            )
    return sheet


@drawing
def neighbours(result: Embedding, series: Sequence[int] = (0,), k: int = 3, channel: int = 0) -> Sheet:
    """Chosen series with their true nearest neighbours under each measure, which a map may misplace."""
    data, sheet, series = result.data, Sheet("Neighbours", (210,), 3), list(series)[:MOST_SELECTED]
    if not series or not np.isin(series, result.members).all():
        raise InputError("Choose series that are on the map.")
    positions = np.searchsorted(result.members, series)
    for name, found in result.maps.items():
        near = result.members[found.neighbours(positions, k)]
        alike = f"{(data.codes[near] == data.codes[series][:, None]).sum()} of {near.size} share the class"
        listing = (
            f"Nearest: {', '.join(map(str, near[0]))}" if len(series) == 1 else f"The {near.shape[1]} nearest to each"
        )
        panel = sheet.panel(f"{shortened(name, 44)}\n{listing}" + f"; {alike}" * bool(data.classes), TIME, "Value")
        others = np.setdiff1d(near, series)
        for place in np.unique(data.codes[others]):
            lines = [data.collection[index][channel] for index in others[data.codes[others] == place]]
            draw_many(
                panel,
                lines,
                class_name(data, place),
                Style(translucent(class_style(place).colour, 0.8)),
                1.2,
                legend=True,
            )
        draw_many(
            panel,
            [data.collection[index][channel] for index in series],
            "chosen",
            Style(X_COLOUR),
            2 if len(series) < 3 else 1,
            legend=True,
        )
    return sheet
