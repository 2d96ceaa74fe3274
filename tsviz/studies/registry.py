"""Declaring a study. Its signature is the one place that holds its defaults, and its flags and controls follow."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from numbers import Real
from typing import Annotated, Any, Concatenate, Protocol, cast, get_args, get_origin

from tsviz.classifiers import MethodLike, as_method
from tsviz.data import DataLike, Dataset, as_dataset, as_sources
from tsviz.errors import InputError, require_whole, unknown, within_memory
from tsviz.measures import MeasureLike, Scaled
from tsviz.measures.registry import as_measure_or_scaled

REGISTRY: dict[str, Study] = {}


@dataclass(frozen=True)
class Option:
    """Annotates a plain argument of a study: a switch, a number from `low` to `high`, or one of `choices`."""

    label: str
    help: str = ""
    low: float = 0
    high: float = math.inf
    choices: Mapping[str, str] | None = None  # each with its title
    slider: tuple[float, float, float] | None = None  # the app's range and step, which may be narrower
    flag: str = ""  # where it is not the argument's name
    address: str = ""  # likewise, in the app's address

    def check(self, name: str, kind: Any, value: Any) -> None:
        if kind == int | None and value is not None:
            kind = int
        if self.choices is not None and value not in list(self.choices):
            raise unknown(self.label.lower(), value, self.choices)
        if kind is int:
            require_whole(name, value, int(self.low))
        if kind in (int, float) and not (isinstance(value, Real) and self.low <= float(value) <= self.high):
            reach = f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"{self.low:g} or more"
            raise InputError(f"{name} must be a number, {reach}, not {value!r}.")


@dataclass(frozen=True)
class Settled:
    """Annotates an argument that can be given in many forms. `settle` turns it into one, given the data."""

    settle: Callable[[Any, Any], Any]


def _suited(convert: Callable[[Any], Any], given: Any, data: Any) -> Any:
    """A method for this data. Under several datasets, a scaled measure waits for each."""
    if not isinstance(data, Dataset):
        return convert(given)
    method = convert(data.with_window_as_share(given))
    return method.on(data.collection.take(data.train)) if isinstance(method, Scaled) else method


def _one_or_several(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]


def _each(convert: Callable[[Any], Any]) -> Settled:
    return Settled(lambda given, data: [_suited(convert, each, data) for each in _one_or_several(given)])


OneMeasure = Annotated[MeasureLike, Settled(partial(_suited, as_measure_or_scaled))]
OptionalMeasure = Annotated[
    MeasureLike | None, Settled(lambda given, data: given and _suited(as_measure_or_scaled, given, data))
]
OneMethod = Annotated[MethodLike, Settled(partial(_suited, as_method))]
Measures = Annotated[MeasureLike | Sequence[MeasureLike], _each(as_measure_or_scaled)]
Methods = Annotated[MethodLike | Sequence[MethodLike], _each(as_method)]
Seed = Annotated[int, Option("Seed")]


def method_list(given: Methods) -> list[Any]:
    """One or several measures or classifiers, in whatever form, as a list of them."""
    return [as_method(each) for each in _one_or_several(given)]


@dataclass(frozen=True)
class Study:
    function: Callable[..., Any]
    command: str  # its name on the command line, if it has one
    several: bool  # it takes a list of datasets

    @cached_property
    def arguments(self) -> dict[str, inspect.Parameter]:
        return plain_parameters(self.function)

    def _annotated(self, marker: type) -> dict[str, tuple[Any, Any]]:
        annotations = {name: each.annotation for name, each in self.arguments.items()}
        parts = {name: get_args(each) for name, each in annotations.items() if get_origin(each) is Annotated}
        return {name: (kind, note) for name, (kind, note) in parts.items() if isinstance(note, marker)}

    @cached_property
    def options(self) -> dict[str, tuple[Any, Option]]:
        """The type and declaration of each plain argument."""
        return self._annotated(Option)

    def settled(self, data: Any, given: dict[str, Any]) -> dict[str, Any]:
        """Every argument, checked, with the defaults spelled out and suited to the data."""
        arguments = defaults_of(self.function) | given
        for name, (kind, option) in self.options.items():
            option.check(name, kind, arguments[name])
        for name, (_, note) in self._annotated(Settled).items():
            arguments[name] = note.settle(arguments[name], data)
        return arguments


def plain_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """All but the data or the result, and the keyword-only ones, which steer how and where it runs."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return {each.name: each for each in parameters if each.kind != each.KEYWORD_ONLY}


def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in plain_parameters(function).items() if each.default is not each.empty}


class StudyFunction[**Arguments, Outcome](Protocol):
    """A study as its callers see it. Its own code sees only loaded datasets."""

    __name__: str

    def __call__(
        self, data: DataLike | Iterable[DataLike], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Outcome: ...


def study[**Arguments, Outcome](
    command: str = "", several: bool = False
) -> Callable[[Callable[Concatenate[Any, Arguments], Outcome]], StudyFunction[Arguments, Outcome]]:
    """Register a function of a dataset. Callers may then give anything that `load` reads.

    With `several`, the function gets a list of sources, and loads each when it needs it.
    """

    def register(function: Callable[Concatenate[Any, Arguments], Outcome]) -> StudyFunction[Arguments, Outcome]:
        signature = inspect.signature(function)

        @wraps(function)
        @within_memory
        def run(*in_order: Any, **by_name: Any) -> Any:
            given = signature.bind(*in_order, **by_name).arguments
            data = (as_sources if several else as_dataset)(given.pop("data"))
            arguments: Any = REGISTRY[function.__name__].settled(data, given)
            return cast(Callable[..., Outcome], function)(data, **arguments)

        REGISTRY[function.__name__] = Study(run, command, several)
        return cast(StudyFunction[Arguments, Outcome], run)

    return register
