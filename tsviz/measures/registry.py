"""Finding measures by name, the users' own among them, and labelling several in one figure."""

import importlib.util
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import xxhash

from tsviz.errors import InputError, unknown
from tsviz.measures.base import REGISTRY, Measure


@cache
def _load_entry_points() -> None:
    for entry in entry_points(group="tsviz.measures"):
        entry.load()


@cache
def _load_plugin(path: Path) -> None:
    name = f"tsviz_plugin_{xxhash.xxh3_64_hexdigest(os.fsencode(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError(f"The plugin {path} is not a Python file. Check the path.")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise InputError(f"The plugin {path.name} failed to load: {type(error).__name__}: {error}") from error


def available() -> dict[str, type[Measure]]:
    """Every measure by its key, including those of entry points and of the files in `TSVIZ_PLUGINS`."""
    _load_entry_points()
    for path in filter(None, os.environ.get("TSVIZ_PLUGINS", "").split(os.pathsep)):
        _load_plugin(Path(path).resolve())
    return dict(REGISTRY)


def as_measure(measure: Any) -> Measure:
    """From a measure, its class, or text such as "mpdtw:alpha=0.02,length=30"."""
    if isinstance(measure, Measure):
        return measure
    if isinstance(measure, type) and issubclass(measure, Measure):
        return measure()
    if not isinstance(measure, str):
        raise InputError(f"{measure!r} is not a measure. Give one such as tsviz.DTW() or 'dtw:window=0.1'.")
    name, _, listed = measure.partition(":")
    kinds = {key.replace("_", ""): kind for key, kind in available().items()}
    kind = kinds.get(name.strip().lower().replace("_", ""))
    if kind is None:
        raise unknown("measure", name, available())
    settings = {}
    for setting in filter(str.strip, listed.split(",")):
        key, _, text = (part.strip() for part in setting.partition("="))
        settings[key] = kind.parameter(key).parse(f"{kind.name}'s {key}", text)
    return kind(**settings)


def describe_settings(measure: Measure, names: Sequence[str]) -> str:
    values = (getattr(measure, name) for name in names)
    return ", ".join(
        f"{measure.parameter(name).symbol or name}={value if isinstance(value, str) else format(value, 'g')}"
        for name, value in zip(names, values, strict=True)
    )


def label(measure: Measure, also: Sequence[str] = ()) -> str:
    """The name, with the settings that are not the defaults."""
    shown = [
        name for name, value in measure.settings.items() if value != measure.parameter(name).default or name in also
    ]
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
            text = label(method, [name for name in method.settings if len({getattr(twin, name) for twin in twins}) > 1])
        copies = (text if number == 1 else f"{text} #{number}" for number in range(1, len(methods) + 1))
        named[next(copy for copy in copies if copy not in named)] = method
    return named


def labelled_measures(measures: Any) -> dict[str, Measure]:
    return labelled([as_measure(each) for each in (measures if isinstance(measures, list | tuple) else [measures])])
