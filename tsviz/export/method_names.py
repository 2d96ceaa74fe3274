"""Measures and classifiers with their settings spelled out, for readers who see only the export."""

from collections.abc import Collection
from typing import Any

from tsviz.classifiers import NearestNeighbours, Tuned, as_method
from tsviz.classifiers.grids import varied
from tsviz.classifiers.neighbours import name_with_k
from tsviz.errors import InputError
from tsviz.measures import Measure, Scaled
from tsviz.measures.labels import describe_settings
from tsviz.measures.registry import SCALED


def _settings(measure: Measure, but: Collection[str] = ()) -> str:
    """Even those at their defaults, except the minor ones, which the measure's own text leaves out too."""
    unstated = [name for name, each in measure.parameters().items() if each.minor and measure.is_default(name)]
    return describe_settings(measure, [name for name in measure.settings if name not in (*unstated, *but)])


def _with_remarks(name: str, *remarks: str) -> str:
    return f"{name} ({', '.join(filter(None, remarks))})" if any(remarks) else name


def in_full(method: Any, learned: Any = None) -> str:
    """Such as "DTW (window=1)". `learned` is what fitting the method chose, where that is known."""
    if isinstance(method, NearestNeighbours):
        return name_with_k(in_full(method.measure, learned), method.k)
    if isinstance(method, Tuned):
        return name_with_k(_tuned_in_full(method, learned), method.k)
    if isinstance(learned, Measure):
        method = learned
    if isinstance(method, Scaled):
        follows_scale = method.spec.startswith(SCALED)
        return in_full(method.measure) + (", suited to the data's scale" if follows_scale else "")
    return _with_remarks(method.name, _settings(method)) if isinstance(method, Measure) else method.name


def _tuned_in_full(method: Tuned, learned: Any) -> str:
    measure = method.tunable
    how = f"{method.rule}'s rule" if method.rule else "tuned"
    if isinstance(learned, Measure):
        return f"{in_full(learned)}, {how}"
    tuned = varied(measure, method.checked_grid)
    unset = [f"{measure.parameter(name).symbol or name} tuned" for name in tuned]
    described = _with_remarks(measure.name, *unset, _settings(measure, but=tuned))
    return f"{described}, {how}" if method.rule else described


def chosen_settings(method: Tuned, learned: Measure) -> str:
    """The settings that tuning was free to choose, and any others that are not the defaults."""
    tuned = varied(method.tunable, method.checked_grid)
    shown = [name for name in learned.settings if name in tuned or not learned.is_default(name)]
    return describe_settings(learned, shown)


def stored_method(spec: str) -> Any:
    """The method that a results folder names, or None for someone's own code that is not loaded here."""
    try:
        return as_method(spec)
    except InputError:
        return None
