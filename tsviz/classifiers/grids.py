"""Which settings of a measure a tuning tries.

What the user set stays set, and values that the user lists are literal. All that tsviz picks follows the data's scale.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.errors import InputError, unknown
from tsviz.measures import Measure, Scale

# Values by parameter, or parameters to sweep, or a named grid such as "paper", or None for the measure's own grid.
Grid = Mapping[str, Sequence[Any] | None] | Sequence[str] | str | None
_MOST_SETTINGS = 5000
_SWEEP_STEPS = 11


@dataclass(frozen=True)
class _Value:
    value: Any
    typed: bool


def _declared(measure: Measure, name: str | None) -> dict[str, list[_Value]]:
    if name is not None and name not in measure.named_grids:
        raise unknown(f"{measure.name} grid", name, measure.named_grids)
    grid = measure.named_grids[name] if name else {key: each.grid for key, each in measure.parameters().items()}
    return {
        key: [_Value(value, False) for value in values]
        for key, values in grid.items()
        if values and key not in measure.given
    }


def _sweep(measure: Measure, name: str) -> list[_Value]:
    """The current value, the declared grid, and steps across the slider. Earlier values win ties."""
    parameter = measure.parameter(name)
    picked = [_Value(value, False) for value in (*parameter.grid, *parameter.spread(_SWEEP_STEPS))]
    return list(dict.fromkeys([_Value(getattr(measure, name), name in measure.given), *picked]))


def _listed(measure: Measure, name: str, values: Any) -> list[_Value]:
    if np.ndim(values) != 1 or not len(values):
        raise InputError("A grid lists values for each parameter, as in {'alpha': [0.02, 0.22]}.")
    if name in measure.settings.keys() - measure.parameters().keys():  # a plain field of a user's class
        return [_Value(value.item() if isinstance(value, np.generic) else value, True) for value in values]
    return [_Value(measure.parameter(name).check(f"{measure.name}'s {name}", value), True) for value in values]


def _values(measure: Measure, grid: Grid) -> dict[str, list[_Value]]:
    if grid is None or isinstance(grid, str):
        return _declared(measure, grid)
    if not isinstance(grid, Mapping):
        if not (isinstance(grid, list | tuple) and all(isinstance(name, str) for name in grid)):
            raise InputError("A grid is values by parameter, a list of parameters to sweep, or a name such as 'paper'.")
        grid = dict.fromkeys(grid)
    values = {key: _sweep(measure, key) if each is None else _listed(measure, key, each) for key, each in grid.items()}
    if math.prod(map(len, values.values())) > _MOST_SETTINGS:
        raise InputError(f"A grid makes at most {_MOST_SETTINGS:,} settings. List fewer values.")
    return values


def varied(measure: Measure, grid: Grid) -> list[str]:
    """The names of the settings that the grid varies."""
    return list(_values(measure, grid))


def plain_grid(measure: Measure, grid: Grid) -> dict[str, tuple[Any, ...] | None] | str | None:
    """The grid checked, and in one spelling: None stands for a sweep."""
    values = _values(measure, grid)
    if grid is None or isinstance(grid, str):
        return grid
    return {name: tuple(each.value for each in listed) if listed[-1].typed else None for name, listed in values.items()}


def _setting(measure: Measure, change: dict[str, _Value], scale: Scale) -> Measure:
    typed = {name: each.value for name, each in change.items() if each.typed}
    picked = {
        name: measure.parameter(name).suited(each.value, scale) for name, each in change.items() if not each.typed
    }
    # The unset parameters are found first, and all changes then made at once, since some are only valid together.
    unset = measure.suited_defaults(scale, also_given=typed)
    return measure.replace(**(unset | picked | typed))


def settings_to_try(measure: Measure, grid: Grid, scales: Sequence[Scale]) -> list[list[Measure]]:
    """For each scale, the same settings in the same order, without repeats or combinations that the measure forbids."""
    values = _values(measure, grid)
    settings: dict[str, list[Measure]] = {}
    refusal = None
    for combination in itertools.product(*values.values()):
        try:
            at_each = [_setting(measure, dict(zip(values, combination, strict=True)), scale) for scale in scales]
            settings.setdefault(at_each[0].spec, at_each)
        except InputError as error:
            refusal = error
    if refusal and not settings:
        raise refusal
    return [list(each) for each in zip(*settings.values(), strict=True)]
