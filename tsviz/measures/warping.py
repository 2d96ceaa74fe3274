"""The DTW family: one path for all channels."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from tsviz.engine import rules
from tsviz.engine.symbols import pack_words
from tsviz.errors import InputError
from tsviz.measures.descriptors import SHAPE_DESCRIPTORS, keogh_derivative, local_patterns, over_windows, sliding
from tsviz.measures.elastic import Warping
from tsviz.measures.parameters import param, scale_param, window_param
from tsviz.series import Collection

LONGEST_DESCRIPTOR = 512


@dataclass(frozen=True, repr=False)
class DTW(Warping):
    """Dynamic time warping on squared differences.

    Sakoe and Chiba, 1978.

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.DTW(window=0.2)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.0
    """

    window: float = window_param(tuned=True)


@dataclass(frozen=True, repr=False)
class ShapeDTW(Warping):
    """DTW on a descriptor of the points around each point.

    Zhao and Itti, 2018.

    Parameters
    ----------
    descriptor : {"hog1d", "raw", "paa", "slope", "dwt", "derivative"}
        What is kept of the points around each point.
    length : int
        Points described; an even number from 2 to 512.
    scale : float
        The difference in value that counts as 1.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.ShapeDTW(descriptor="raw", length=4)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    6.414
    """

    descriptor: str = param(
        "hog1d", choices=tuple(SHAPE_DESCRIPTORS), help="What is kept of the points around each point"
    )
    length: int = param(
        30, within=(2, LONGEST_DESCRIPTOR), even=True, slider=(4, 100), grid=(30, 10, 60), help="Points described"
    )
    scale: float = scale_param()

    name = "shapeDTW"
    squared = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.length < 4 and self.descriptor in ("hog1d", "derivative"):
            raise InputError(
                f"shapeDTW's {self.descriptor} descriptor needs a length of at least 4, not {self.length}."
            )

    def rule(self) -> Any:
        return rules.RootedWarp()

    def values(self, series: Collection) -> Collection:
        describe = partial(SHAPE_DESCRIPTORS[self.descriptor], length=self.length)
        scaled = Collection(series.values / self.scale, series.offsets)
        return Collection(over_windows(scaled, self.length // 2 - 1, self.length, describe), series.offsets)

    def planes(self) -> float:
        return max(16, self.length)


@dataclass(frozen=True, repr=False)
class MPDTW(Warping):
    """DTW on each point's value and the shape around it.

    "Local morphological patterns for time series classification".

    Parameters
    ----------
    epsilon : float
        Slope that counts as steep; 0 or more.
    alpha : float
        Weight of shape against value; from 0 to 1.
    length : int
        Points around each point that make its shape; an even number from 2 to 512.
    scale : float
        The difference in value that counts as 1.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.MPDTW(alpha=0.1, length=4)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.8
    """

    epsilon: float = param(
        0.045,
        at_least=0,
        slider=(0.005, 0.3),
        step=0.005,
        finest=0.001,
        grid=(0.045, 0.015, 0.15),
        symbol="ε",
        help="Slope that counts as steep",
        unit="difference",
    )
    alpha: float = param(
        0.22,
        within=(0, 1),
        grid=(0.02, 0.22, 0.002, 0),
        symbol="α",
        help="Weight of shape against value",
        concave=True,
        step=0.002,
        finest=1e-6,
        relative_to="scale",
    )
    length: int = param(
        22,
        within=(2, LONGEST_DESCRIPTOR),
        even=True,
        slider=(2, 100),
        grid=(22, 10, 44),
        symbol="l",
        help="Points around each point that make its shape",
    )
    scale: float = scale_param()

    named_grids: ClassVar[dict[str, dict[str, tuple[Any, ...]]]] = {"paper": {"alpha": (0.02, 0.22)}}

    @property
    def value_weight(self) -> float:
        return (1 - self.alpha) / self.scale**2

    def rule(self) -> Any:
        return rules.PatternWarp(self.alpha, self.value_weight)

    def words(self, series: Collection) -> np.ndarray:
        return pack_words(local_patterns(series, self.epsilon, self.length))

    def planes(self) -> float:
        return 3 + self.length / 8


@dataclass(frozen=True, repr=False)
class DDTW(Warping):
    """DTW on the derivative.

    Keogh and Pazzani, 2001.

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.DDTW()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    2.438
    """

    window: float = window_param(tuned=True)

    least_length = 3
    trimmed = 1
    averages = False  # it ignores the level

    def values(self, series: Collection) -> Collection:
        return sliding(series, 3, keogh_derivative)


@dataclass(frozen=True, repr=False)
class WDTW(Warping):
    """DTW in which matches cost more the further apart in time they are.

    Jeong, Jeong and Omitaomu, 2011.

    Parameters
    ----------
    g : float
        How sharply the weight rises; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.WDTW()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    0.475
    """

    g: float = param(
        0.05,
        at_least=0,
        slider=(0, 1),
        grid=(0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1),
        finest=0.001,
        help="How sharply the weight rises",
    )

    def rule(self) -> Any:
        return rules.WeightedWarp(self.g)


@dataclass(frozen=True, repr=False)
class ADTW(Warping):
    """DTW with a fee for every step off the diagonal.

    Herrmann and Webb, 2023.

    Parameters
    ----------
    penalty : float
        Fee for a warping step; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.ADTW(penalty=0.5)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    2.0
    """

    penalty: float = param(
        1.0,
        at_least=0,
        slider=(0, 5),
        grid=(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3),
        finest=1e-5,
        help="Fee for a warping step",
        unit="squared",
        concave=True,
    )

    def rule(self) -> Any:
        return rules.AmercedWarp(self.penalty)
