"""Making a figure light enough to repaint at once."""

import base64
import io
from typing import Any

import numpy as np
import plotly.graph_objects as go
from PIL import Image

from tsviz.figures.layout import placed
from tsviz.figures.sheet import heat_extent
from tsviz.figures.theme import rgba

_MOST_CELLS = 4000


def heatmap_png(trace: dict[str, Any], upwards: bool, least_side: int = 400) -> str:
    """As a data address. A small one is enlarged to about `least_side`, so that the browser does not blur it."""
    levels = np.clip(
        (np.asarray(trace["z"])[:: -1 if upwards else 1] - trace["zmin"]) / (trace["zmax"] - trace["zmin"]), 0, 1
    )
    places, colours = zip(*trace["colorscale"], strict=True)
    palette = np.column_stack(
        [
            np.interp(np.linspace(0, 1, 63), places, channel)
            for channel in np.transpose([rgba(each) for each in colours])
        ]
    )
    image = Image.fromarray(np.nan_to_num(1.5 + levels * 62).astype(np.uint8))
    file = io.BytesIO()
    clear_for_nan = bytes(4)
    image.putpalette(clear_for_nan + (palette * 255).round().astype(np.uint8).tobytes(), "RGBA")
    enlarge = max(1, least_side // max(image.size))
    image.resize((image.width * enlarge, image.height * enlarge), Image.Resampling.NEAREST).save(
        file, "PNG", compress_level=1
    )
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def for_screen(figure: go.Figure, width: int, **changes: Any) -> go.Figure:
    """Laid out for this width, with `changes` to its layout.

    Large heatmaps become palette PNGs, which are a tenth of the size and of the time.
    """
    layout = placed(figure.layout.to_plotly_json(), width) | changes
    traces = []
    for trace in (each.to_plotly_json() for each in figure.data):
        if trace["type"] != "heatmap" or np.size(trace["z"]) <= _MOST_CELLS:
            traces.append(trace)
            continue
        left, right = heat_extent(trace["x"])
        low, high = heat_extent(trace["y"])
        start, end = layout[f"yaxis{trace['yaxis'][1:]}"]["range"]
        place = {
            "xref": trace["xaxis"],
            "yref": trace["yaxis"],
            "x": left,
            "y": high if start < end else low,
            "sizex": right - left,
            "sizey": high - low,
        }
        layout.setdefault("images", []).append(
            {"source": heatmap_png(trace, upwards=start < end), "sizing": "stretch", "layer": "below", **place}
        )
        # An axis is drawn only if some trace uses it.
        traces.append(
            {
                "type": "scatter",
                "x": [None],
                "y": [None],
                "xaxis": trace["xaxis"],
                "yaxis": trace["yaxis"],
                "showlegend": False,
            }
        )
    return go.Figure({"data": traces, "layout": layout, "frames": figure.frames}, _validate=False)
