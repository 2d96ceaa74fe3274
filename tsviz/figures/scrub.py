"""An alignment with a slider of its own."""

from typing import Any

from tsviz.figures.series_drawing import (
    TIME,
    TIME_X,
    TIME_Y,
    VALUE,
    draw_links,
    draw_path,
    frame_table,
)
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import FAINT, Style, escaped, method_styles
from tsviz.measures import label
from tsviz.studies.chosen_pair import longest_run
from tsviz.studies.scrub import Scrub
from tsviz.wording import brief


@drawing
def scrubber(result: Scrub) -> Sheet:
    """The alignment with a slider of its own, which runs in the browser.

    Parameters
    ----------
    result : Scrub
        From `studies.scrub`.

    Examples
    --------
    >>> result = tsviz.studies.scrub("GunPoint", values=[0, 0.22, 0.5])
    >>> figure = tsviz.figures.scrubber(result)
    """
    x, y, name = result.pair.x, result.pair.y, result.measure.name
    style = method_styles([name])[name]
    current = getattr(result.measure, result.parameter)
    symbol = result.measure.parameter(result.parameter).symbol or result.parameter
    rows = result.rows()

    default = result.measure.parameter(result.parameter).default  # so that the title leaves it to the slider
    title = label(result.measure.replace(**{result.parameter: default}))

    def draw(value: Any) -> Sheet:
        sheet = Sheet("Scrub", (270,), 2)
        alignment = result.alignments[value].of_channel(result.pair.channel)
        draw_links(sheet.panel(title, TIME, VALUE), x, y, alignment, style)
        table = sheet.panel("Path", TIME_X, TIME_Y)
        table.segments(0, 0, len(x) - 1, len(y) - 1, "no warping", Style(FAINT))
        draw_path(table, alignment, "path", style)
        frame_table(table, len(x), len(y))
        row = rows[list(result.alignments).index(value)]
        lines = f"{symbol} = {value}", f"Distance {brief(row['distance'])}", f"Mean warp {row['mean warp']:.1f}"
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
    sheet = draw(current)
    moving = [k for k, (trace, _) in enumerate(every) if trace not in ("x", "y")]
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
    sheet.frames = frames
    sheet.layout = {"sliders": [slider], "showlegend": False}
    return sheet
