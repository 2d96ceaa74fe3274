"""Axes that speak in the data's own time."""

from typing import Any

import numpy as np

from tsviz.data import Dataset
from tsviz.figures.series_drawing import TIME, TIME_X, TIME_Y
from tsviz.figures.sheet import Panel, Sheet
from tsviz.figures.theme import escaped, shortened
from tsviz.times import DAY, Times


def _marks(times: Times, low: float, high: float, count: int) -> tuple[np.ndarray, list[str], str]:
    """Round moments between these two, what to write at them, and the axis' title."""
    from matplotlib import dates, ticker  # slow to import

    high = max(high, low + 1e-3)
    if times.kind == "date":
        locator = dates.AutoDateLocator(minticks=2, maxticks=count + 1)
        days = np.array(locator.tick_values(*dates.num2date(np.array([low, high]) / DAY)))
        days = days[(days >= low / DAY - 1e-9) & (days <= high / DAY + 1e-9)]
        texts = dates.ConciseDateFormatter(locator).format_ticks(days.tolist()) if len(days) else []
        return days * DAY, texts, f"Time, from {times.written(np.array([low - low % DAY]))[0]}"
    unit, size = times.unit_for(high - low)
    values = np.array(ticker.MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low / size, high / size))
    values = values[(values * size >= low) & (values * size <= high)]
    title = f"Time ({unit})" if times.kind == "duration" else shortened(times.name[:1].upper() + times.name[1:])
    return values * size, [f"{value:.10g}" for value in values], title


def label_in_time(panel: Panel, side: str, times: Times, clock: np.ndarray, by_point: bool, count: int = 5) -> None:
    """The axis holds either the points' numbers or the `clock`'s own values."""
    moments, texts, title = _marks(times, float(clock[0]), float(clock[-1]), count)
    panel.ticks(side, np.interp(moments, clock, np.arange(len(clock))) if by_point else moments, texts)
    getattr(panel, side).update(automargin=side == "y", tickangle=0)
    getattr(panel, side)["title"]["text"] = escaped(title)


def _shared_clock(data: Dataset, times: Times, indices: Any) -> tuple[Times, np.ndarray] | None:
    """These series' times if they all have the same, or else the time since their start if that is the same."""
    clocks = times.take(np.asarray(indices)).laid_out(data.collection.channel(0).take(np.asarray(indices)))
    longest = clocks[int(clocks.lengths.argmax())][0]
    places = np.arange(clocks.offsets[-1]) - clocks.per_point(clocks.offsets[:-1])
    apart = clocks.values[0] - longest[places]
    tolerance = times.step(data.collection) / 2
    if np.abs(apart).max() <= tolerance:
        return times, longest
    if np.median(np.abs(apart - clocks.per_point(apart[clocks.offsets[:-1]]))) > tolerance:
        return None
    kind: Any = "number" if times.kind == "number" else "duration"
    return Times(longest, times.starts, kind, f"{times.name} since the start"), longest - longest[0]


def speak_in_time(sheet: Sheet, result: Any) -> Sheet:
    """Relabel the axes that count points, if the result's data has times."""
    pair = getattr(result, "pair", None)
    data = getattr(pair or result, "data", None)
    if not isinstance(data, Dataset) or not (times := data.times):
        return sheet
    subjects = {TIME: pair.indices if pair else np.arange(min(len(data), 500))}
    subjects |= {TIME_X: pair.indices[:1], TIME_Y: pair.indices[1:]} if pair else {}
    for title, indices in subjects.items():
        axes = [
            (panel, side) for panel in sheet.panels for side in "xy" if getattr(panel, side)["title"]["text"] == title
        ]
        whole = [(panel, side) for panel, side in axes if "tickvals" not in getattr(panel, side)]
        if whole and (shared := _shared_clock(data, times, indices)):
            for panel, side in whole:
                label_in_time(panel, side, *shared, by_point=True)
                getattr(panel, side)["title"]["text"] += {TIME_X: ", in x", TIME_Y: ", in y"}.get(title, "")
    return sheet
