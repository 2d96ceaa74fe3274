"""Long recordings, with their gaps, their cuts, and what was found in their pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsviz.data import Dataset
from tsviz.data.cutting import Pieces
from tsviz.errors import InputError
from tsviz.figures.outliers import shown_ranks
from tsviz.figures.series_drawing import TIME, padded
from tsviz.figures.sheet import Panel, Sheet, for_drawing
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, X_COLOUR, Style, class_style, translucent
from tsviz.figures.time_axes import label_in_time
from tsviz.series import Collection
from tsviz.studies.cluster import Clustering
from tsviz.studies.outliers import Outliers
from tsviz.studies.overview import Overview
from tsviz.times import Times

Zoom = Sequence[int] | None  # the first point in sight, and the one after the last
_MOST_CUTS = 400
_MOST_RECORDINGS = 6


@dataclass(frozen=True, eq=False)
class Strip:
    """A panel along one recording, in its own time."""

    panel: Panel
    clock: np.ndarray
    first: int
    end: int
    heights: tuple[float, float]

    @staticmethod
    def of(
        panel: Panel, values: np.ndarray, times: Times | None, clock: np.ndarray, zoom: Zoom, colour: str = X_COLOUR
    ) -> Strip:
        """Thinned to the lowest and highest of each stretch, so that no spike is lost."""
        first = 0 if zoom is None else int(np.clip(zoom[0], 0, len(values) - 1))
        end = len(values) if zoom is None else int(np.clip(zoom[1], first + 1, len(values)))
        kept = first + for_drawing(values[first:end])
        panel.line(clock[kept], values[kept], "recording", Style(colour), 1, hover=False)
        heights = padded(values[kept].min(), values[kept].max(), 0.05, 0.05)
        panel.limits(padded(clock[first], clock[end - 1], 0, 0), heights)
        if times:
            label_in_time(panel, "x", times, clock[[first, end - 1]], by_point=False, count=9)
        return Strip(panel, clock, first, end, heights)

    def shade(self, spans: np.ndarray, name: str, colour: str, legend: bool = True) -> None:
        """`spans` are first points and ends. One that would be too narrow to see is widened."""
        spans = spans[(spans[:, 1] > self.first) & (spans[:, 0] < self.end)]
        least = (self.clock[self.end - 1] - self.clock[self.first]) / 400
        left = self.clock[spans[:, 0]]
        right = self.clock[spans[:, 1].clip(max=len(self.clock) - 1)]
        boxes = list(zip(left.tolist(), np.maximum(right, left + least).tolist(), strict=True))
        self.panel.boxes(boxes, *self.heights, name, translucent(colour, 0.3), legend=legend)


def clock_of(recordings: Collection, times: Times | None, index: int) -> np.ndarray:
    return times.of(recordings, index) if times else np.arange(recordings.lengths[index], dtype=float)


def recording_strip(
    sheet: Sheet, series: Collection, times: Times | None, index: int, title: str, channel: int, zoom: Zoom
) -> Strip:
    values = series.values[channel, series.offsets[index] : series.offsets[index + 1]]
    strip = Strip.of(sheet.panel(title, TIME, "Value"), values, times, clock_of(series, times, index), zoom)
    if times:
        gaps = times.gaps(series, index)[:_MOST_CUTS].tolist()
        strip.panel.boxes(gaps, *strip.heights, "no measurements", translucent(BAD, 0.15), legend=True)
    return strip


def _marked(data: Dataset, title: str, marks: dict[str, tuple[np.ndarray, str]], channel: int, zoom: Zoom) -> Sheet:
    """The first few recordings. `marks` are some pieces and their colour, by name."""
    pieces = data.pieces or Pieces(data.collection, data.times, np.empty((0, 2), np.intp))
    sheet = Sheet(title, (170 if len(pieces.recordings) == 1 else 110,))
    count = len(pieces.recordings)
    for index in range(min(count, _MOST_RECORDINGS)):
        name = "" if count == 1 else f"Recording {index}" if data.pieces else data.describe(index).replace("s", "S", 1)
        strip = recording_strip(sheet, pieces.recordings, pieces.times, index, name, channel, zoom)
        spans = pieces.spans - pieces.recordings.offsets[index]
        is_here = pieces.sources == index
        for mark, (chosen, colour) in marks.items():
            strip.shade(spans[chosen[is_here[chosen]]][: 5 * _MOST_CUTS], mark, colour)
        edges = np.unique(spans[is_here].clip(max=len(strip.clock) - 1))
        if not marks and 0 < len(edges := edges[(edges >= strip.first) & (edges < strip.end)]) <= _MOST_CUTS:
            cuts = strip.clock[edges]
            strip.panel.segments(
                cuts, strip.heights[0], cuts, strip.heights[1], "cut", Style(translucent("#0072B2", 0.4)), legend=True
            )
    return sheet


def _require_pieces(data: Dataset) -> None:
    if not data.pieces:
        raise InputError(f"{data.name} was not cut from a recording, so there is none to mark. Choose another figure.")


@drawing
def recording(result: Overview, zoom: Zoom = None) -> Sheet:
    """Up to six recordings with their long gaps, and their cuts if there are at most 400 in sight.

    Parameters
    ----------
    result : Overview
        From `studies.overview`.
    zoom : pair of int, optional
        The first point shown, and the one after the last.

    Examples
    --------
    >>> result = tsviz.studies.overview("InternalBleeding")
    >>> figure = tsviz.figures.recording(result)
    """
    return _marked(result.data, "Recording", {}, result.channel, zoom)


@drawing
def groups_in_time(result: Clustering, names: Sequence[str] = (), channel: int = 0) -> Sheet:
    """The recording, with each piece in its group's colour.

    Parameters
    ----------
    result : Clustering
        From `studies.cluster`, on data that was cut.
    names : list of str
        What to call the groups, in order.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.cluster(tsviz.load("InternalBleeding", cut=200), k=2)
    >>> figure = tsviz.figures.groups_in_time(result)
    """
    _require_pieces(result.data)
    titles = enumerate(result.group_names(names))
    marks = {
        f"Group {name}": (np.flatnonzero(result.labels == group), class_style(group).colour) for group, name in titles
    }
    return _marked(result.data, "Groups in time", marks, channel, None)


@drawing
def odd_in_time(result: Outliers, first: int = 0, channel: int = 0) -> Sheet:
    """The recording, with six pieces marked, from the `first` in order of oddness.

    Parameters
    ----------
    result : Outliers
        From `studies.outliers`, on data that was cut.
    first : int
        The first of those shown, from 0.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.outliers(tsviz.load("InternalBleeding", cut=200))
    >>> figure = tsviz.figures.odd_in_time(result)
    """
    _require_pieces(result.data)
    return _marked(
        result.data, "Odd ones in time", {"odd": (result.ranking[shown_ranks(result, first)], BAD)}, channel, None
    )
