"""Figures that show how MPDTW sees a series."""

import numpy as np

from tsviz.figures.series_drawing import TIME, draw_window, padded
from tsviz.figures.sheet import SCREEN_POINTS, Panel, Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import (
    INK,
    SYMBOL_COLOURS,
    X_COLOUR,
    Y_COLOUR,
    Style,
    method_colour,
    translucent,
)
from tsviz.studies.patterns import SYMBOLS, Patterns
from tsviz.wording import brief

_MOST_LETTERS = 25
_MEANINGS = (
    "steeply below",
    "below, by just ε",
    "gently below",
    "level",
    "gently above",
    "above, by just ε",
    "steeply above",
)
_SYMBOL_SCALE = [[(k + edge) / len(SYMBOLS), colour] for k, colour in enumerate(SYMBOL_COLOURS) for edge in (0, 1)]


def _draw_spelling(panel: Panel, result: Patterns, of_match: bool, colour: str) -> None:
    """A window around its point. The axis fits the values and not ε, or a flat stretch would show nothing."""
    times, values = result.window(of_match)
    trend_times, trend, reach = result.trend(of_match)
    middle = len(times) // 2
    letters = result.match_word if of_match else result.word
    offsets = times - times[middle]
    trend_offsets = trend_times - times[middle]
    rises = values - values[middle]
    trend_rises = trend - values[middle]
    low, high = padded(rises.min(), rises.max(), above=0.25)
    panel.band(trend_offsets, np.maximum(-reach, low), np.minimum(reach, high), "slopes within ±ε", colour, legend=True)
    panel.segments(offsets[0], 0, offsets[-1], 0, "level of the point", Style(INK, dash="dot"))
    panel.line(offsets, rises, "window", Style(Y_COLOUR), 1.2, legend=True)
    panel.line(trend_offsets, trend_rises, "Haar trend", Style("#0072B2"), markers=True, legend=True)
    panel.markers([0], [0], "the point", Style(colour), 9, legend=True)
    if len(letters) <= _MOST_LETTERS:
        panel.text(trend_offsets, np.full(len(letters), high - 0.07 * (high - low)), list(letters), size=13)
    panel.limits((offsets[0] - 1, offsets[-1] + 1), (low, high))


def _draw_words(panel: Panel, result: Patterns, colour: str) -> None:
    """Both words on the ladder of all seven letters, which is also their key."""
    places = np.arange(1, len(result.codes) + 1)
    rungs = range(-3, 4)
    edge = places[-1] + 0.5
    for rung, shade in zip(rungs, SYMBOL_COLOURS, strict=True):
        panel.boxes([(0.5, edge)], rung - 0.5, rung + 0.5, "letter", translucent(shade, 0.22))
    panel.text([edge] * len(rungs), rungs, [f"\u2002{each}" for each in _MEANINGS], position="middle right", size=11)
    panel.line(
        places, result.y_codes[:, result.match], "word of y", Style(X_COLOUR, dash="dot"), markers=True, legend=True
    )
    panel.line(places, result.codes[:, result.point], "word of x", Style(colour), markers=True, legend=True)
    panel.ticks("y", rungs, list(SYMBOLS))
    panel.ticks("x", places, list(map(str, places)), 6)
    panel.limits((0.5, 0.5 + 1.6 * len(places)), (-3.5, 3.5))


@drawing
def word(result: Patterns) -> Sheet:
    """From a point's window to its word, as in the paper's Fig. 4, beside the point of y that it is matched with.

    Parameters
    ----------
    result : Patterns
        From `studies.patterns`.

    Examples
    --------
    >>> result = tsviz.studies.patterns("GunPoint")
    >>> figure = tsviz.figures.word(result)
    """
    sheet = Sheet("Local morphological pattern", (95, 190), 3)
    colour = method_colour("MPDTW")
    length = result.measure.length
    sides = ("x", result.pair.x, result.point, result.word), ("y", result.pair.y, result.match, result.match_word)
    for name, values, point, letters in sides:
        whole = sheet.panel(f"Point {point} of {name}", TIME, "Value")
        draw_window(whole, values, name, point, point - length // 2, length, colour)
        title = f'Its word: "{letters}"' if len(letters) <= _MOST_LETTERS else "Its word"
        _draw_spelling(sheet.panel(title, "Points from it", "Value, less its own"), result, name == "y", colour)
    costs = result.match_value_cost, result.match_shape_cost
    panel = sheet.panel(f"This match costs {brief(sum(costs))}", "", "Cost")
    for place, (cost, shade) in enumerate(zip(costs, ("#0072B2", colour), strict=True)):
        panel.boxes([(place - 0.25, place + 0.25)], 0, cost, "cost", shade)
    panel.text([0, 1], costs, list(map(brief, costs)), position="top center")
    panel.ticks("x", [0, 1], ["value", "shape"])
    panel.limits((-0.6, 1.6), padded(0, max(costs), 0, 0.35))
    _draw_words(sheet.panel("Both words", "Place in the word", "Letter"), result, colour)
    return sheet


@drawing
def symbols(result: Patterns) -> Sheet:
    """Every point's word as a strip, beside the classic MP and SAX encodings.

    Parameters
    ----------
    result : Patterns
        From `studies.patterns`.

    Examples
    --------
    >>> result = tsviz.studies.patterns("GunPoint")
    >>> figure = tsviz.figures.symbols(result)
    """
    sheet = Sheet("Symbols", (90, 130, 50))
    x = result.pair.x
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
    """How often each symbol occurs, and how the cost along the path divides into value and shape.

    Parameters
    ----------
    result : Patterns
        From `studies.patterns`.

    Examples
    --------
    >>> result = tsviz.studies.patterns("GunPoint")
    >>> figure = tsviz.figures.cost_shares(result)
    """
    sheet = Sheet("Symbol counts and cost", (230,), 2)
    counts = sheet.panel(
        "How often each symbol occurs", "Symbol (a: far below the point, g: far above)", "Share of symbols (%)"
    )
    counts.bars(range(len(SYMBOLS)), 100 * result.shares, "share", SYMBOL_COLOURS)
    counts.ticks("x", range(len(SYMBOLS)), list(SYMBOLS))
    costs = sheet.panel(f"Shape is {result.shape_share:.1%} of the cost", "Step along the path", "Accumulated cost")
    steps = np.linspace(0, len(result.value_costs) - 1, min(len(result.value_costs), SCREEN_POINTS)).astype(int)
    value = np.cumsum(result.value_costs)[steps]
    shape = np.cumsum(result.shape_costs)[steps]
    costs.line(steps, value, "value", Style("#0072B2"), 2, legend=True)
    costs.line(steps, shape, "shape", Style(method_colour("MPDTW")), 2, legend=True)
    return sheet
