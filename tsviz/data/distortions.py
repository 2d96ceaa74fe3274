"""Seeded damage to series. One draw serves every strength, so curves over strength are paired."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.random import Generator

from tsviz.errors import InputError, require_whole, unknown
from tsviz.series import Collection, moments

_SPIKE_HEIGHT = 5
_DROPOUT_RUN = 5


def z_normalised(series: Collection) -> Collection:
    mean, deviation = moments(series)
    varies = deviation > 4 * np.finfo(float).eps * np.abs(mean)
    return Collection(np.divide(series.values - mean, deviation, out=np.zeros_like(mean), where=varies), series.offsets)


def warp_map(length: int, strength: float, random: Generator) -> np.ndarray:
    """Where each new point comes from: smooth, rising, with fixed ends. `strength` is the spread of the log speed."""
    if length < 2:
        return np.zeros(length)
    phases = np.outer(np.arange(1, 5), (np.arange(length - 1) + 0.5) / (length - 1)) * np.pi
    speed = np.exp(strength * (random.normal(size=(4, 1)) * np.cos(phases)).sum(axis=0) / np.sqrt(2))
    return np.concatenate(([0], np.cumsum(speed))) / speed.sum() * (length - 1)


def read_at(series: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.array([np.interp(places, np.arange(len(channel)), channel) for channel in series])


def _one_draw_a_series(series: Collection, random: Generator) -> np.ndarray:
    return series.per_point(random.normal(size=(series.channels, len(series))))


def _positions(series: Collection) -> np.ndarray:
    return np.arange(series.offsets[-1]) - series.per_point(series.offsets[:-1])


def _with_noise(series: Collection, snr: float, draw: np.ndarray) -> np.ndarray:
    return series.values + moments(series)[1] * 10 ** (-snr / 20) * draw


def noise_on_some(series: Collection, members: np.ndarray, seed: int) -> Callable[[float], Collection]:
    """A function of the SNR, which gives these members exactly as adding noise to all series would."""
    draw = Collection(np.random.default_rng(seed).normal(size=series.values.shape), series.offsets).take(members)
    some = series.take(members)
    return lambda snr: Collection(_with_noise(some, snr, draw.values), some.offsets)


def _noise(series: Collection, snr: float, random: Generator) -> np.ndarray:
    return _with_noise(series, snr, random.normal(size=series.values.shape))


def _shift(series: Collection, strength: float, random: Generator) -> np.ndarray:
    return series.values + moments(series)[1] * strength * _one_draw_a_series(series, random)


def _scale(series: Collection, strength: float, random: Generator) -> np.ndarray:
    mean = moments(series)[0]
    return mean + (series.values - mean) * np.exp(strength * _one_draw_a_series(series, random))


def _drift(series: Collection, strength: float, random: Generator) -> np.ndarray:
    ramp = _positions(series) / series.per_point(np.maximum(series.lengths - 1, 1)) - 0.5
    return series.values + moments(series)[1] * strength * _one_draw_a_series(series, random) * ramp


def _stretch(series: Collection, strength: float, random: Generator) -> np.ndarray:
    return np.hstack(
        [read_at(each, np.arange(each.shape[1]) * math.exp(strength * random.uniform(-1, 1))) for each in series]
    )


def _warp(series: Collection, strength: float, random: Generator) -> np.ndarray:
    return np.hstack([read_at(each, warp_map(each.shape[1], strength, random)) for each in series])


def _spikes(series: Collection, share: float, random: Generator) -> np.ndarray:
    hit = random.random(series.values.shape) < share
    signs = random.choice([-1, 1], series.values.shape)
    return series.values + hit * signs * _SPIKE_HEIGHT * moments(series)[1]


def _dropouts(series: Collection, share: float, random: Generator) -> np.ndarray:
    run_starts = np.arange(series.offsets[-1]) - _positions(series) % _DROPOUT_RUN
    return np.where(random.random(series.offsets[-1])[run_starts] < share, 0.0, series.values)


@dataclass(frozen=True)
class Distortion:
    title: str
    axis: str
    levels: tuple[float, ...]  # from mild to harsh
    valid: tuple[float, float]
    apply: Callable[[Collection, float, Generator], np.ndarray]


DISTORTIONS = {
    "noise": Distortion("Gaussian noise", "SNR (dB)", (40, 30, 25, 20, 15, 10, 5, 0), (-100, 300), _noise),
    "shift": Distortion("Amplitude shift", "Shift (standard deviations)", (0.1, 0.25, 0.5, 1, 2), (0, 1000), _shift),
    "scale": Distortion("Amplitude scale", "Spread of the log factor", (0.1, 0.2, 0.4, 0.7, 1), (0, 10), _scale),
    "drift": Distortion("Linear drift", "Drift (standard deviations)", (0.25, 0.5, 1, 2, 4), (0, 1000), _drift),
    "stretch": Distortion("Time scaling", "Largest log factor", (0.02, 0.05, 0.1, 0.2, 0.4), (0, 10), _stretch),
    "warp": Distortion("Time warping", "Spread of the log speed", (0.05, 0.1, 0.2, 0.4, 0.8), (0, 10), _warp),
    "spikes": Distortion("Spikes", "Share of points hit", (0.005, 0.01, 0.02, 0.05, 0.1), (0, 1), _spikes),
    "dropouts": Distortion("Dropouts", "Share of points zeroed", (0.02, 0.05, 0.1, 0.2, 0.4), (0, 1), _dropouts),
}


def distortion(kind: str) -> Distortion:
    if kind not in DISTORTIONS:
        raise unknown("distortion", kind, DISTORTIONS)
    return DISTORTIONS[kind]


def check_level(kind: str, level: float) -> None:
    low, high = distortion(kind).valid
    if not (isinstance(level, Real) and low <= level <= high):
        raise InputError(f"The level of {kind} must be a number from {low} to {high}, not {level!r}.")


def distorted(series: Collection, kind: str, level: float, seed: int) -> Collection:
    check_level(kind, level)
    require_whole("seed", seed)
    return Collection(distortion(kind).apply(series, level, np.random.default_rng(seed)), series.offsets)
