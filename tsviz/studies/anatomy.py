"""What MPDTW, shapeDTW and SIMscl see in a series, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

from tsviz.data import Dataset
from tsviz.data.distortions import z_normalised
from tsviz.errors import InputError, require_whole
from tsviz.measures import MPDTW, Alignment, LBKeogh, Measure, ShapeDTW, SIMscl, as_measure
from tsviz.measures.descriptors import complexity, complexity_factor, local_patterns
from tsviz.measures.multiscale import haar_scales, moves, scale_codes, similarity
from tsviz.progress import Progress
from tsviz.series import Collection
from tsviz.studies.alignment import Pair
from tsviz.studies.result import Result, Row, brief

SYMBOLS = "abcdefg"
_SATURATED, _NEGLIGIBLE = 0.95, 0.01
Kind = TypeVar("Kind", bound=Measure)


def _of_kind(measure: Any, kind: type[Kind]) -> Kind:
    measure = as_measure(measure)
    if not isinstance(measure, kind):
        raise InputError(f"This study explains {kind.name}, not {measure.name}. Give a {kind.name}.")
    return measure


def _point(pair: Pair, point: int | None) -> int:
    if point is None:
        return len(pair.x) // 2
    require_whole("point", point)
    if point >= len(pair.x):
        raise InputError(f"The series has no point {point}. Choose from 0 to {len(pair.x) - 1}.")
    return point


def _alone(values: np.ndarray) -> Collection:
    return Collection.single(values[None])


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
        values = z_normalised(_alone(self.pair.x)).values[0]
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


def patterns(
    data: Dataset,
    measure: Any = "mpdtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Patterns:
    """MPDTW's symbols for the pair's first series, and the cost of value and of shape along its path."""
    chosen, mpdtw = Pair.of(data, pair, channel), _of_kind(measure, MPDTW)
    alignment = chosen.align(mpdtw)
    x, y = (data.collection[index][:, side] for index, side in zip(chosen.indices, alignment.path.T, strict=True))
    codes = local_patterns(_alone(chosen.x), mpdtw.epsilon, mpdtw.length)
    return Patterns(
        chosen, mpdtw, _point(chosen, point), codes, alignment, (1 - mpdtw.alpha) * ((x - y) ** 2).sum(axis=0)
    )


@dataclass(frozen=True, eq=False)
class Descriptor(Result):
    pair: Pair
    measure: ShapeDTW
    point: int
    match: int  # in y
    of_x: np.ndarray
    of_y: np.ndarray

    def rows(self) -> list[Row]:
        return [
            {"component": k, "x": float(a), "y": float(b)}
            for k, (a, b) in enumerate(zip(self.of_x, self.of_y, strict=True))
        ]

    def sentence(self) -> str:
        apart = np.sqrt(((self.of_x - self.of_y) ** 2).sum())
        return (
            f"Point {self.point} of x is matched with point {self.match} of y; "
            f"their {self.measure.descriptor} descriptors are {brief(apart)} apart."
        )


def descriptor(
    data: Dataset,
    measure: Any = "shapedtw",
    pair: Sequence[int] | None = None,
    point: int | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Descriptor:
    """shapeDTW's descriptor at a point, and at the point that it is matched with."""
    chosen, shape = Pair.of(data, pair, channel), _of_kind(measure, ShapeDTW)
    point, path = _point(chosen, point), chosen.align(shape).path
    match = int(np.median(path[path[:, 0] == point, 1]))
    of_x, of_y = (
        shape.values(_alone(values)).values[:, at].copy() for values, at in ((chosen.x, point), (chosen.y, match))
    )
    return Descriptor(chosen, shape, point, match, of_x, of_y)


@dataclass(frozen=True, eq=False)
class Scale:
    times: np.ndarray
    values: np.ndarray
    key_points: np.ndarray
    code: int


@dataclass(frozen=True, eq=False)
class Scales(Result):
    pair: Pair
    measure: SIMscl
    scales: list[tuple[Scale, Scale]]  # of x and y, from the coarsest
    similarity: float
    complexity_factor: float
    lb_keogh: float
    distance: float

    def rows(self) -> list[Row]:
        return [
            {"weight": len(self.scales) - level, "code of x": x.code, "code of y": y.code, "match": x.code == y.code}
            for level, (x, y) in enumerate(self.scales)
        ]

    def sentence(self) -> str:
        return (
            f"{sum(row['match'] for row in self.rows())} of {len(self.scales)} scales match, "
            f"so S = {self.similarity:.2f}; the complexity factor is "
            f"{self.complexity_factor:.3g} and LB_Keogh {self.lb_keogh:.3g}, "
            f"so SIMscl = (2 − S) × CF × LB_Keogh = {brief(self.distance)}."
        )


def _scales_of(values: np.ndarray) -> list[Scale]:
    found, approximations = [], haar_scales(values[None])
    for approximation, code in zip(approximations, scale_codes(_alone(values))[:, 0], strict=True):
        count = approximation.shape[1]
        times = (np.arange(count) + 0.5) * 2 * approximations[-1].shape[1] / count - 0.5
        found.append(Scale(times, approximation[0], np.unique([0, *moves(approximation)[1][1:], count - 1]), int(code)))
    return found


def scales(
    data: Dataset,
    measure: Any = "simscl",
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Scales:
    """The three factors of SIMscl for one channel of a pair."""
    chosen, simscl = Pair.of(data, pair, channel), _of_kind(measure, SIMscl)
    x, y = chosen.x, chosen.y
    distance = simscl(x, y)
    agreement = similarity(scale_codes(_alone(x)), scale_codes(_alone(y))).item()
    factor = complexity_factor(complexity(_alone(x)), complexity(_alone(y))).item()
    return Scales(
        chosen,
        simscl,
        list(zip(_scales_of(x), _scales_of(y), strict=False)),
        agreement,
        factor,
        LBKeogh(simscl.window)(x, y),
        distance,
    )
