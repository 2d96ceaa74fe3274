"""What MPDTW sees in a series: a word for each point."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tsviz.data import Dataset
from tsviz.data.distortions import z_normalised
from tsviz.measures import MPDTW, Alignment
from tsviz.measures.descriptors import local_patterns
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.chosen_pair import Pair, measure_of_kind, middle_step, point_of
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief

SYMBOLS = "abcdefg"
_SATURATED = 0.95
_NEGLIGIBLE = 0.01


def _spelled(codes: np.ndarray) -> str:
    return "".join(SYMBOLS[code + 3] for code in codes)


@dataclass(frozen=True, eq=False)
class Patterns(Result):
    pair: Pair
    measure: MPDTW
    point: int
    codes: np.ndarray  # (length / 2, points) of x
    y_codes: np.ndarray
    alignment: Alignment
    value_costs: np.ndarray  # of each step of the path, over all channels
    shape_costs: np.ndarray

    def at(self, point: int) -> Patterns:
        return dataclasses.replace(self, point=point)

    @property
    def _step(self) -> int:
        return middle_step(self.alignment, self.point)

    @property
    def match(self) -> int:
        """The point of y that the path matches with `point`; of several, the middle one."""
        return int(self.alignment.path[self._step, 1])

    @property
    def word(self) -> str:
        return _spelled(self.codes[:, self.point])

    @property
    def match_word(self) -> str:
        return _spelled(self.y_codes[:, self.match])

    @property
    def match_value_cost(self) -> float:
        return float(self.value_costs[self._step])

    @property
    def match_shape_cost(self) -> float:
        return float(self.shape_costs[self._step])

    def window(self, of_match: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The times and values around the point, or around its match."""
        values, centre = (self.pair.y, self.match) if of_match else (self.pair.x, self.point)
        times = centre + np.arange(self.measure.length) - self.measure.length // 2
        return times, values.take(times, mode="clip")

    def trend(self, of_match: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The Haar trend's times and values, and how far from the point's value each must lie to be steep."""
        times, values = (each.reshape(-1, 2).mean(axis=1) for each in self.window(of_match))
        steps = np.maximum(1, np.abs(np.arange(1, len(times) + 1) - (len(times) + 1) // 2))
        return times, values, steps * self.measure.epsilon

    @property
    def shares(self) -> np.ndarray:
        return np.bincount(self.codes.ravel() + 3, minlength=len(SYMBOLS)) / self.codes.size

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
        return (
            f'Point {self.point} of x, "{self.word}", is matched with point {self.match} of y, "{self.match_word}": '
            f"that costs {brief(self.match_value_cost)} for value and {brief(self.match_shape_cost)} for shape."
        )


@study()
def patterns(
    data: Dataset,
    measure: OneMeasure = "scaled-mpdtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Patterns:
    """MPDTW's symbols for the pair's first series, and the cost of value and of shape along its path.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        An MPDTW.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    point : int, optional
        The point of the first series that is looked at.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Patterns
        Each column of `.codes` is a point's word. Drawn by `figures.word`, `figures.symbols` and `figures.cost_shares`.

    Examples
    --------
    >>> result = tsviz.studies.patterns("GunPoint", point=40)
    >>> result.codes.shape
    (11, 150)
    """
    chosen = Pair.of(data, pair, channel)
    mpdtw = measure_of_kind(measure, MPDTW)
    alignment = chosen.align(mpdtw)
    x, y = (data.collection[index][:, side] for index, side in zip(chosen.indices, alignment.path.T, strict=True))
    x_codes, y_codes = (
        local_patterns(Collection.single(data.collection[index]), mpdtw.epsilon, mpdtw.length)
        for index in chosen.indices
    )
    value_costs = mpdtw.value_weight * ((x - y) ** 2).sum(axis=0)
    apart = x_codes[:, alignment.path[:, 0]] - y_codes[:, alignment.path[:, 1]]
    shape_costs = mpdtw.alpha * (apart**2).sum(axis=0, dtype=float)
    drawn = slice(chosen.channel * mpdtw.length // 2, (chosen.channel + 1) * mpdtw.length // 2)
    point = point_of(chosen, point)
    return Patterns(chosen, mpdtw, point, x_codes[drawn], y_codes[drawn], alignment, value_costs, shape_costs)
