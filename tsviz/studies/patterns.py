"""What MPDTW sees in a series: a word for each point."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from tsviz.data.distortions import z_normalised
from tsviz.measures import MPDTW, Alignment
from tsviz.measures.descriptors import local_patterns
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.pairs import Pair, measure_of_kind, point_of
from tsviz.studies.registry import OneMeasure, study

SYMBOLS = "abcdefg"
_SATURATED, _NEGLIGIBLE = 0.95, 0.01


@dataclass(frozen=True, eq=False)
class Patterns(Result):
    pair: Pair
    measure: MPDTW
    point: int
    codes: np.ndarray  # (length / 2, points) of x
    alignment: Alignment
    value_costs: np.ndarray

    @property
    def word(self) -> str:
        return "".join(SYMBOLS[code + 3] for code in self.codes[:, self.point])

    def window(self) -> tuple[np.ndarray, np.ndarray]:
        """The times and values around the point."""
        times = self.point + np.arange(self.measure.length) - self.measure.length // 2
        return times, self.pair.x.take(times, mode="clip")

    def trend(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The Haar trend's times and values, and how far from the point's value each must lie to be steep."""
        times, values = (each.reshape(-1, 2).mean(axis=1) for each in self.window())
        steps = np.maximum(1, np.abs(np.arange(1, len(times) + 1) - (len(times) + 1) // 2))
        return times, values, steps * self.measure.epsilon

    @property
    def shares(self) -> np.ndarray:
        return np.bincount(self.codes.ravel() + 3, minlength=len(SYMBOLS)) / self.codes.size

    @property
    def shape_costs(self) -> np.ndarray:
        return np.maximum(self.alignment.costs - self.value_costs, 0)

    @property
    def shape_share(self) -> float:
        return float(self.shape_costs.sum() / self.alignment.distance) if self.alignment.distance else 0.0

    def classic(self) -> np.ndarray:
        """The morphological pattern (the paper's Eq. 3): each change, against a slope of 1."""
        change = np.diff(self.pair.x, prepend=self.pair.x[0])
        return (np.sign(change) * (2 + np.sign(np.abs(change) - 1))).astype(int)

    def sax(self) -> np.ndarray:
        """SAX with seven symbols, on segments of length / 2 points, for each point."""
        values = z_normalised(Collection.single(self.pair.x)).values[0]
        segments = np.arange(len(values)) // (self.measure.length // 2)
        breaks = [NormalDist().inv_cdf(k / len(SYMBOLS)) for k in range(1, len(SYMBOLS))]
        return np.digitize(np.bincount(segments, values) / np.bincount(segments), breaks)[segments] - 3

    def warning(self) -> str | None:
        """Why the shape term says little at this data's scale, if so."""
        steep = self.shares[0] + self.shares[-1]
        if steep > _SATURATED:
            return (
                f"{steep:.0%} of the symbols are a or g: nearly every slope is steeper than ε, so only its sign counts."
            )
        if steep < 1 - _SATURATED and self.shares[3] < _SATURATED:
            return f"Only {steep:.0%} of the symbols are a or g: hardly any slope reaches ε, so only its sign counts."
        if self.measure.alpha and self.alignment.distance and self.shape_share < _NEGLIGIBLE:
            return f"Shape makes only {self.shape_share:.2%} of the cost: at this data's scale MPDTW is plain DTW."
        return None

    def rows(self) -> list[Row]:
        return [{"symbol": symbol, "share": float(share)} for symbol, share in zip(SYMBOLS, self.shares, strict=True)]

    def sentence(self) -> str:
        share = f"shape makes {self.shape_share:.1%} of the cost along the path to y"
        return f'Point {self.point} is spelled "{self.word}", and {share}.'


@study()
def patterns(
    data: Any,
    measure: OneMeasure = "scaled-mpdtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Patterns:
    """MPDTW's symbols for the pair's first series, and the cost of value and of shape along its path."""
    chosen, mpdtw = Pair.of(data, pair, channel), measure_of_kind(measure, MPDTW)
    alignment = chosen.align(mpdtw)
    x, y = (data.collection[index][:, side] for index, side in zip(chosen.indices, alignment.path.T, strict=True))
    codes = local_patterns(Collection.single(chosen.x), mpdtw.epsilon, mpdtw.length)
    return Patterns(
        chosen, mpdtw, point_of(chosen, point), codes, alignment, mpdtw.value_weight * ((x - y) ** 2).sum(axis=0)
    )
