"""One pair of series."""

from typing import Any

from tsviz.errors import within_memory
from tsviz.measures import Alignment, as_measure


@within_memory
def distance(x: Any, y: Any, measure: Any) -> float:
    """The distance between two series, each 1-D or (channels, time), in memory linear in their length."""
    return as_measure(measure)(x, y)


@within_memory
def align(x: Any, y: Any, measure: Any) -> Alignment:
    """How `measure` matches the points of x and y: `.distance`, `.path`, `.costs` and `.kinds`."""
    return as_measure(measure).align(x, y)
