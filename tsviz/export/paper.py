"""Draws our Plotly figures with matplotlib, which writes PDF, SVG and PNG with no browser and no network."""

import io
import itertools
import textwrap
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
import plotly.graph_objects as go
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tsviz.errors import InputError
from tsviz.figures.sheet import heat_extent
from tsviz.figures.theme import INK, plain, rgba

Spec = dict[str, Any]
_POINTS_A_PIXEL = 0.55
_MOST_PIXELS = 100_000_000
_FOOTER_SIZE = 5.5  # points
_FOOTER_MARGIN = 0.05  # inches
_MEASURING_DPI = 600
_MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "triangle-down": "v",
    "cross": "P",
    "x": "X",
    "star": "*",
}
_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-."}
_WIDE_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Hiragino Sans",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
)
_drawing = threading.Lock()  # matplotlib's settings are global


@cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed)],
        "font.size": 7, "axes.titlesize": 7, "xtick.labelsize": 6.5, "ytick.labelsize": 6.5,
        "axes.linewidth": 0.5, "xtick.major.width": 0.5, "ytick.major.width": 0.5,
        "xtick.major.size": 2, "ytick.major.size": 2,
        "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True, "axes.labelpad": 2,
        "text.parse_math": False, "text.usetex": False,
        "text.hinting": "no_hinting",  # so that measured text is as wide at every dpi
        "pdf.fonttype": 42,  # publishers reject Type 3
        "svg.hashsalt": "tsviz",
    }  # fmt: skip


def _scatter(axes: Axes, trace: Spec) -> Any:
    x = np.asarray(trace["x"], float)
    y = np.asarray(trace["y"], float)
    mode = trace["mode"]
    if mode == "text":
        vertical, horizontal = trace["textposition"].split()
        anchors: Any = {
            "ha": {"right": "left", "left": "right"}.get(horizontal, "center"),
            "va": {"bottom": "top", "top": "bottom"}.get(vertical, "center"),
        }
        font = trace["textfont"]
        for across, up, text in zip(x, y, trace["text"], strict=True):
            axes.text(
                across,
                up,
                plain(text),
                color=font.get("color", "black"),
                size=font["size"] * _POINTS_A_PIXEL,
                in_layout=False,
                **anchors,
            )
        return None
    if "fill" in trace:
        parts = [part[np.isfinite(x[part])] for part in np.split(np.arange(len(x)), np.flatnonzero(np.isnan(x)))]
        return [
            axes.fill(x[part], y[part], color=rgba(trace["fillcolor"]), linewidth=0, zorder=2)[0] for part in parts
        ][-1]
    line = trace.get("line", {})
    marker = trace["marker"]
    symbol = marker["symbol"]
    colour = rgba(marker["color"])
    return axes.plot(
        x,
        y,
        color=colour,
        linestyle=_DASHES[line["dash"]] if "lines" in mode else "",
        linewidth=line.get("width", 1) * _POINTS_A_PIXEL,
        solid_capstyle="butt",
        marker=_MARKERS[symbol.removesuffix("-open")] if "markers" in mode else "",
        markersize=marker["size"] * _POINTS_A_PIXEL * 0.9,
        markerfacecolor="none" if symbol.endswith("-open") else colour,
        markeredgewidth=0.8 if symbol.endswith("-open") else 0,
    )[0]


def _bar(axes: Axes, trace: Spec) -> Any:
    return axes.bar(
        trace["x"], trace["y"], trace["width"], color=[rgba(each) for each in np.atleast_1d(trace["marker"]["color"])]
    )


def _heatmap(axes: Axes, trace: Spec) -> None:
    colours = LinearSegmentedColormap.from_list("", [(place, rgba(colour)) for place, colour in trace["colorscale"]])
    extent = (*heat_extent(trace["x"]), *heat_extent(trace["y"]))
    axes.imshow(
        trace["z"],
        colours,
        vmin=trace["zmin"],
        vmax=trace["zmax"],
        extent=extent,
        origin="lower",
        aspect="auto",
        interpolation="none",
    )


def _style_axis(axes: Axes, side: str, spec: Spec, inches: float) -> None:
    axis = getattr(axes, f"{side}axis")
    axis.set_label_text(textwrap.fill(plain(spec["title"]["text"]), max(18, int(inches * 17))))
    if spec.get("type") == "log":
        getattr(axes, f"set_{side}scale")("log")
        axis.set_major_locator(
            mpl.ticker.LogLocator(subs=(1, 2, 5) if np.ptp(np.log10(axis.get_view_interval())) < 2.5 else (1,))
        )
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    elif "tickvals" in spec:
        labels = [plain(text) for text in spec["ticktext"]]
        widths = [max(map(len, label.split("\n"))) for label in labels]
        crowded = side == "x" and any((a + b) / 2 * len(labels) > inches * 18 for a, b in itertools.pairwise(widths))
        axis.set_ticks(
            spec["tickvals"],
            [label.replace("\n", " ") for label in labels] if crowded else labels,
            rotation=90 if crowded else 0,
        )
    else:
        axis.set_major_locator(MaxNLocator(max(2, min(7, round(inches * 2.2))), steps=[1, 2, 5, 10]))
    if "range" in spec:
        getattr(axes, f"set_{side}lim")(spec["range"])
    if spec["showgrid"]:
        axis.grid(color="#e3e3e3", linewidth=0.5)
    if not spec["ticks"]:
        axis.set_tick_params(length=0)
    axes.spines["bottom" if side == "x" else "left"].set(
        visible=spec["showline"], color="black" if spec["linecolor"] == INK else spec["linecolor"]
    )


