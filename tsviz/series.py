"""Checked float64 series, alone and in collections."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import xxhash

from tsviz.errors import InputError

MAX_POINTS = 1_000_000  # of a series that is compared whole
MAX_RECORDING = 25_000_000  # of one that is cut or searched
MAX_VALUE = 1e100  # sums of squares stay finite


def _in_range(values: np.ndarray) -> bool:
    # BLAS has the least overhead on a short series, but leaves threads spinning after a long one.
    if values.size < 4096 and np.vdot(values, values) <= MAX_VALUE * MAX_VALUE:
        return True
    return bool(values.min() >= -MAX_VALUE and values.max() <= MAX_VALUE)


def checked(values: np.ndarray, name: str, most: int = MAX_POINTS) -> np.ndarray:
    """A float64 series of (channels, points), if a measure can take it."""
    if not values.size:
        raise InputError(f"{name} is empty. A series needs at least one point.")
    if values.shape[1] > most:
        raise InputError(f"{name} has {values.shape[1]:,} points; the limit is {most:,}. Resample or cut it.")
    if not _in_range(values):
        channel, position = np.argwhere(~(np.abs(values) <= MAX_VALUE))[0]
        place = f"position {position}" + (f" of channel {channel}" if len(values) > 1 else "")
        value = values[channel, position]
        remedy = "tsviz.load fills gaps" if np.isnan(value) else f"values must lie within ±{MAX_VALUE:g}"
        raise InputError(
            f"{name} has {'NaN' if np.isnan(value) else value} at {place}. Replace or remove it: {remedy}."
        )
    return values


def resample(values: np.ndarray, length: int) -> np.ndarray:
    """Stretch or squeeze the last axis linearly to `length` points."""
    if values.shape[-1] == length:
        return values
    places = np.linspace(0, values.shape[-1] - 1, length)
    below = places.astype(np.intp)
    low = values.take(below, axis=-1)
    return low + (values.take(below + 1, axis=-1, mode="clip") - low) * (places - below)


def averaged(values: np.ndarray, length: int) -> np.ndarray:
    """The last axis as the means of `length` equal spans. A point that a border cuts counts in part on each side."""
    count = values.shape[-1]
    if count == length:
        return values
    # In units of which a point has `length` and a span `count`, all borders are whole numbers.
    borders = np.union1d(np.arange(count + 1) * length, np.arange(length + 1) * count)
    pieces = values.take(borders[:-1] // length, axis=-1) * (np.diff(borders) / count)
    return np.add.reduceat(pieces, np.searchsorted(borders, np.arange(length) * count), axis=-1)


def offsets_of(lengths: Any) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.intp)))


def consecutive_indices(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indices `start, start + 1, ...` of each run, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


@lru_cache(maxsize=256)
def _whole(length: int) -> np.ndarray:
    return np.array([0, length])


@dataclass(eq=False, slots=True)
class Collection:
    """Series laid end to end: series s is `values[:, offsets[s]:offsets[s + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    @staticmethod
    def single(series: np.ndarray) -> Collection:
        """From (channels, points), or the points of one channel."""
        return Collection(series if series.ndim == 2 else series[None], _whole(series.shape[-1]))

    @staticmethod
    def join(series: Sequence[np.ndarray]) -> Collection:
        return Collection(
            np.ascontiguousarray(np.concatenate(series, axis=1)), offsets_of([each.shape[1] for each in series])
        )

    @staticmethod
    def of_block(block: np.ndarray) -> Collection:
        """From (series, channels, points)."""
        count, channels, length = block.shape
        return Collection(
            np.ascontiguousarray(block.transpose(1, 0, 2)).reshape(channels, -1), np.arange(count + 1) * length
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return np.ascontiguousarray(self.values[:, self.offsets[index] : self.offsets[index + 1]])

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[index] for index in range(len(self)))

    @property
    def channels(self) -> int:
        return len(self.values)

    @property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def length(self) -> int | None:
        """The length that all series share, if they do."""
        return int(self.offsets[1]) if (self.lengths == self.offsets[1]).all() else None

    def block(self) -> np.ndarray:
        """Series of one length as (series, channels, points)."""
        return self.values.reshape(self.channels, len(self), -1).transpose(1, 0, 2)

    def copy(self) -> Collection:
        return Collection(self.values.copy(), self.offsets)

    def channel(self, index: int) -> Collection:
        return Collection(self.values[index : index + 1], self.offsets)

    def part(self, start: int, stop: int) -> Collection:
        offsets = self.offsets[start : stop + 1]
        return Collection(np.ascontiguousarray(self.values[:, offsets[0] : offsets[-1]]), offsets - offsets[0])

    def take(self, indices: np.ndarray) -> Collection:
        starts = self.offsets[indices]
        lengths = self.offsets[indices + 1] - starts
        if (starts[1:] == starts[:-1] + lengths[:-1]).all():
            return self.part(indices[0], indices[-1] + 1)
        return Collection(self.values.take(consecutive_indices(starts, lengths), axis=1), offsets_of(lengths))

    def by_length(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each length: which series have it, and their block."""
        lengths = self.lengths
        for length in np.unique(lengths):
            members = np.flatnonzero(lengths == length)
            yield members, self.take(members).block()

    def resampled(self, length: int) -> Collection:
        """Every series stretched or squeezed linearly to `length` points."""
        return self.mapped(lambda block: np.array(resample(block, length)))

    def mapped(self, function: Callable[[np.ndarray], np.ndarray]) -> Collection:
        """Apply a function of (series, channels, points) to each block of one length. It may change the length."""
        blocks = [(members, Collection.of_block(function(block))) for members, block in self.by_length()]
        if len(blocks) == 1:
            return blocks[0][1]
        order = np.concatenate([members for members, _ in blocks])
        parts = [part for _, part in blocks]
        lengths = np.concatenate([part.lengths for part in parts])
        return Collection(np.hstack([part.values for part in parts]), offsets_of(lengths)).take(np.argsort(order))

    def per_point(self, per_series: np.ndarray) -> np.ndarray:
        return np.repeat(per_series, self.lengths, axis=-1)

    def reduce(self, function: np.ufunc, values: np.ndarray | None = None) -> np.ndarray:
        """Reduce each series of these (or of other, equally laid) values to one number a channel."""
        return function.reduceat(self.values if values is None else values, self.offsets[:-1], axis=-1)

    def require_finite(self, name: str) -> None:
        if not _in_range(self.values):
            for index, series in enumerate(self):
                checked(series, f"Series {index} of {name}", MAX_RECORDING)

    def digest(self) -> str:
        return digest_of(self.values, self.offsets.astype("<i8"))


def digest_of(*arrays: np.ndarray) -> str:
    digest = xxhash.xxh3_128()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def stack(series: Sequence[np.ndarray], place: Callable[[int], str]) -> Collection:
    """Join series of (channels, time). `place` names one of them in a message."""
    if not len(series):
        raise InputError("It holds no series.")
    for index, each in enumerate(series):
        if len(each) != len(series[0]):
            raise InputError(
                f"{place(index)} has {len(each)} channels and {place(0)} has {len(series[0])}. "
                "All need the same channels, as (channels, time)."
            )
    return Collection.join(series)


def moments(series: Collection) -> tuple[np.ndarray, np.ndarray]:
    """Each series' mean and standard deviation, for each point."""
    first = series.per_point(series.values[:, series.offsets[:-1]])
    mean = first + series.per_point(series.reduce(np.add, series.values - first) / series.lengths)
    return mean, series.per_point(np.sqrt(series.reduce(np.add, (series.values - mean) ** 2) / series.lengths))


def share_for(radius: int, length: int) -> float:
    """The shortest number that, as a window on series of this length, is rounded up to this radius."""
    shares = (math.floor(radius / length * 10**digits + 1e-9) / 10**digits for digits in range(12))
    return next(share for share in shares if share * length > radius - 1 + 1e-6)
