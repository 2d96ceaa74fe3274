"""Finding a measure from whatever names it, the users' own among them."""

import ast
import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from tsviz.errors import InputError, unknown
from tsviz.measures.base import OWN, REGISTRY, Measure
from tsviz.measures.function import FunctionMeasure
from tsviz.measures.plugins import load_plugins, plugin_object
from tsviz.measures.units import Scale
from tsviz.series import Collection

SCALED = "scaled-"


def available() -> dict[str, type[Measure]]:
    """Every measure by its key, including those of entry points and of the files in `TSVIZ_PLUGINS`."""
    load_plugins()
    return dict(REGISTRY)


class Scaled:
    """A measure whose unset parameters follow the scale of whichever training data a study gives it.

    Parameters
    ----------
    measure : Measure
        The settings that it spells out stay as they are.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> tsviz.classify(data, tsviz.Scaled(tsviz.MPDTW())).accuracy > 0.9
    True
    """

    def __init__(self, measure: MeasureLike) -> None:
        self.measure: Measure = as_measure(measure)

    @property
    def spec(self) -> str:
        text = self.measure.text_with(self.measure.given)
        follows_the_scale = self.measure.at(Scale(spread=2, level=2)) != self.measure
        return SCALED + text if follows_the_scale else text

    def __repr__(self) -> str:
        return repr(self.spec)

    def on(self, training: Collection) -> Measure:
        return self.measure.at(Scale.of(training))


# A measure, its class, text such as "mpdtw:alpha=0.02", or a function of two series.
type MeasureLike = Measure | Scaled | type[Measure] | str | Callable[[np.ndarray, np.ndarray], float]


def as_measure(measure: object) -> Measure:
    """From a measure, its class, a function of two series, or text such as "mpdtw:alpha=0.02,length=30"."""
    if isinstance(measure, Measure):
        return measure
    if isinstance(measure, str):
        return _from_text(measure)
    if isinstance(measure, type) and issubclass(measure, Measure):
        return measure()
    if isinstance(measure, Scaled):
        raise InputError("A scaled measure takes its scale from a study's dataset. Here, give the measure itself.")
    if callable(measure) and not isinstance(measure, type):
        return FunctionMeasure(measure)
    raise InputError(f"{measure!r:.80} is not a measure. Give one such as tsviz.DTW(), 'dtw:window=0.1' or f(x, y).")


def as_measure_or_scaled(measure: object) -> Measure | Scaled:
    if isinstance(measure, str) and measure.strip().lower().startswith(SCALED):
        return Scaled(measure.strip()[len(SCALED) :])
    return measure if isinstance(measure, Scaled) else as_measure(measure)


def split_text(text: str) -> tuple[str, dict[str, str]]:
    """ "mpdtw:alpha=0" as the name "mpdtw" and the settings {"alpha": "0"}."""
    name, _, listed = text.partition(":")
    # A comma inside brackets belongs to the value of a user's plain field.
    settings = (each.partition("=") for each in re.split(r",(?![^(\[]*[)\]])", listed) if each.strip())
    return name.strip(), {key.strip(): value.strip() for key, _, value in settings}


def parse_setting(kind: type[Measure], name: str, text: str) -> Any:
    if name in kind.parameters() or name not in kind.__dataclass_fields__:
        return kind.parameter(name).parse(f"{kind.name}'s {name}", text)
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError) as error:
        raise InputError(f"{kind.name}'s {name} must be written as in Python, not as {text!r:.60}.") from error


def _from_text(text: str) -> Measure:
    name, settings = split_text(text)
    kinds = {key.replace("_", ""): kind for key, kind in available().items()}
    if kind := kinds.get(name.lower().replace("_", "")):
        values = {key: parse_setting(kind, key, value) for key, value in settings.items()}
        try:
            return kind(**values)
        except TypeError as error:  # a user's field with no default
            raise InputError(f"{kind.name} cannot be made from {text!r}: {error}") from error
    if inspect.isfunction(function := plugin_object(name.removeprefix(OWN))) and not settings:
        return FunctionMeasure(function)
    if name.startswith(OWN):
        raise InputError(
            f"{name.removeprefix(OWN)} is someone's own code, which is not loaded here. Add its file as a plugin."
        )
    raise unknown("measure", name, available())
