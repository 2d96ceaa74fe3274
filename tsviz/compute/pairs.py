"""One pair of series."""

from typing import Any

from tsviz.errors import within_memory
from tsviz.measures import Alignment, as_measure


@within_memory
def distance(x: Any, y: Any, measure: Any, *, time_axis: int | None = None) -> float:
    """The distance between two series, in memory linear in their length.

    Each is 1-D or (channels, time); with `time_axis=0`, (time, channels).
    """
    return as_measure(measure)(x, y, time_axis=time_axis)


@within_memory
def align(x: Any, y: Any, measure: Any, *, time_axis: int | None = None) -> Alignment:
    """How `measure` matches the points of x and y: `.distance`, `.path`, `.costs` and `.kinds`."""
    return as_measure(measure).align(x, y, time_axis=time_axis)
