"""Figures that show how MPDTW sees a series."""

import numpy as np

from tsviz.figures.pairs import TIME, draw_window
from tsviz.figures.sheet import SCREEN_POINTS, Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import (
    INK,
    SYMBOL_COLOURS,
    X_COLOUR,
    Y_COLOUR,
    Style,
    method_colour,
)
from tsviz.studies.patterns import SYMBOLS, Patterns

_SYMBOL_SCALE = [[(k + edge) / len(SYMBOLS), colour] for k, colour in enumerate(SYMBOL_COLOURS) for edge in (0, 1)]


@drawing
def word(result: Patterns) -> Sheet:
    """From a point's window to its word, as in the paper's Fig. 4."""
    sheet, colour = Sheet("Local morphological pattern", (270,), 2), method_colour("MPDTW")
    (times, values), (trend_times, trend, reach) = result.window(), result.trend()
    centre = result.pair.x[result.point]
    draw_window(
        sheet.panel(f"Point {result.point} and its window", TIME, "Value"),
        result.pair.x,
        "x",
        result.point,
        times[0],
        len(times),
        colour,
    )
    panel = sheet.panel(f'Its word: "{result.word}"' if len(trend) <= 32 else "Its word", TIME, "Value")
    panel.band(trend_times, centre - reach, centre + reach, "slopes within ±ε", colour, legend=True)
    panel.segments(times[0], centre, times[-1], centre, "level of the point", Style(INK, dash="dot"))
    panel.line(times, values, "window", Style(Y_COLOUR), 1.2, legend=True)
    panel.line(trend_times, trend, "Haar trend", Style("#0072B2", "square"), markers=True, legend=True)
    panel.markers([result.point], [centre], "the point", Style(colour), 9, legend=True)
    low, high = min(values.min(), centre - reach.max()), max(values.max(), centre + reach.max())
    panel.text(trend_times, trend + 0.08 * (high - low), list(result.word), size=14)
    panel.limits(y=(low - 0.05 * (high - low), high + 0.15 * (high - low) + (high == low)))
    return sheet


@drawing
def symbols(result: Patterns) -> Sheet:
    """Every point's word as a strip, beside the classic MP and SAX encodings."""
    sheet, x = Sheet("Symbols", (90, 130, 50)), result.pair.x
    times = np.linspace(0, len(x) - 1, min(len(x), SCREEN_POINTS)).round().astype(int)
    series = sheet.panel("The series", "", "Value")
    series.series(x, "x", Style(X_COLOUR))
    strip = sheet.panel("LMP: a word for each point", "", "Letter")
    strip.heat(result.codes[:, times], "LMP", _SYMBOL_SCALE, (-3.5, 3.5), times, np.arange(1, len(result.codes) + 1))
    others = sheet.panel("One symbol a point: MP codes the change, SAX the level", TIME)
    others.heat([result.sax()[times], result.classic()[times]], "SAX and MP", _SYMBOL_SCALE, (-3.5, 3.5), times)
    others.ticks("y", [0, 1], ["SAX", "MP"])
    others.limits(y=(-0.5, 1.5))
    strip.limits(y=(0.5, len(result.codes) + 0.5))
    for symbol, colour in zip(SYMBOLS, SYMBOL_COLOURS, strict=True):
        others.key(symbol, Style(colour, "square"))
    for panel in series, strip, others:
        panel.limits(x=(-0.5, len(x) - 0.5))
    return sheet


@drawing
def cost_shares(result: Patterns) -> Sheet:
    """How often each symbol occurs, and how the cost along the path divides into value and shape."""
    sheet = Sheet("Symbol counts and cost", (230,), 2)
    counts = sheet.panel(
        "How often each symbol occurs", "Symbol (a: far below the point, g: far above)", "Share of symbols (%)"
    )
    counts.bars(range(len(SYMBOLS)), 100 * result.shares, "share", SYMBOL_COLOURS)
    counts.ticks("x", range(len(SYMBOLS)), list(SYMBOLS))
    costs = sheet.panel(f"Shape is {result.shape_share:.1%} of the cost", "Step along the path", "Accumulated cost")
    steps = np.linspace(0, len(result.value_costs) - 1, min(len(result.value_costs), SCREEN_POINTS)).astype(int)
    value, shape = np.cumsum(result.value_costs)[steps], np.cumsum(result.shape_costs)[steps]
    costs.line(steps, value, "value", Style("#0072B2"), 2, legend=True)
    costs.line(steps, shape, "shape", Style(method_colour("MPDTW")), 2, legend=True)
    return sheet
