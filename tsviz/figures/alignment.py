"""Figures of alignments: side by side, overlaid, scrubbed, and against a known truth."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from tsviz.figures.pairs import (
    TIME,
    TIME_X,
    TIME_Y,
    draw_costs,
    draw_links,
    draw_path,
    draw_point_to_point,
    frame_table,
)
from tsviz.figures.sheet import Sheet, for_drawing
from tsviz.figures.theme import FAINT, HIGHLIGHT, INK, Style, escaped, method_styles, shortened
from tsviz.studies.alignment import Comparison, Scrub, longest_run
from tsviz.studies.result import Row, brief
from tsviz.studies.truth import STRENGTHS, KnownTruth, TruthErrors

VALUE = "Value (x raised)"


def _numbers(row: Row) -> str:
    distance = f"{'Squared cost' if row['scale'] == 'squared' else 'Distance'} {brief(row['distance'])}"
    return f"{distance}\nMean warp {row['mean warp']:.1f}, longest run {row['longest run']}"


def alignments(result: Comparison) -> go.Figure:
    """Each measure's links between the two series, above its cost matrix, band and path."""
    sheet, styles = Sheet("Alignments", (155, 195), 3), method_styles(result.measures)
    x, y, shaded = result.pair.x, result.pair.y, result.disagreements()
    for row, (name, measure) in zip(result.rows(), result.measures.items(), strict=True):
        links = sheet.panel(f"{shortened(name, 44)}\n{_numbers(row)}", TIME, VALUE)
        draw_links(links, x, y, result.shown(name), styles[name], shaded if measure.elastic else None)
        if measure.elastic:
            draw_costs(sheet.panel("", TIME_X, TIME_Y), result.shown(name), measure, len(x), len(y), name, styles[name])
        else:
            draw_point_to_point(sheet.panel("", TIME, "Value"), x, y, measure, styles[name])
    return sheet.figure()


def paths(result: Comparison) -> go.Figure:
    """All paths in one chart, shaded where they disagree."""
    sheet, n, m = Sheet("Paths", (340,)), len(result.pair.x), len(result.pair.y)
    panel = sheet.panel("", TIME_X, TIME_Y)
    panel.boxes(
        [(a - 0.5, b + 0.5) for a, b in result.disagreements()], -0.5, m - 0.5, "paths disagree", HIGHLIGHT, legend=True
    )
    panel.segments(0, 0, n - 1, m - 1, "no warping", Style(INK, dash="dot"))
    for name, style in method_styles(result.measures).items():
        draw_path(panel, result.shown(name), name, style, legend=True)
    frame_table(panel, n, m)
    return sheet.figure()


def scrubber(result: Scrub) -> go.Figure:
    """The alignment with a slider of its own, which runs in the browser."""
    x, y, name = result.pair.x, result.pair.y, result.measure.name
    style, current = method_styles([name])[name], getattr(result.measure, result.parameter)
    symbol, rows = result.measure.parameter(result.parameter).symbol or result.parameter, result.rows()

    def draw(value: Any) -> Sheet:
        sheet, alignment = Sheet("Scrub", (270,), 2), result.alignments[value].of_channel(result.pair.channel)
        draw_links(sheet.panel(name, TIME, VALUE), x, y, alignment, style)
        table = sheet.panel("Path", TIME_X, TIME_Y)
        table.segments(0, 0, len(x) - 1, len(y) - 1, "no warping", Style(FAINT))
        draw_path(table, alignment, "path", style)
        frame_table(table, len(x), len(y))
        row = rows[list(result.alignments).index(value)]
        lines = f"Distance {brief(row['distance'])}", f"Mean warp {row['mean warp']:.1f}"
        words = "\n".join(f"\u2002{line}" for line in (*lines, f"Longest run {longest_run(alignment)}"))
        table.text([0], [0.97 * (len(y) - 1)], [words], position="bottom right")
        return sheet

    def keyed(traces: list[dict[str, Any]]) -> dict[tuple[str, int], dict[str, Any]]:
        return {
            (trace["name"], [other["name"] for other in traces[:k]].count(trace["name"])): trace
            for k, trace in enumerate(traces)
        }

    drawn = {value: keyed(draw(value).traces) for value in result.alignments}
    # Frames address traces by position, so every frame lists those that any frame has.
    every = {
        key: trace | {"x": [], "y": [], "showlegend": False}
        for traces in drawn.values()
        for key, trace in traces.items()
    }
    sheet, moving = draw(current), [k for k, (trace, _) in enumerate(every) if trace not in ("x", "y")]
    sheet.traces = list((every | drawn[current]).values())
    frames = []
    for number, traces in enumerate(drawn.values()):
        filled = list((every | traces).values())
        frames.append(
            {
                "name": str(number),
                "traces": moving,
                "data": [
                    {key: filled[k][key] for key in ("type", "x", "y", "text") if key in filled[k]} for k in moving
                ],
            }
        )
    jump = {"mode": "immediate", "frame": {"duration": 0, "redraw": False}, "transition": {"duration": 0}}
    steps = [
        {"label": escaped(value), "method": "animate", "args": [[str(number)], jump]}
        for number, value in enumerate(drawn)
    ]
    slider = {
        "active": list(drawn).index(current),
        "steps": steps,
        "currentvalue": {"prefix": escaped(f"{symbol} = ")},
        "pad": {"t": 48},
        "transition": {"duration": 0},
        "minorticklen": 0,
    }
    return sheet.figure(frames, sliders=[slider], showlegend=False)


def truth(result: KnownTruth) -> go.Figure:
    """Each measure's links to the warped copy, and its path beside the true one."""
    sheet, kept = Sheet("Known truth", (150, 190), 3), for_drawing(result.sources)
    for name, style in method_styles(result.measures).items():
        links = sheet.panel(f"{shortened(name, 44)}\nMean error {result.error(name):.2f} points", TIME, VALUE)
        draw_links(links, result.x, result.y, result.alignments[name], style)
        table = sheet.panel("", "Time in the original (points)", "Time in the copy (points)")
        table.line(result.sources[kept], kept, "true path", Style("rgba(125,132,141,0.45)"), 6, legend=True)
        draw_path(table, result.alignments[name], name, style, 1.5)
        frame_table(table, len(result.x), len(result.y))
    return sheet.figure()


def truth_curves(result: TruthErrors) -> go.Figure:
    """The error against the strength of the warp."""
    sheet = Sheet("Error against warp")
    panel = sheet.panel("", "Strength of the warp (spread of the log speed)", "Mean error (points)")
    for (name, style), errors in zip(method_styles(result.measures).items(), result.errors, strict=True):
        mean, spread = errors.mean(axis=1), errors.std(axis=1) / np.sqrt(max(1, errors.shape[1] - 1))
        panel.band(STRENGTHS, mean - spread, mean + spread, name, style.colour)
        panel.line(STRENGTHS, mean, name, style, markers=True, legend=True)
    panel.grid_lines()
    return sheet.figure()
