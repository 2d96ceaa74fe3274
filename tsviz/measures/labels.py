"""What measures and classifiers are called in figures and tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from tsviz.errors import InputError
from tsviz.measures.base import Measure


def describe_settings(measure: Measure, names: Iterable[str]) -> str:
    described = []
    for name in names:
        value = getattr(measure, name)
        parameter = measure.parameters().get(name)
        symbol = parameter.symbol if parameter and parameter.symbol else name
        described.append(f"{symbol}={value:.10g}" if isinstance(value, float) else f"{symbol}={value}")
    return ", ".join(described)


def label(measure: Measure, also: Iterable[str] = ()) -> str:
    """The name, with the settings that are not the defaults."""
    shown = [name for name in measure.settings if not measure.is_default(name) or name in also]
    return f"{measure.name} ({describe_settings(measure, shown)})" if shown else measure.name


def labelled(methods: Sequence[Any]) -> dict[str, Any]:
    """Measures or classifiers under distinct labels. Measures of one kind show the settings that tell them apart."""
    if not methods:
        raise InputError("No measure is chosen. Choose at least one.")
    named: dict[str, Any] = {}
    for method in methods:
        text = method.name
        if isinstance(method, Measure):
            twins = [other for other in methods if type(other) is type(method)]
            differing = [name for name in method.settings if len({repr(getattr(twin, name)) for twin in twins}) > 1]
            text = label(method, differing)
        copies = (text if number == 1 else f"{text} #{number}" for number in range(1, len(methods) + 1))
        named[next(copy for copy in copies if copy not in named)] = method
    return named