def _arrange(meta: Spec, width: float, has_text: bool) -> tuple[list[tuple[int, int]], list[float]]:
    """Each panel's (row, column), and each row's height in inches. A narrow figure stacks its groups.

    A group of two then lies side by side, unless text is written in the panels, which needs the whole width.
    """
    stack = len(meta["heights"])
    count = len(meta["panels"])
    columns = meta["columns"]
    if width < 5 and columns > 1 and stack == 2 and not has_text:
        return [divmod(k, 2) for k in range(count)], [1.05] * (count // 2)
    columns = columns if width >= 5 else 1
    cells = [(k // stack // columns * stack + k % stack, k // stack % columns) for k in range(count)]
    return cells, [meta["heights"][row % stack] / (150 if width >= 5 else 175) for row in range(cells[-1][0] + 1)]


def _title(axes: Axes, title: str, inches: float) -> int:
    """A bold first line above the plain ones. Returns the number of lines."""
    heading, *rest = (
        textwrap.fill(line, int(inches * (21 if number else 16))) for number, line in enumerate(title.split("\n"))
    )
    below = "\n".join(rest)
    lines = len(below.splitlines())
    if below:
        axes.annotate(below, (0, 1), (0, 3), "axes fraction", "offset points", va="bottom", size=6.5, linespacing=1.15)
    axes.set_title(heading, loc="left", weight="bold", pad=5 + 7.8 * lines if below else 4)
    return lines + len(heading.splitlines())


def _add_footer(page: Figure, text: str, width: float) -> float:
    """Write it at the foot of the page, wrapped by its measured width. Returns its height in inches."""
    if not text:
        return 0
    margin = _FOOTER_MARGIN
    ruler = RendererAgg(1, 1, _MEASURING_DPI)
    label = page.text(margin, margin, "", size=_FOOTER_SIZE, color="#555555", va="bottom")
    label.set_transform(page.dpi_scale_trans)
    characters = int(width * 28)  # more than a line of ordinary text holds
    while True:
        label.set_text(textwrap.fill(text, characters, break_on_hyphens=False))
        box = label.get_window_extent(ruler, _MEASURING_DPI)
        across = box.width / _MEASURING_DPI
        if across <= width - 3 * margin:
            return box.height / _MEASURING_DPI + 2 * margin
        characters = min(characters - 1, int(characters * width / across))


def _add_legend(page: Figure, entries: dict[str, Any], width: float, bottom: float) -> float:
    """Place it `bottom` inches above the foot of the page. Returns its height in inches."""
    if not entries:
        return 0
    # Labels are set afterwards, since matplotlib hides those that start with an underscore.
    legend = page.legend(
        entries.values(),
        ["M" * len(name) for name in entries],
        loc="lower center",
        bbox_to_anchor=(width / 2, bottom),
        bbox_transform=page.dpi_scale_trans,
        borderaxespad=0,
        ncols=max(1, min(len(entries), int(width * 17 / (max(map(len, entries)) + 5)))),
        frameon=False,
        handlelength=1.6,
        columnspacing=1.2,
    )
    for text, name in zip(legend.get_texts(), entries, strict=True):
        text.set_text(name)
    return legend.get_window_extent(RendererAgg(1, 1, page.dpi)).height / page.dpi


def _build(figure: go.Figure, footer: str, width: float) -> Figure:
    layout = figure.layout.to_plotly_json()
    traces = [trace.to_plotly_json() for trace in figure.data]
    cells, heights = _arrange(layout["meta"], width, any(trace.get("mode") == "text" for trace in traces))
    columns = max(column for _, column in cells) + 1
    inches = width / columns - 0.45
    page = Figure(layout="compressed")
    grid = page.add_gridspec(len(heights), columns, height_ratios=heights)
    room = [0.0] * len(heights)
    legend: dict[str, Any] = {}
    for place, ((row, column), title) in enumerate(zip(cells, layout["meta"]["panels"], strict=True)):
        axes = page.add_subplot(grid[row, column])
        number = str(place + 1) if place else ""
        for trace in (each for each in traces if each["xaxis"] == f"x{number}"):
            artist = {"scatter": _scatter, "bar": _bar, "heatmap": _heatmap}[trace["type"]](axes, trace)
            if trace["showlegend"]:
                legend[plain(trace["name"])] = artist
        _style_axis(axes, "x", layout[f"xaxis{number}"], inches)
        _style_axis(axes, "y", layout[f"yaxis{number}"], heights[row] + 0.3)
        if "scaleanchor" in layout[f"yaxis{number}"]:
            axes.set_aspect("equal")
        upright = [len(label.get_text()) for label in axes.get_xticklabels() if label.get_rotation()]
        room[row] = max(room[row], 0.055 * max(upright, default=0) + 0.115 * _title(axes, plain(title), inches + 0.2))
    below = _add_footer(page, footer, width)
    below += _add_legend(page, legend, width, below)
    height = below + sum(heights) + 0.42 * len(heights) + sum(room) + 0.05
    page.set_size_inches(width, height)
    page.set_layout_engine("compressed", rect=(0, below / height, 1, 1 - below / height))
    if any(axes.get_aspect() != "auto" for axes in page.axes):
        page.draw_without_rendering()  # square panels take a second pass to settle
    return page


def draw(figure: go.Figure, footer: str, format: str, width: float, dpi: int) -> bytes:
    with _drawing, mpl.rc_context(_settings()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Attempting to set identical|constrained_layout not applied")
        page = _build(figure, footer, width)
        file = io.BytesIO()
        if format == "png" and page.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
            raise InputError(
                f"At {dpi} dpi this figure would have over {_MOST_PIXELS:,} pixels. Lower the dpi, or save it as PDF."
            )
        page.savefig(
            file, format=format, dpi=dpi, metadata={"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
        )
    return file.getvalue()
