"""Figures of whole distance matrices."""

from collections.abc import Sequence

import numpy as np

from tsviz.data.splits import stratified_sample
from tsviz.errors import InputError
from tsviz.figures.overview import class_name
from tsviz.figures.series_drawing import TIME, draw_many
from tsviz.figures.sheet import Panel, Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BLUES, SELECTED, Style, class_style, shortened, translucent
from tsviz.studies.embed import METHODS, Embedding
from tsviz.wording import brief

MOST_DRAWN = 12
_MOST_CROSSED = 3
_LEGEND_CLASSES = 25
_STYLES = 72
_MATRIX_SIDE = 500


def dot_size(count: int) -> int:
    return 8 if count < 120 else 6 if count < 600 else 4


def frame_map(panel: Panel, points: np.ndarray) -> None:
    """A square without numbers, since a map's axes have no unit."""
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    reach = 0.54 * np.ptp(points, axis=0).max() or 1
    panel.limits(*zip(middle - reach, middle + reach, strict=True))
    panel.square()
    for axis in "xy":
        panel.ticks(axis, [], [])


@drawing
def maps(result: Embedding, selected: Sequence[int] = ()) -> Sheet:
    """One map for each measure, with its scores.

    Parameters
    ----------
    result : Embedding
        From `studies.embed`.
    selected : list of int
        Series to mark.

    Examples
    --------
    >>> result = tsviz.studies.embed("GunPoint", ["dtw"], method="mds")
    >>> figure = tsviz.figures.maps(result)
    """
    sheet = Sheet("Embedding", (290,), 3)
    data = result.data
    method = METHODS[result.method]
    codes = data.codes[result.members]
    names = [data.describe(index) for index in result.members]
    size = dot_size(len(codes))
    for name, found in result.maps.items():
        silhouette, trust = (
            "n/a" if score is None else f"{score:.2f}" for score in (found.silhouette, found.trustworthiness)
        )
        accuracy = "n/a" if found.accuracy is None else f"{found.accuracy:.1%}"
        title = (
            f"{shortened(name, 80)}\nLeave-one-out accuracy {accuracy}\nSilhouette {silhouette}, "
            f"trustworthiness {trust}"
        )
        panel = sheet.panel(title, f"{method} 1", f"{method} 2")
        for place in np.unique(codes % _STYLES).tolist():
            at = np.flatnonzero(codes % _STYLES == place)
            legend = 0 < len(data.classes) <= _LEGEND_CLASSES
            label = class_name(data, place) + (" and others" if place + _STYLES < len(data.classes) else "")
            panel.markers(
                found.points[at, 0],
                found.points[at, 1],
                label,
                class_style(place),
                size,
                data.numbers[result.members[at]],
                hover=[names[k] for k in at],
                legend=legend,
            )
        if len(ringed := found.points[result.places_of(selected)]):
            panel.markers(
                ringed[:, 0],
                ringed[:, 1],
                "selected",
                Style(SELECTED, "circle-open"),
                size + 7,
                hover=False,
                legend=True,
            )
        frame_map(panel, found.points)
    return sheet


@drawing
def matrices(result: Embedding, selected: Sequence[int] = ()) -> Sheet:
    """Each distance matrix, sorted by class. Dark blocks on the diagonal are tight classes.

    Parameters
    ----------
    result : Embedding
        From `studies.embed`.
    selected : list of int
        Series to mark.

    Examples
    --------
    >>> result = tsviz.studies.embed("GunPoint", ["dtw"], method="mds")
    >>> figure = tsviz.figures.matrices(result)
    """
    sheet = Sheet("Distance matrices", (270,), 3)
    codes = result.data.codes[result.members]
    order = result.by_class
    side = len(codes)
    marked = np.flatnonzero(np.isin(order, result.places_of(selected)))
    shown = np.linspace(0, len(order) - 1, min(len(order), _MATRIX_SIDE)).round().astype(int)
    present, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)
    near_is_dark = [[1 - place, colour] for place, colour in reversed(BLUES)]
    for name, found in result.maps.items():
        distances = found.distances[np.ix_(order[shown], order[shown])]
        limits = tuple(np.quantile(distances, (0.02, 0.95)))
        axis = "Series, by class" if result.data.classes else "Series"
        panel = sheet.panel(
            f"{shortened(name, 80)}\nFrom {brief(limits[0])} (dark) to {brief(limits[1])} (light)", axis, axis
        )
        panel.heat(distances, "distance", near_is_dark, limits, shown, shown)
        margin = -0.5 - 0.04 * side if len(marked) else -0.5
        if len(marked):  # a few series get their whole row and column, and many a tick each
            end = side - 0.5 if len(marked) <= _MOST_CROSSED else -0.5
            style = Style(SELECTED)
            panel.segments(margin, marked, end, marked, "selected", style, legend=True)
            panel.segments(marked, margin, marked, end, "selected", style)
        panel.limits((margin, side - 0.5), (side - 0.5, margin))
        panel.square()
        for which in "xy" if result.data.classes else "":
            panel.ticks(
                which, starts + counts / 2 - 0.5, [shortened(result.data.classes[place], 6) for place in present], 10
            )
    return sheet


@drawing
def neighbours(result: Embedding, series: Sequence[int] = (0,), k: int = 3, channel: int = 0) -> Sheet:
    """Chosen series with their true nearest neighbours under each measure, which a map may misplace.

    Of many, a stratified sample is drawn; the score is that of all.

    Parameters
    ----------
    result : Embedding
        From `studies.embed`.
    series : list of int
        The chosen series, which must be on the map.
    k : int
        The number of neighbours of each.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.embed("GunPoint", ["dtw"], method="mds")
    >>> figure = tsviz.figures.neighbours(result)
    """
    data = result.data
    sheet = Sheet("Neighbours", (210,), 3)
    chosen = np.array(series, np.intp)
    if not len(chosen) or not np.isin(chosen, result.members).all():
        raise InputError("Choose series that are on the map.")
    drawn = stratified_sample(data.codes[chosen], len(chosen), MOST_DRAWN, 0)
    for name, found in result.maps.items():
        near = result.members[found.neighbours(result.places_of(chosen), k)]
        lines = [shortened(name, 80), f"The {near.shape[1]} nearest to each"]
        if len(chosen) == 1:
            lines[1] = f"Nearest: {', '.join(map(str, data.numbers[near[0]]))}"
        if data.classes:
            lines[1] += f"; {(data.codes[near] == data.codes[chosen][:, None]).sum()} of {near.size} share the class"
        panel = sheet.panel("\n".join(lines), TIME, "Value")
        for members, role, width, opacity in (
            (np.setdiff1d(near[drawn], chosen[drawn]), "neighbour", 1, 0.5),
            (chosen[drawn], "chosen", 2.6 if len(drawn) < 3 else 1.5, 1),
        ):
            for place in np.unique(data.codes[members]):
                values = [data.collection[index][channel] for index in members[data.codes[members] == place]]
                style = Style(translucent(class_style(place).colour, opacity))
                draw_many(panel, values, f"{class_name(data, place)}, {role}", style, width, legend=True)
    return sheet
