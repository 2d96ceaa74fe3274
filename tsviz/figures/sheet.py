"""A grid of panels that becomes one Plotly figure.

Traces are plain dicts, as Plotly's validation takes longer than the computation behind most figures.
`layout.meta` records the grid, so that an export can lay the panels out again for paper.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tsviz.figures.layout import FULL_WIDTH, placed
from tsviz.figures.theme import FAINT, INK, Style, escaped, translucent

SCREEN_POINTS = 2000


def for_drawing(values: np.ndarray, most: int = SCREEN_POINTS) -> np.ndarray:
    """The positions that draw a series faithfully in `most` points: the lowest and highest of each stretch."""
    if len(values) <= most:
        return np.arange(len(values))
    size = -(-2 * len(values) // most)
    stretches = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    starts = np.arange(len(stretches)) * size
    return np.unique(
        np.r_[0, starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1), len(values) - 1].clip(
            max=len(values) - 1
        )
    )


def joined(pieces: Sequence[Any]) -> np.ndarray:
    """Many lines as one, with NaN between them."""
    return np.concatenate([np.append(piece, np.nan) for piece in pieces] or [np.empty(0)])


def heat_extent(centres: Any) -> tuple[float, float]:
    half = (centres[-1] - centres[0]) / (len(centres) - 1) / 2 if len(centres) > 1 else 0.5
    return centres[0] - half, centres[-1] + half


def _array(values: Any) -> np.ndarray:
    return np.asarray(values, float)


@dataclass(frozen=True)
class Track:
    """Where a panel shows a point of x. `follow` gives, for some points, a line each as x and y, and a text each."""

    measure: str
    colour: str
    follow: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, list[str]]]


class Panel:
    def __init__(self, sheet: Sheet, number: int, title: str, x: str, y: str) -> None:
        self._sheet, self.title = sheet, title
        self.tracks: list[Track] = []
        self.suffix = str(number) if number > 1 else ""
        common = {
            "zeroline": False,
            "showgrid": False,
            "showline": True,
            "linecolor": INK,
            "ticks": "outside",
            "ticklen": 3,
            "tickcolor": INK,
        }
        self.x: dict[str, Any] = {
            **common,
            "title": {"text": escaped(x), "standoff": 6, "font": {"size": 12}},
            "anchor": f"y{self.suffix}",
        }
        self.y: dict[str, Any] = {
            **common,
            "title": {"text": escaped(y), "standoff": 10, "font": {"size": 12}},
            "anchor": f"x{self.suffix}",
        }

    def _add(
        self, kind: str, name: str, legend: bool = False, hover: Sequence[str] | bool = True, **trace: Any
    ) -> dict[str, Any]:
        name = escaped(name)
        trace |= {
            "type": kind,
            "name": name,
            "xaxis": f"x{self.suffix}",
            "yaxis": f"y{self.suffix}",
            "legendgroup": name,
        }
        trace["showlegend"] = legend and name not in self._sheet.in_legend
        self._sheet.in_legend.update([name] if legend else [])
        if not isinstance(hover, bool):
            trace |= {"hovertext": [escaped(text) for text in hover], "hoverinfo": "text"}
        elif not hover:
            trace["hoverinfo"] = "skip"
        self._sheet.traces.append(trace)
        return trace

    def line(
        self,
        x: Any,
        y: Any,
        name: str,
        style: Style,
        width: float = 1.6,
        *,
        markers: bool = False,
        values: Any = None,
        **options: Any,
    ) -> None:
        """`values` are further numbers, one a point, for programs that read the figure."""
        options |= {} if values is None else {"customdata": _array(values)}
        line = {"color": style.colour, "width": width, "dash": style.dash}
        marker = {"color": style.colour, "symbol": style.marker, "size": 6}
        self._add(
            "scatter",
            name,
            x=_array(x),
            y=_array(y),
            mode="lines+markers" if markers else "lines",
            line=line,
            marker=marker,
            **options,
        )

    def series(
        self, values: np.ndarray, name: str, style: Style, width: float = 1.6, raised: float = 0, **options: Any
    ) -> None:
        kept = for_drawing(values)
        self.line(
            kept,
            values[kept] + raised,
            name,
            style,
            width,
            markers=len(values) == 1,
            values=values[kept] if raised else None,
            **options,
        )

    def segments(
        self, x0: Any, y0: Any, x1: Any, y1: Any, name: str, style: Style, width: float = 1, **options: Any
    ) -> None:
        x0, y0, x1, y1 = np.broadcast_arrays(*np.atleast_1d(x0, y0, x1, y1))
        gaps = np.full(len(x0), np.nan)
        self.line(
            np.column_stack((x0, x1, gaps)).ravel(),
            np.column_stack((y0, y1, gaps)).ravel(),
            name,
            style,
            width,
            hover=False,
            **options,
        )

    def markers(
        self, x: Any, y: Any, name: str, style: Style, size: float = 7, values: Any = None, **options: Any
    ) -> None:
        options |= {} if values is None else {"customdata": np.asarray(values).tolist()}
        marker = {"color": style.colour, "symbol": style.marker, "size": size}
        self._add("scatter", name, x=_array(x), y=_array(y), mode="markers", marker=marker, **options)

    def key(self, name: str, style: Style) -> None:
        """A legend entry for what has none of its own."""
        if name not in self._sheet.in_legend:
            self.markers([np.nan], [np.nan], name, style, 10, legend=True)

    def band(self, x: Any, low: Any, high: Any, name: str, colour: str, opacity: float = 0.16, **options: Any) -> None:
        x, low, high = np.broadcast_arrays(_array(x), _array(low), _array(high))
        known = np.isfinite(low + high)
        outline = {"x": np.r_[x[known], x[known][::-1]], "y": np.r_[low[known], high[known][::-1]]}
        self._area(outline, name, translucent(colour, opacity), **options)

    def boxes(
        self, spans: Sequence[tuple[float, float]], low: float, high: float, name: str, colour: str, **options: Any
    ) -> None:
        if spans:
            self._area(
                {"x": joined([(a, b, b, a) for a, b in spans]), "y": joined([(low, low, high, high)] * len(spans))},
                name,
                colour,
                **options,
            )

    def _area(self, outline: dict[str, Any], name: str, colour: str, **options: Any) -> None:
        self._add(
            "scatter",
            name,
            hover=False,
            mode="lines",
            fill="toself",
            fillcolor=colour,
            line={"width": 0, "color": colour},
            **outline,
            **options,
        )

    def bars(self, x: Any, y: Any, name: str, colour: Any, width: float = 0.7, **options: Any) -> None:
        self._add("bar", name, x=_array(x), y=_array(y), width=width, marker={"color": colour}, **options)

    def heat(
        self, z: Any, name: str, scale: list[Any], limits: tuple[float, float], x: Any = None, y: Any = None
    ) -> None:
        """`z` is (rows, columns); `x` and `y` are the evenly spread centres."""
        z = _array(z)
        x, y = (np.arange(count) if given is None else given for given, count in ((x, z.shape[1]), (y, len(z))))
        low, high = float(limits[0]), float(limits[1])
        self._add(
            "heatmap",
            name,
            z=z,
            x=_array(x),
            y=_array(y),
            colorscale=scale,
            zmin=low,
            zmax=high if high > low else low + 1,
            showscale=False,
            hoverongaps=False,
        )

    def text(
        self,
        x: Any,
        y: Any,
        texts: Sequence[str],
        colour: Any = None,
        position: str = "middle center",
        size: float = 12,
    ) -> None:
        font = {"size": size} | ({} if colour is None else {"color": colour})
        self._add(
            "scatter",
            "",
            hover=False,
            x=_array(x),
            y=_array(y),
            text=[escaped(text) for text in texts],
            mode="text",
            textposition=position,
            textfont=font,
            cliponaxis=False,
        )

    def ticks(self, axis: str, places: Any, labels: Sequence[str], most: int = 30) -> None:
        step = -(-len(labels) // most) or 1
        getattr(self, axis).update(
            automargin=max(map(len, labels), default=0) > 3,  # it costs the browser a second pass
            tickmode="array",
            tickvals=_array(places)[::step].tolist(),
            ticktext=[escaped(text) for text in labels[::step]],
        )

    def limits(self, x: Sequence[float] | None = None, y: Sequence[float] | None = None) -> None:
        for axis, limits in (self.x, x), (self.y, y):
            if limits is not None:
                axis["range"] = [float(each) for each in limits]

    def grid_lines(self, axis: str = "y") -> None:
        getattr(self, axis).update(showgrid=True, gridcolor=FAINT)

    def square(self) -> None:
        """One unit is as long on both axes."""
        self.y |= {"scaleanchor": f"x{self.suffix}", "constrain": "domain", "constraintoward": "top"}
        self.x["constrain"] = "domain"


class Sheet:
    """Groups of panels, `per_row` side by side. Each group is a stack of panels with these `heights` in pixels."""

    def __init__(self, title: str, heights: Sequence[int] = (300,), per_row: int = 1) -> None:
        self.title = title
        self.heights = list(heights)
        self.per_row = per_row
        self.panels: list[Panel] = []
        self.traces: list[dict[str, Any]] = []
        self.in_legend: set[str] = set()
        self.frames: list[dict[str, Any]] = []  # of an animation
        self.layout: dict[str, Any] = {}  # whatever else Plotly's layout should have

    def panel(self, title: str = "", x: str = "", y: str = "") -> Panel:
        """The next panel: down its group, and then on to the next group."""
        self.panels.append(Panel(self, len(self.panels) + 1, title, x, y))
        return self.panels[-1]

    def pin(self, point: int | None) -> None:
        """Mark where each panel sends this point of x."""
        for panel in self.panels if point is not None else ():
            for track in panel.tracks:
                x, y, _ = track.follow(np.array([point]))
                panel.line(x[0], y[0], "pinned point", Style(track.colour), 2.2, markers=True, hover=False)

    @property
    def meta(self) -> dict[str, Any]:
        return {
            "title": escaped(self.title),
            "heights": self.heights,
            "columns": min(self.per_row, -(-len(self.panels) // len(self.heights))),
            "panels": [escaped(panel.title) for panel in self.panels],
            "legend": sorted(self.in_legend),
        }

    def figure(self) -> go.Figure:
        layout = {
            "template": {},
            "barmode": "overlay",
            "hovermode": "closest",
            "hoverlabel": {"namelength": -1},
            "showlegend": bool(self.in_legend),
            "meta": self.meta,
            **{f"xaxis{panel.suffix}": panel.x for panel in self.panels},
            **{f"yaxis{panel.suffix}": panel.y for panel in self.panels},
            **self.layout,
        }
        parts = {"data": self.traces, "layout": placed(layout, FULL_WIDTH), "frames": self.frames}
        return go.Figure(parts, _validate=False)
