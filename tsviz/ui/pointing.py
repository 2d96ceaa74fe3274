"""What figures show under the pointer, and what a click on them means."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tsviz.figures.sheet import SCREEN_POINTS, Sheet
from tsviz.series import Collection
from tsviz.studies.embed import Embedding
from tsviz.ui import browser

OWN_POINTER = {"hovermode": False, "dragmode": False}  # Plotly's labels and zoom box would be in the way
_SKETCH_POINTS = 120


def _suffixes(count: int) -> list[str]:
    return ["", *map(str, range(2, count + 1))]


def follow_matches(sheets: Mapping[str, Sheet], length: int, on_click: Callable[[int, str], object]) -> None:
    """Pointing at a place in x marks it in all panels. A click gives the point and that panel's measure."""
    step = -(-length // SCREEN_POINTS)
    points = np.arange(0, length, step)
    tracks = []
    texts = []
    for figure, sheet in sheets.items():
        for panel in sheet.panels:
            for row, track in enumerate(panel.tracks):
                x, y, words = track.follow(points)
                if words not in texts:
                    texts.append(words)
                where = {"figure": figure, "suffix": panel.suffix, "row": row, "texts": texts.index(words)}
                lines = browser.packed(np.stack((x, y), axis=-1))
                tracks.append(where | {"measure": track.measure, "colour": track.colour, "lines": lines})
    data = {"figures": list(sheets), "points": points.tolist(), "step": step, "tracks": tracks, "texts": texts}
    browser.mount(
        "pointer", "matches", data | {"kind": "matches"}, lambda sent: on_click(sent["point"], sent["measure"])
    )


def click_cells(
    figure: str, panels: int, size: int, on_click: Callable[[int, int], object], names: Sequence[str] | None = None
) -> None:
    """For square matrices. A click gives the row and the column, and `names` are shown under the pointer."""
    data = {"kind": "cells", "figures": [figure], "suffixes": _suffixes(panels), "size": size, "names": names}
    browser.mount("pointer", figure, data, lambda sent: on_click(sent["row"], sent["column"]))


def drag_span(figure: str, clock: np.ndarray, on_drag: Callable[[list[int]], object]) -> None:
    """A drag along a recording, whose points have these times, gives its first point and its end."""

    def dragged(sent: dict[str, Any]) -> None:
        first, end = np.searchsorted(clock, sorted(map(float, sent["ends"]))).tolist()
        if end - first > 1:
            on_drag([first, end])

    browser.mount("pointer", figure, {"kind": "span", "figures": [figure]}, dragged)


def _sketches(series: Collection) -> np.ndarray:
    """Each series in a few bytes, from its lowest value to its highest."""
    values = series.resampled(_SKETCH_POINTS).block()[:, 0]
    spans = np.ptp(values, axis=1, keepdims=True)
    return 255 * (values - values.min(axis=1, keepdims=True)) / np.where(spans, spans, 1)


def _inside(polygon: Any, points: np.ndarray) -> np.ndarray:
    from matplotlib.path import Path  # slow to import

    return np.flatnonzero(Path(polygon).contains_points(points))


def pick_dots(result: Embedding, channel: int, on_pick: Callable[[np.ndarray, bool], object]) -> None:
    """Pointing at a dot shows its series. A click or a lasso gives series, and whether to add them to the others."""
    maps = [each.points for each in result.maps.values()]

    def picked(sent: dict[str, Any]) -> None:
        places = [sent["place"]] if "place" in sent else []
        on_pick(result.members[_inside(sent["lasso"], maps[sent["map"]]) if "lasso" in sent else places], sent["add"])

    data = {
        "kind": "dots",
        "figures": ["maps"],
        "maps": [
            {"suffix": suffix, "points": browser.packed(points)}
            for suffix, points in zip(_suffixes(len(maps)), maps, strict=True)
        ],
        "names": [result.data.describe(index) for index in result.members],
        "shapes": browser.packed(_sketches(result.data.collection.take(result.members).channel(channel)), "u1"),
        "length": _SKETCH_POINTS,
    }
    browser.mount("pointer", "maps", data, picked)
