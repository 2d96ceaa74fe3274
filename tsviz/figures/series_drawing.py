"""The parts that every picture of a pair is made of."""

import numpy as np

from tsviz.engine.cost_table import band_limits
from tsviz.figures.sheet import SCREEN_POINTS, Panel, Track, for_drawing, joined
from tsviz.figures.theme import HIGHLIGHT, INK, SHADE, X_COLOUR, Y_COLOUR, Style, translucent
from tsviz.measures import Alignment, Measure
from tsviz.series import resample
from tsviz.studies.chosen_pair import matched_span

TIME = "Time (points)"
TIME_X = "Time in x (points)"
TIME_Y = "Time in y (points)"
VALUE = "Value (x raised)"
_LINKS = 90
_MARKER_PEN = "rgba(240,200,30,0.6)"


def padded(low: float, high: float, below: float = 0.08, above: float = 0.08) -> tuple[float, float]:
    """An axis' range with some room at both ends, even around a constant."""
    span = (high - low) or 1
    return low - below * span, high + above * span


def _spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def strongest_stretches(costs: np.ndarray) -> list[tuple[int, int]]:
    """The first and last point of each stretch that belongs to the costliest fifth of a series, roughly."""
    reach = max(1, len(costs) // 40)
    sums = np.pad(costs, (reach + 1, reach), "symmetric").cumsum()
    smooth = sums[2 * reach + 1 :] - sums[: -2 * reach - 1]
    marked = (smooth >= np.quantile(smooth, 0.8)) & (smooth > 1.1 * smooth.mean())
    edges = np.flatnonzero(np.diff(np.r_[False, marked, False])).reshape(-1, 2)
    return [(int(first), int(end) - 1) for first, end in edges]


def mark_stretches(panel: Panel, values: np.ndarray, stretches: list[tuple[int, int]], name: str) -> None:
    """As with a marker pen, from each first to each last point."""
    if points := [first + for_drawing(values[first : last + 1], 200) for first, last in stretches]:
        heights = joined([values[each] for each in points])
        panel.line(joined(points), heights, name, Style(_MARKER_PEN), 8, hover=False, legend=True)


def draw_links(
    panel: Panel,
    x: np.ndarray,
    y: np.ndarray,
    alignment: Alignment,
    style: Style,
    shaded: list[tuple[int, int]] | None = None,
    name: str = "",
    shaded_as: str = "paths disagree",
) -> None:
    """x above y, with a line for some of the matches. Merges and splits are dotted, and skipped points crossed out."""
    height = max(np.ptp(x), np.ptp(y)) or 1.0
    raised = y.max() - x.min() + 0.25 * height
    low = y.min() - 0.08 * height
    high = x.max() + raised + 0.08 * height
    mark_stretches(panel, x + raised, shaded or [], shaded_as)
    shown = np.zeros(len(alignment.path), bool)
    shown[_spread(len(shown), _LINKS)] = True
    for kind, dash, colour in (
        ("match", "solid", style.colour),
        ("merge", "dot", "#0072B2"),
        ("split", "dash", "#E69F00"),
    ):
        i, j = alignment.path[shown & (alignment.kinds == kind)].T
        if len(i) or kind == "match":
            panel.segments(
                i,
                x[i] + raised,
                j,
                y[j],
                kind,
                Style(translucent(colour, 0.75), dash=dash),
                0.8,
                legend=kind != "match",
            )
    panel.series(x, "x", Style(X_COLOUR), raised=raised)
    panel.series(y, "y", Style(X_COLOUR))
    for side, (which, values) in enumerate((("x", x + raised), ("y", y))):
        skipped = alignment.path[np.isin(alignment.kinds, (f"skip {which}", "skip both")), side]
        if len(skipped := skipped[_spread(len(skipped), 3 * _LINKS)]):
            panel.markers(skipped, values[skipped], "skipped", Style("#D55E00", "x"), 5, legend=True)
    middles = y.min() + np.ptp(y) / 2, x.min() + np.ptp(x) / 2 + raised
    panel.ticks("y", middles, ["y", "x"])
    panel.limits(y=(low, high), x=(-0.5, max(len(x), len(y)) - 0.5))

    def follow(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
        first, last = matched_span(alignment, points)
        on_x = np.array([points, x[points] + raised])
        ends = [np.where(end < 0, on_x, [end, y[end]]) for end in (first, last)]
        across, up = np.stack([ends[0], on_x, ends[1]], axis=-1)
        return across, up, _matches_in_words(points, first, last)

    panel.tracks.append(Track(name, style.colour, follow))


def _matches_in_words(points: np.ndarray, first: np.ndarray, last: np.ndarray) -> list[str]:
    return [
        f"x {point} → " + ("no match" if a < 0 else f"y {a}" if a == b else f"y {a} to {b}")
        for point, a, b in zip(points.tolist(), first.tolist(), last.tolist(), strict=True)
    ]


def draw_path(
    panel: Panel, alignment: Alignment, name: str, style: Style, width: float = 2, legend: bool = False
) -> None:
    kept = _spread(len(alignment.path), 2 * SCREEN_POINTS)
    panel.line(
        alignment.path[kept, 0],
        alignment.path[kept, 1],
        name,
        style,
        width,
        values=alignment.costs[kept],
        legend=legend,
    )

    def follow(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Up from the axis of x to the path, and across to the axis of y."""
        first, last = matched_span(alignment, points)
        edge = np.full(len(points), -0.5)
        across = np.column_stack((points, points, points, edge))
        up = np.column_stack((edge, last, first, first))
        return (
            np.where(first[:, None] < 0, points[:, None], across),
            up.clip(-0.5),
            _matches_in_words(points, first, last),
        )

    panel.tracks.append(Track(name, style.colour, follow))


def frame_table(panel: Panel, n: int, m: int) -> None:
    panel.limits((-0.5, n - 0.5), (-0.5, m - 0.5))


def draw_costs(panel: Panel, alignment: Alignment, measure: Measure, n: int, m: int, name: str, style: Style) -> None:
    """The cost of every match, with the band and the path."""
    assert alignment.grid is not None
    costs = alignment.grid.costs.T
    panel.heat(
        costs,
        "cost of a match",
        SHADE,
        (0, np.quantile(costs[np.isfinite(costs)][::3], 0.9)),
        alignment.grid.rows,
        alignment.grid.columns,
    )
    panel.key("costly match", Style(SHADE[-1][1], "square"))
    if (window := getattr(measure, "window", 1)) < 1:
        lost = 2 * getattr(measure, "trimmed", 0)
        offsets = np.add(band_limits(n - lost, m - lost, window), (-0.5, 0.5))
        panel.segments(0, offsets, n, n + offsets, "band", Style(INK, dash="dash"), legend=True)
    draw_path(panel, alignment, name, style)
    frame_table(panel, n, m)


def draw_point_to_point(panel: Panel, x: np.ndarray, y: np.ndarray, measure: Measure, style: Style) -> None:
    """Both series on one time axis, with their gap; or with the envelope that the other series leaves further."""
    series = {"x": resample(x, max(len(x), len(y))), "y": resample(y, max(len(x), len(y)))}
    outer, low, high = series["x"], series["y"], series["y"]
    if hasattr(measure, "envelope"):
        sides = {name: (series[other], *measure.envelope(series[name])) for name, other in ("yx", "xy")}
        name = max(sides, key=lambda name: ((sides[name][0] - np.clip(*sides[name])) ** 2).sum())
        outer, low, high = sides[name]
        kept = for_drawing(outer)
        panel.band(kept, low[kept], high[kept], f"envelope of {name}", Y_COLOUR, 0.3, legend=True)
    kept = for_drawing(outer)
    panel.band(kept, outer[kept], np.clip(outer, low, high)[kept], "difference", style.colour, 0.4)
    panel.series(series["y"], "y", Style(X_COLOUR, dash="dot"), 1.3, legend=True)
    panel.series(series["x"], "x", Style(X_COLOUR), legend=True)


def draw_many(
    panel: Panel, series: list[np.ndarray], name: str, style: Style, width: float = 1, legend: bool = False
) -> None:
    kept = [for_drawing(values, 600) for values in series]
    lines = [values[each] for values, each in zip(series, kept, strict=True)]
    panel.line(
        joined(kept),
        joined(lines),
        name,
        style,
        width,
        hover=False,
        legend=legend,
        markers=all(len(each) == 1 for each in kept),
    )


def draw_window(panel: Panel, values: np.ndarray, name: str, point: int, first: int, length: int, colour: str) -> None:
    panel.boxes(
        [(max(0, first) - 0.5, min(len(values), first + length) - 0.5)], values.min(), values.max(), "window", HIGHLIGHT
    )
    panel.series(values, name, Style(X_COLOUR))
    panel.markers([point], [values[point]], "the point", Style(colour), 9)
    panel.limits((-0.5, len(values) - 0.5), padded(values.min(), values.max()))
