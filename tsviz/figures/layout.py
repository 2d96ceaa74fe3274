"""Placing a figure's panels for a given width. All that this needs is in the figure's `layout.meta`."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tsviz.figures.theme import escaped, plain

FULL_WIDTH = 1000  # pixels; the layout for this also serves anything wider
_LEAST_PANEL_WIDTH = 290
_LEFT = 62
_RIGHT = 16
_BETWEEN = 74
_BELOW = 58
_TITLE_LINE = 18
_LEGEND_LINE = 22
_CHARACTER = 6.6
_SLIDER = 70


def columns_at(meta: dict[str, Any], width: int) -> int:
    return max(1, min(meta["columns"], width // _LEAST_PANEL_WIDTH))


def title_lines(title: str, meta: dict[str, Any], width: int) -> tuple[list[str], list[str]]:
    """A panel's heading and the lines under it, wrapped to the panel."""
    room = max(16, int((width - _LEFT + _BETWEEN / 2) / columns_at(meta, width) / _CHARACTER) - 4)
    heading, _, rest = title.partition("\n")
    return textwrap.wrap(heading, room - 3), [part for line in rest.splitlines() for part in textwrap.wrap(line, room)]


def _title(suffix: str, heading: list[str], rest: list[str]) -> dict[str, Any]:
    text = "<br>".join([f"<b>{escaped(chr(10).join(heading))}</b>", *map(escaped, rest)])
    corner = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain", "x": 0, "y": 1}
    anchors = {"xanchor": "left", "yanchor": "bottom", "align": "left"}
    return {"text": text, "showarrow": False, "font": {"size": 12}, **corner, **anchors}


def _legend_height(entries: list[str], width: int) -> int:
    """Plotly gives every entry of a wrapped legend the width of the longest."""
    sizes = [len(plain(name)) * _CHARACTER + 52 for name in entries]
    if sum(sizes) <= width - _LEFT:
        return _LEGEND_LINE if entries else 0
    return _LEGEND_LINE * -(-len(sizes) // max(1, int((width - _LEFT - _RIGHT) / max(sizes))))


def placed(layout: dict[str, Any], width: int) -> dict[str, Any]:
    """The layout with its panels, titles and legend placed. Groups of panels wrap, and each stays a stack."""
    meta = layout["meta"]
    layout = dict(layout)
    stack = len(meta["heights"])
    columns = columns_at(meta, width)
    titles = [title_lines(plain(title), meta, width) for title in meta["panels"]]
    cells = [(k // stack // columns * stack + k % stack, k // stack % columns) for k in range(len(titles))]
    lines = np.zeros(max(row for row, _ in cells) + 1, int)
    for (row, _), (heading, rest) in zip(cells, titles, strict=True):
        lines[row] = max(lines[row], len(heading) + len(rest))
    heights = np.resize(meta["heights"], len(lines))
    bottoms = np.cumsum(heights + lines * _TITLE_LINE + _BELOW) - _BELOW - lines[0] * _TITLE_LINE
    total = int(bottoms[-1])
    gap = _BETWEEN / (width - _LEFT - _RIGHT)
    step, layout["annotations"] = (1 + gap) / columns, []
    for place, ((row, column), title) in enumerate(zip(cells, titles, strict=True)):
        suffix = str(place + 1) if place else ""
        bottom = 1 - float(bottoms[row]) / total
        across = [column * step, min(1, (column + 1) * step - gap)]
        up = [bottom, min(1, bottom + heights[row] / total)]
        for axis, domain in ("x", across), ("y", up):
            layout[f"{axis}axis{suffix}"] = layout[f"{axis}axis{suffix}"] | {"domain": list(map(float, domain))}
        if title[0]:
            layout["annotations"].append(_title(suffix, *title))
    top = int(lines[0]) * _TITLE_LINE + 12
    below = _BELOW - 10 + _legend_height(meta["legend"], width) + (_SLIDER if layout.get("sliders") else 0)
    legend = {"orientation": "h", "x": 0, "xanchor": "left", "y": -(_BELOW - 10) / total, "yanchor": "top"}
    return layout | {
        "height": total + top + below,
        "margin": {"l": _LEFT, "r": _RIGHT, "t": top, "b": below},
        "legend": legend | {"title": {"text": ""}},
    }


def restacked(figure: go.Figure, width: int) -> go.Figure:
    """A new figure, laid out for this many pixels."""
    parts = {
        "data": [trace.to_plotly_json() for trace in figure.data],
        "layout": placed(figure.layout.to_plotly_json(), min(int(width), FULL_WIDTH)),
        "frames": [frame.to_plotly_json() for frame in figure.frames],
    }
    return go.Figure(parts, _validate=False)
