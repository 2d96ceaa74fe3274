"""A measure's parameters. One declaration gives validation, sliders, parsing, tuning grids and docs."""

import math
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, get_args

import numpy as np

from tsviz.errors import InputError
from tsviz.measures.units import SPREAD_LIMITS, Scale, Unit
from tsviz.series import share_for

_MOST_STOPS = 50


@dataclass(frozen=True)
class Parameter:
    default: Any
    low: float
    high: float
    even: bool
    choices: tuple[str, ...]
    slider: tuple[float, float]
    step: float
    grid: tuple[Any, ...]
    symbol: str
    help: str
    concave: bool
    unit: Unit
    relative_to: str  # another parameter, which changes what this one's value means
    finest: float  # the least value above 0 that a slider stops at, if its effect spans orders of magnitude
    share_of_length: bool
    minor: bool  # left out of the measure's text, and out of the app, while it has its default

    def suited(self, value: Any, scale: Scale) -> Any:
        """A value that suits z-normalised data, as it suits data of this scale."""
        return value if self.unit == "none" else min(max(scale.convert(value, self.unit), self.low), self.high)

    def at(self, scale: Scale) -> Parameter:
        """With its default, slider and grid suited to data of this scale."""
        default, low, high, *grid = (self.suited(value, scale) for value in (self.default, *self.slider, *self.grid))
        step = self.step if self.unit == "none" else replace(scale, level=0).convert(self.step, self.unit)
        return replace(self, default=default, slider=(low, high), step=step, grid=tuple(grid))

    def describe_range(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = "an even number" if self.even else "a whole number" if isinstance(self.default, int) else "a number"
        if self.high < math.inf:
            return f"{kind} from {self.low:g} to {self.high:g}"
        return f"{kind}, {self.low:g} or more" if self.low > -math.inf else kind

    def check(self, name: str, value: Any) -> Any:
        """The value in the parameter's own type, so that equal settings look and hash alike."""
        if self.choices:
            valid = isinstance(value, str) and value in self.choices
        else:
            valid = isinstance(value, Real) and not isinstance(value, bool) and abs(value) <= 1e100  # type: ignore[operator]
            valid = valid and self.low <= value <= self.high
            valid = valid and not (isinstance(self.default, int) and value % (2 if self.even else 1))
        if not valid:
            raise InputError(f"{name} must be {self.describe_range()}, not {value!r}.")
        return type(self.default)(value)

    def parse(self, name: str, text: str) -> Any:
        try:
            value = text.strip().lower() if self.choices else float(text)
        except ValueError:
            value = text
        return self.check(name, value)

    def spread(self, count: int) -> list[Any]:
        """Up to `count` slider positions, evenly spaced."""
        if self.choices:
            return list(self.choices)
        low, high = self.slider
        steps = np.unique(np.round(np.linspace(0, (high - low) / self.step, count)))
        return [type(self.default)(float(f"{low + self.step * step:.14g}")) for step in steps]

    def stops(self, scale: Scale, length: int) -> list[Any]:
        """Where its slider stops, for series of this scale and length: closest together where its effect is."""
        if self.choices:
            return list(self.choices)
        if self.share_of_length:
            radii = {math.ceil(each) for each in _round_numbers(1, length)} | {0, length}
            values = [share_for(radius, length) for radius in radii]
        elif self.finest:
            values = [self.slider[0], *_round_numbers(self.finest, self.slider[1]), self.slider[1], *self.grid]
        else:
            values = [*self.spread(_MOST_STOPS), *self.grid]
        return sorted({type(self.default)(self.suited(value, scale)) for value in (*values, self.default)})


def _round_numbers(low: float, high: float) -> list[float]:
    """From low to high by a roughly constant factor."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    digits = (1, 1.5, 2, 3, 5, 7) if len(decades) > 3 else (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
    return [value for decade in decades for each in digits if low <= (value := float(f"{each}e{decade}")) <= high]


def param(
    default: float | str,
    *,
    at_least: float = -math.inf,
    within: tuple[float, float] | None = None,
    even: bool = False,
    choices: tuple[str, ...] = (),
    slider: tuple[float, float] | None = None,
    step: float | None = None,
    grid: tuple[float | str, ...] = (),
    symbol: str = "",
    help: str = "",
    concave: bool = False,
    unit: Unit = "none",
    relative_to: str = "",
    finest: float = 0,
    share_of_length: bool = False,
    minor: bool = False,
) -> Any:
    """Declare a parameter of a measure. Its check, slider, text and tuning grid follow from this.

    Parameters
    ----------
    default : float, int or str
        Its type is the parameter's.
    at_least : float
        The least value allowed.
    within : pair of float, optional
        The least and the greatest value allowed.
    even : bool
        Allow only even numbers.
    choices : tuple of str
        The values of a parameter that is text.
    slider : pair of float, optional
        The range that the app offers.
    step : float, optional
        The slider's step.
    grid : tuple
        The values that `tune` tries, the preferred first.
    symbol : str
        What the app shows beside its name.
    help : str
        What it means, in a few words.
    concave : bool
        Promises that the distance is concave in this parameter, which lets tuning skip most pairs.
    unit : {"none", "difference", "squared", "level"}
        How it relates to the series' values. With a unit, the default, slider and grid are declared for z-normalised
        data, and follow the data's scale wherever tsviz picks the value.
    relative_to : str
        Another parameter, which changes what this one's value means.
    finest : float
        The slider's stops grow by a factor from this value, and not by `step`.
    share_of_length : bool
        The slider stops at whole numbers of points.
    minor : bool
        Leave it out of the measure's text and of the app while it has its default.

    Returns
    -------
    dataclass field

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class HeightDTW(tsviz.Warping):
    ...     weight: float = tsviz.param(2.0, at_least=0, grid=(1, 2, 4), help="Weight of the height")
    ...
    ...     def describe(self, x):
    ...         return self.weight * x[:, None]
    >>> HeightDTW(weight=3)([0, 1], [0, 2])
    9.0
    """
    if unit not in get_args(Unit) or (unit != "none" and not isinstance(default, float)):
        raise InputError(f"A unit is one of {', '.join(get_args(Unit))}, and needs a float as the default.")
    low, high = within or (at_least, math.inf)
    if slider is None and not choices:
        reach = 4 * abs(float(default)) or 1
        slider = within or (max(low, -reach), reach)
    slider = slider or (0, 1)
    step = step or (
        1 + even if isinstance(default, int) else 10 ** math.floor(math.log10((slider[1] - slider[0]) / 50))
    )
    parameter = Parameter(
        default, low, high, even, choices, slider, step, grid or choices, symbol, help, concave,
        unit=unit, relative_to=relative_to, finest=finest, share_of_length=share_of_length, minor=minor,
    )  # fmt: skip
    return field(default=default, metadata={"parameter": parameter})


def window_param(default: float = 1.0, *, tuned: bool = False) -> Any:
    return param(
        default,
        within=(0, 1),
        share_of_length=True,
        grid=(0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.3, 0.5, 1) if tuned else (),
        help="How far in time a point may look for its match, as a share of the length; 1 is no limit",
    )


def scale_param() -> Any:
    """For a measure that mixes values with something unitless, and so was published for z-normalised data."""
    return param(
        1.0,
        within=SPREAD_LIMITS,
        slider=(0.1, 4),
        step=0.1,
        unit="difference",
        minor=True,
        help="The difference in value that counts as 1",
    )
