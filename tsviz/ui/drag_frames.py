"""Frames for a slider: the page's figures at each of its stops, sent ahead so that a drag needs no server."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
import xxhash

from tsviz.errors import InputError
from tsviz.figures.layout import title_lines
from tsviz.figures.sheet import Sheet, heat_extent
from tsviz.figures.theme import plain
from tsviz.measures import plugins
from tsviz.series import digest_of
from tsviz.ui import browser, shelves
from tsviz.ui.fast_repaint import heatmap_png
from tsviz.ui.sliders import Slider

_DASHES = {"solid": None, "dot": "3 3", "dash": "9 9", "dashdot": "9 3 3 3"}
_TEXT_PLACES = {
    "middle center": {"text-anchor": "middle", "dy": "0.35em"},
    "middle right": {"dy": "0.35em"},
    "top center": {"text-anchor": "middle", "dy": "-0.4em"},
}


@dataclass(frozen=True)
class Live:
    """How the figures follow one slider."""

    slider: Slider
    basis: object  # all else that the figures are drawn from, as something whose repr tells it
    draw: Callable[[Any], Mapping[str, tuple[Sheet, str | None]]]  # from a stop to each figure's sheet and caption

    @property
    def digest(self) -> str:
        everything = self.slider.key, self.basis, self.slider.labels, browser.width(), plugins.loaded_sources()
        return xxhash.xxh3_64_hexdigest(repr(everything).encode())


def shown_by(figure_sliders: list[Live]) -> dict[str, tuple[str, str]]:
    """What a committed figure tells the script: for each slider, which frames fit it and which stop it shows."""
    return {live.slider.key: (live.digest, live.slider.label) for live in figure_sliders}


def _corners(points: np.ndarray) -> np.ndarray:
    """Without the points that a straight line passes through anyway."""
    steps = np.diff(points, axis=0)
    kept = np.ones(len(points), bool)
    kept[1:-1] = (steps[1:] != steps[:-1]).any(axis=1)
    return points[kept]


def _shapes(trace: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A trace in the few terms that the script draws: paths, dots and texts."""
    points = np.column_stack((trace["x"], trace["y"]))
    if trace["type"] == "bar":
        corners = np.array([-1, -1, 1, 1, np.nan]) * trace["width"] / 2, np.array([0, 1, 1, 0, np.nan])
        bars = np.stack((points[:, :1] + corners[0], points[:, 1:] * corners[1]), axis=-1)
        yield {"points": browser.packed(bars), "style": {"fill": trace["marker"]["color"]}}
    elif trace["mode"] == "text":
        style = _TEXT_PLACES[trace["textposition"]] | {"font-size": trace["textfont"]["size"]}
        yield {"points": browser.packed(points), "texts": list(map(plain, trace["text"])), "style": style}
    elif "fill" in trace:
        yield {"points": browser.packed(points), "style": {"fill": trace["fillcolor"]}}
    else:
        if "lines" in trace["mode"]:
            line = trace["line"]
            pen = {"stroke": line["color"], "stroke-width": line["width"], "stroke-dasharray": _DASHES[line["dash"]]}
            yield {"points": browser.packed(_corners(points)), "style": pen | {"fill": "none"}}
        if "markers" in trace["mode"]:
            yield {"points": browser.packed(points), "dot": [trace["marker"]["color"], trace["marker"]["size"]]}


class _Encoder:
    """Shapes that several frames share are sent once."""

    def __init__(self) -> None:
        self.shapes: list[dict[str, Any]] = []
        self._numbers: dict[object, list[int]] = {}

    def _numbers_of(self, trace: dict[str, Any]) -> list[int]:
        arrays = [value for value in trace.values() if isinstance(value, np.ndarray)]
        looks = [trace.get(name) for name in ("mode", "line", "marker", "text", "fillcolor")]
        if (key := (digest_of(*arrays), repr(looks))) not in self._numbers:
            if trace["type"] == "heatmap":
                box = np.transpose([heat_extent(trace["x"]), heat_extent(trace["y"])])
                shapes = [{"points": browser.packed(box), "image": heatmap_png(trace, upwards=True, least_side=0)}]
            else:
                shapes = list(_shapes(trace))
            self._numbers[key] = list(range(len(self.shapes), len(self.shapes) + len(shapes)))
            self.shapes += shapes
        return self._numbers[key]

    def frame(self, sheet: Sheet, caption: str | None) -> dict[str, Any]:
        panels = []
        meta = sheet.meta
        for panel in sheet.panels:
            heading, rest = title_lines(panel.title, meta, browser.width())
            own = [trace for trace in sheet.traces if trace["xaxis"] == f"x{panel.suffix}"]
            panels.append(
                {
                    "suffix": panel.suffix,
                    "ranges": [panel.x.get("range"), panel.y.get("range")],
                    "title": [*([line, "bold"] for line in heading), *([line, None] for line in rest)],
                    "drawn": [number for trace in own for number in self._numbers_of(trace)],
                }
            )
        return {"panels": panels, "caption": caption}


def _frames(live: Live) -> dict[str, Any]:
    encoder = _Encoder()
    frames = {}
    for stop, label in zip(live.slider.stops, live.slider.labels, strict=True):
        st.session_state.get("view")  # any use of the session lets Streamlit stop a run that has gone stale
        try:
            frames[label] = {name: encoder.frame(*drawn) for name, drawn in live.draw(stop).items()}
        except InputError:
            continue  # releasing the slider there will say why
    figures = list(next(iter(frames.values()), ()))
    return {
        "slider": live.slider.key,
        "basis": live.digest,
        "figures": figures,
        "frames": frames,
        "shapes": encoder.shapes,
    }


def send(sliders: list[Live]) -> None:
    """Call this last on a page, since frames take longer than the figure. Those that are at hand go first."""
    recent = shelves.recent("frames", 12)
    places = [st.empty() for _ in sliders]
    for live, place in sorted(zip(sliders, places, strict=True), key=lambda each: each[0].digest not in recent):
        if live.digest not in recent:
            recent[live.digest] = _frames(live)
        with place:
            browser.mount("frames", live.slider.key, recent[live.digest])
