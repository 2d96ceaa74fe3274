"""A measure's parameters. One declaration gives validation, sliders, parsing, tuning grids and docs."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from tsviz.errors import InputError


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
        return [type(self.default)(round(low + self.step * step, 10)) for step in steps]


def param(
    default: Any,
    *,
    at_least: float = -math.inf,
    within: tuple[float, float] | None = None,
    even: bool = False,
    choices: tuple[str, ...] = (),
    slider: tuple[float, float] | None = None,
    step: float | None = None,
    grid: tuple[Any, ...] = (),
    symbol: str = "",
    help: str = "",
    concave: bool = False,
) -> Any:
    """Declare a field of a measure. The default's type (float, int or str) is the parameter's.

    `slider` is the range that the app offers, and `grid` the values that `tune` tries, the preferred first.
    `concave` promises that the distance is concave in this parameter, which lets a sweep skip most pairs.
    """
    low, high = within or (at_least, math.inf)
    if slider is None and not choices:
        reach = 4 * abs(default) or 1
        slider = within or (max(low, -reach), reach)
    slider = slider or (0, 1)
    step = step or (
        1 + even if isinstance(default, int) else 10 ** math.floor(math.log10((slider[1] - slider[0]) / 50))
    )
    parameter = Parameter(default, low, high, even, choices, slider, step, grid or choices, symbol, help, concave)
    return field(default=default, metadata={"parameter": parameter})


def window_param(default: float = 1.0, *, tuned: bool = False) -> Any:
    return param(
        default,
        within=(0, 1),
        grid=(0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.3, 0.5, 1) if tuned else (),
        help="How far in time a point may look for its match, as a share of the length; 1 is no limit",
    )
