"""One look for light and dark pages, from the colour-blind-safe sets of Okabe and Ito, and of Paul Tol."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

INK = "#7d848d"
FAINT = "rgba(125,132,141,0.22)"
X_COLOUR = "#6f7883"
Y_COLOUR = "#9aa1a9"
HIGHLIGHT = "rgba(240,210,50,0.25)"
SELECTED = "#E0218A"
GOOD = "#009E73"
BAD = "#D55E00"
SHADE: list[list[Any]] = [[0, "rgba(110,125,145,0.03)"], [1, "rgba(110,125,145,0.8)"]]
BLUES: list[list[Any]] = [[0, "#f1f6fb"], [0.5, "#7fb6dc"], [1, "#08519c"]]
SYMBOL_COLOURS = ["#2166ac", "#5a9fcd", "#b5d7e8", "#dddddd", "#fbc9ac", "#e58267", "#b2182b"]

_METHOD_COLOURS = {
    "DTW": "#0072B2", "shapeDTW": "#009E73", "MPDTW": "#D55E00", "DDTW": "#56B4E9", "WDTW": "#6f5fc6",
    "ADTW": "#E69F00", "LCSS": "#999933", "ERP": "#44AA99", "MSM": "#CC79A7", "TWE": "#AA4499",
    "Euclidean": "#8a8a8a", "LB_Keogh": "#b59f5b", "DTD": "#4477AA", "CID": "#CC6677", "SIMshape": "#77AADD",
    "SIMscl": "#a83a6b", "Vote": "#8e44ad", "MiniRocket": "#EE6677", "WEASEL": "#c9a800", "BOSS": "#228833",
    "ResNet": "#33BBEE", "Words": "#882255", "Quantiles": "#997700", "Slopes": "#117733", "Spectrum": "#6699CC",
}  # fmt: skip
_CYCLE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#6f5fc6", "#999933", "#8a8a8a"]
_MARKERS = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x", "star"]
_DASHES = ["solid", "dash", "dot", "dashdot"]


@dataclass(frozen=True)
class Style:
    colour: str = INK
    marker: str = "circle"
    dash: str = "solid"


def class_style(place: int) -> Style:
    """Nine colours by eight markers: 72 classes before a pair repeats."""
    return Style(_CYCLE[place % len(_CYCLE)], _MARKERS[place % len(_MARKERS)])


def method_colour(label: str) -> str:
    name = label.split(" ")[0].rstrip(",")
    return _METHOD_COLOURS.get(name) or _CYCLE[3 + sum(name.encode()) % (len(_CYCLE) - 3)]


def method_styles(labels: Mapping[str, Any] | list[str]) -> dict[str, Style]:
    """A measure has one colour everywhere; its other settings in one figure differ by dash."""
    styles: dict[str, Style] = {}
    for place, label in enumerate(labels):
        colour = method_colour(label)
        earlier = sum(style.colour == colour for style in styles.values())
        styles[label] = Style(colour, _MARKERS[place % len(_MARKERS)], _DASHES[earlier % len(_DASHES)])
    return styles


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({','.join(str(int(colour[k : k + 2], 16)) for k in (1, 3, 5))},{opacity})"


def rgba(colour: str) -> tuple[float, float, float, float]:
    """From 0 to 1."""
    red, green, blue, opacity = map(
        float, (translucent(colour, 1) if colour.startswith("#") else colour)[5:-1].split(",")
    )
    return red / 255, green / 255, blue / 255, opacity


def escaped(text: str) -> str:
    """Plotly reads tags and %{...} in text, so a user's words are escaped on the way in."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;").replace("\n", "<br>")


def plain(text: str | None) -> str:
    return html.unescape((text or "").replace("<br>", "\n"))


def shortened(text: str, most: int = 32) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
