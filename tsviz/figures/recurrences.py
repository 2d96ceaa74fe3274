"""Where a query recurs."""

import numpy as np

from tsviz.errors import InputError
from tsviz.figures.recording import Strip, Zoom, recording_strip
from tsviz.figures.series_drawing import TIME, VALUE, draw_links
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import SELECTED, Style, method_colour, shortened
from tsviz.studies.recurrences import Recurrences
from tsviz.wording import brief

MOST_ALIGNED = 6


@drawing
def places(result: Recurrences, shown: int | None = None, zoom: Zoom = None, channel: int = 0) -> Sheet:
    """One recording with the query, and under it each measure's distance along it, with its matches.

    Parameters
    ----------
    result : Recurrences
        From `studies.recurrences`.
    shown : int, optional
        The recording that is drawn; by default the query's.
    zoom : pair of int, optional
        The first point shown, and the one after the last.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.recurrences("GunPoint", stretch=(40, 110))
    >>> figure = tsviz.figures.places(result)
    """
    data = result.data
    sheet = Sheet("Matches", (170, *[70] * len(result.found)))
    shown = result.series if shown is None else data.index(shown)
    strip = recording_strip(sheet, data.collection, data.times, shown, "", data.channel_index(channel), zoom)
    if shown == result.series:
        strip.shade(np.array([result.stretch]), "query", SELECTED)
    for name, found in result.found.items():
        profile = found.profiles[shown]
        colour = method_colour(name)
        finite = np.where(np.isfinite(profile), profile, profile[np.isfinite(profile)].max())
        below = Strip.of(
            sheet.panel(shortened(name, 80), TIME, "Distance"), finite, data.times, strip.clock, zoom, colour
        )
        spans = np.array(
            [(each.start, each.end) for each in found.matches if each.recording == shown], np.intp
        ).reshape(-1, 2)
        below.shade(spans, name, colour, legend=False)
        strip.shade(spans, name, colour)
    return sheet


@drawing
def matches(result: Recurrences, measure: str | None = None, channel: int = 0) -> Sheet:
    """The query as x, aligned with each of one measure's six best matches.

    Parameters
    ----------
    result : Recurrences
        From `studies.recurrences`.
    measure : str, optional
        By its name in the result; by default the first.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.recurrences("GunPoint", stretch=(40, 110))
    >>> figure = tsviz.figures.matches(result)
    """
    data = result.data
    sheet = Sheet("Matches, aligned", (150,), 3)
    found = result.of(measure)
    if not found.matches:
        raise InputError("The query takes up the whole recording, so it cannot recur. Choose a shorter one.")
    for rank, each in enumerate(found.matches[:MOST_ALIGNED], 1):
        where = (f"series {data.numbers[each.recording]}, " if len(data) > 1 else "") + data.moment(
            each.recording, each.start
        )
        panel = sheet.panel(
            f"{rank}. {where}\nDistance {brief(each.distance)}, {each.end - each.start:,} points", TIME, VALUE
        )
        y = data.collection[each.recording][channel, each.start : each.end]
        style = Style(method_colour(found.measure.name))
        draw_links(panel, result.query[channel], y, each.alignment.of_channel(channel), style)
        panel.x["title"]["text"] = "Time since the start (points)"
    return sheet
