"""Measures that sum each series up in a fixed list of numbers, and compare those lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsviz.engine.lockstep import distances_to_ranges
from tsviz.measures.base import Alignment, Measure, Scorer
from tsviz.measures.lockstep import point_to_point
from tsviz.measures.parameters import param
from tsviz.series import Collection, averaged, resample

_LEVELS = np.linspace(0, 1, 13)  # of the quantiles
_NEGLIGIBLE = 1e-9  # of a series' range: what is smaller comes from rounding
_VALUES_AT_ONCE = 1 << 16  # so that the arrays made from them stay in the processor's cache


def parts_param() -> int:
    return param(
        1, within=(1, 16), slider=(1, 8), grid=(1, 2, 4), help="Equal stretches of time that are summed up apart"
    )


def negligible(rows: np.ndarray) -> np.ndarray:
    return _NEGLIGIBLE * np.ptp(rows, axis=1, keepdims=True)


def segment_means(rows: np.ndarray, width: int, reach: int) -> list[np.ndarray]:
    """The mean of `width` points around each point, and those of `reach` such segments on either side. Ends repeat."""
    before = reach * width + width // 2
    length = rows.shape[1]
    padded = np.pad(rows - rows[:, :1], ((0, 0), (before + 1, (reach + 1) * width)), "edge")
    sums = padded.cumsum(axis=1)
    means = (sums[:, width:] - sums[:, :-width]) / width
    return [means[:, k * width : k * width + length] for k in range(2 * reach + 1)]


def stretches(length: int, parts: int) -> list[slice]:
    """Each has at least one point, so those of a very short series overlap."""
    starts = [k * length // parts for k in range(parts + 1)]
    return [slice(starts[k], max(starts[k + 1], starts[k] + 1)) for k in range(parts)]


def part_name(part: int, parts: int) -> str:
    return f", part {part + 1}" if parts > 1 else ""


@dataclass(frozen=True, repr=False)
class Summary(Measure, abstract=True):
    """The Euclidean distance between two series' features, which may have any lengths."""

    joins_channels = True

    def summarise(self, rows: np.ndarray) -> np.ndarray:
        """From (series, points) of one channel to (series, features)."""
        raise NotImplementedError

    def feature_names(self) -> list[str]:
        raise NotImplementedError

    @cached_property
    def _feature_count(self) -> int:
        return len(self.feature_names())

    def blame(self, x: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """Share out a cost for each feature among the points of one channel that the feature comes from."""
        raise NotImplementedError

    def features(self, series: Collection) -> np.ndarray:
        """(series, features), with the channels' features end to end."""
        found = np.empty((len(series), series.channels * self._feature_count))
        for members, block in series.by_length():
            step = max(1, _VALUES_AT_ONCE // block[0].size)
            for start in range(0, len(block), step):
                some = block[start : start + step]
                found[members[start : start + step]] = self.summarise(some.reshape(-1, some.shape[2])).reshape(
                    len(some), -1
                )
        return found

    def point_costs(self, x: np.ndarray, y: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """Where in time these costs of the features arise, along the longer series."""
        longest = max(x.shape[1], y.shape[1])
        by_channel = costs.reshape(len(x), -1)
        blames = [resample(self.blame(each[k], by_channel[k]), longest) for each in (x, y) for k in range(len(x))]
        return np.sum(blames, axis=0)

    def work(self, n: float, m: float) -> float:
        return 2 * self._feature_count

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        known = self.features(series)[None]
        return lambda queries, _wanted: distances_to_ranges(self.features(queries), known)

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        first, second = self.features(Collection.join([x, y]))
        costs = self.point_costs(x, y, (first - second) ** 2)
        return point_to_point(x.shape[1], y.shape[1], costs).scaled_to(self._distance(x, y))


@dataclass(frozen=True, repr=False)
class Quantiles(Summary):
    """Which values occur, in whatever order: 13 quantiles of each stretch.

    Parameters
    ----------
    parts : int
        Equal stretches of time that are summed up apart; from 1 to 16.

    Examples
    --------
    >>> measure = tsviz.Quantiles()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.17
    """

    parts: int = parts_param()

    def signals(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """What the quantiles are taken of, each with a number for every point."""
        yield rows

    def signal_names(self) -> list[str]:
        return ["value"]

    def summarise(self, rows: np.ndarray) -> np.ndarray:
        parts = stretches(rows.shape[1], self.parts)
        ordered = (np.sort(signal[:, part]) for signal in self.signals(rows) for part in parts)
        return np.hstack([resample(each, len(_LEVELS)) for each in ordered])

    def feature_names(self) -> list[str]:
        return [
            f"{name}{part_name(part, self.parts)}, {level:.0%}"
            for name in self.signal_names()
            for part in range(self.parts)
            for level in _LEVELS
        ]

    def blame(self, x: np.ndarray, costs: np.ndarray) -> np.ndarray:
        shares = np.zeros(len(x))
        by_signal = costs.reshape(-1, self.parts, len(_LEVELS))
        for signal, by_part in zip(self.signals(x[None]), by_signal, strict=True):
            for part, by_level in zip(stretches(len(x), self.parts), by_part, strict=True):
                order = np.argsort(signal[0, part])
                shares[part][order] += averaged(by_level, len(order)) / len(order)
        return shares


@dataclass(frozen=True, repr=False)
class Slopes(Quantiles):
    """Which slopes and bends occur, at several scales: 13 quantiles of each.

    Parameters
    ----------
    parts : int
        Equal stretches of time that are summed up apart; from 1 to 16.
    scales : int
        Slopes are taken over 1, 2, 4... points: so many sizes; from 1 to 10.

    Examples
    --------
    >>> measure = tsviz.Slopes(scales=2)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    2.68
    """

    scales: int = param(
        5, within=(1, 10), slider=(1, 8), grid=(5, 3, 7), help="Slopes are taken over 1, 2, 4... points: so many sizes"
    )

    def signals(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        for scale in range(self.scales):
            before, here, after = segment_means(rows, 2**scale, 1)
            yield after - here
            yield after - 2 * here + before

    def signal_names(self) -> list[str]:
        return [f"{kind} over {2**scale}" for scale in range(self.scales) for kind in ("slope", "bend")]

    def summarise(self, rows: np.ndarray) -> np.ndarray:
        """Rooted, so that the few steepest slopes do not drown the rest."""
        quantiles = super().summarise(rows)
        return np.sign(quantiles) * np.sqrt(np.abs(quantiles)) * (np.abs(quantiles) > negligible(rows))


@dataclass(frozen=True, repr=False)
class Spectrum(Summary):
    """Which frequencies occur, at whatever time: the root of the amplitude in equal bands.

    Parameters
    ----------
    bands : int
        Bands from the slowest wave to the fastest; from 1 to 4096.

    Examples
    --------
    >>> measure = tsviz.Spectrum(bands=4)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    0.737
    """

    bands: int = param(
        64, within=(1, 4096), slider=(2, 256), grid=(64, 16, 256), help="Bands from the slowest wave to the fastest"
    )

    def summarise(self, rows: np.ndarray) -> np.ndarray:
        if rows.shape[1] < 2:
            return np.zeros((len(rows), self.bands))
        power = np.abs(np.fft.rfft(rows - rows[:, :1])[:, 1:]) ** 2 / rows.shape[1]
        amplitudes = np.sqrt(averaged(power, self.bands))
        return np.sqrt(amplitudes) * (amplitudes > negligible(rows))

    def feature_names(self) -> list[str]:
        return [f"period {2 * self.bands / (band + 1):.3g}" for band in range(self.bands)]

    def blame(self, x: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """Where the waves of the costly bands are strong."""
        waves = np.fft.rfft(x - x[0])[1:]
        if not len(waves):
            return np.ones(len(x))
        phases = np.exp(1j * np.angle(waves)) * np.sqrt(averaged(costs, len(waves)))
        return np.abs(np.fft.ifft(np.r_[0, phases], len(x))) ** 2
