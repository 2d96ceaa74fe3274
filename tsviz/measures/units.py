"""The scale of some data, which the values that tsviz picks for parameters follow."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsviz.series import Collection, moments

# How a parameter relates to the data's values: not at all, as a difference, as its square, or as a value itself.
Unit = Literal["none", "difference", "squared", "level"]
SPREAD_LIMITS = 1e-40, 1e40  # so that squares of scaled values stay finite
_ORDINARY_SPREAD = 0.5, 1.5  # z-normalised data stays within this, even under noise at 0 dB
_MOST_VALUES = 100_000
_LEAST_SERIES = 20


@dataclass(frozen=True)
class Scale:
    """A series' typical standard deviation and mean, rounded. Defaults are declared for 1 and 0."""

    spread: float = 1.0
    level: float = 0.0

    @staticmethod
    def judged_by(series: Collection) -> np.ndarray:
        """Evenly spaced series, few enough that the scale is found at once."""
        count = min(len(series), max(_LEAST_SERIES, len(series) * _MOST_VALUES // series.values.size))
        return np.linspace(0, len(series) - 1, count).round().astype(np.intp)

    @staticmethod
    def of(series: Collection) -> Scale:
        return Scale.of_all(series.take(Scale.judged_by(series)))

    @staticmethod
    def of_all(series: Collection) -> Scale:
        means, deviations = (each[:, series.offsets[:-1]] for each in moments(series))
        unbiased = deviations * np.sqrt(series.lengths / np.maximum(series.lengths - 1, 1))
        # Constant series differ only in their levels.
        spread = float(np.clip(unbiased.mean() or means.std(axis=1).mean() or 1, *SPREAD_LIMITS))
        spread = 1.0 if _ORDINARY_SPREAD[0] < spread < _ORDINARY_SPREAD[1] else float(f"{spread:.2g}")
        level = float(means.mean())
        return Scale(spread, round(level, 1 - math.floor(math.log10(spread))) if abs(level) > spread / 2 else 0.0)

    def convert(self, value: float, unit: Unit) -> float:
        """A value that suits z-normalised data, as it suits this data."""
        factor = {"none": 1, "squared": self.spread**2}.get(unit, self.spread)
        return float(f"{value * factor:.12g}") + (self.level if unit == "level" else 0)
