"""Running a study from a page: with progress, stopping when a control changes, and asking before long work."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.measures import plugins
from tsviz.progress import Progress
from tsviz.recipes import Recipe
from tsviz.results import Result
from tsviz.studies.estimates import seconds_for_pairs
from tsviz.ui import shelves, state

PATIENCE_SECONDS = 30
COMPUTING = "Computing. Changing any control stops this."
_DISTANCES_AN_ALIGNMENT = 12  # it sweeps its table up to three times, on one core and in a narrow tile


@dataclass(frozen=True)
class Run[Outcome: Result]:
    result: Outcome
    recipe: Recipe | None  # a model's answers have none, since a recipe holds no model
    provisional: str = ""  # what a draft leaves out, as a sentence


@contextmanager
def progress_bar(title: str, place: Any = None) -> Iterator[Progress]:
    """Each update of the bar is also where Streamlit can stop a run that has gone stale.

    A `place` that is given keeps the bar, for its owner to empty.
    """
    bar = place or st.empty()
    due = time.monotonic() + 0.25

    def update(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            bar.progress(share, title)

    try:
        yield update
    except Exception:  # not on Streamlit's own signal to stop
        bar.empty()
        raise
    if place is None:
        bar.empty()


def origin(data: Any) -> str:
    return repr([each.provenance() for each in ([data] if isinstance(data, Dataset) else data)])


def largest(data: Any) -> Dataset:
    return data if isinstance(data, Dataset) else max(data, key=len)


def key_of(function: Callable[..., Any], data: Any, arguments: Mapping[str, Any]) -> object:
    return Recipe.of(function, data, dict(arguments)).to_json(), plugins.loaded_sources()


def kept() -> MutableMapping[object, Run[Any]]:
    """The visitor's last few results, by `key_of`."""
    return shelves.recent("results", 6)


def computed[Outcome: Result](
    function: Callable[..., Outcome], data: Any, arguments: Mapping[str, Any], progress: Progress
) -> Run[Outcome]:
    return Run(function(data, **arguments, progress=progress), Recipe.of(function, data, dict(arguments)))


def study[Outcome: Result](
    function: Callable[..., Outcome], data: Any, *, seconds: float = 0, shorten: bool = False, **arguments: Any
) -> Run[Outcome]:
    """`seconds` is an estimate; `shorten` says that length drives it."""
    if (run := kept().get(key := key_of(function, data, arguments))) is None:
        if seconds > PATIENCE_SECONDS:
            ask_first(function.__name__, seconds, data, shorten)
        with progress_bar(COMPUTING) as progress:
            run = kept()[key] = computed(function, data, arguments, progress)
    return run


def seconds_to_align(data: Dataset, measures: list[Any], count: int = 1) -> float:
    return seconds_for_pairs(data, measures, count * _DISTANCES_AN_ALIGNMENT)


def of_pairs[Outcome: Result](
    function: Callable[..., Outcome], data: Dataset, count: int = 1, **arguments: Any
) -> Run[Outcome]:
    """A study that makes about `count` alignments under each measure."""
    seconds = seconds_to_align(data, arguments.get("measures") or [arguments["measure"]], count)
    return study(function, data, seconds=seconds, shorten=True, **arguments)


def _duration(seconds: float) -> str:
    for size, unit in (86400, "days"), (3600, "hours"), (60, "minutes"):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"


def ask_first(what: str, seconds: float, sources: Any, shorten: bool = False, place: Any = st) -> None:
    """Ends the page with a question, unless the visitor has agreed to this much work."""
    allowed = st.session_state.setdefault("allowed", {})
    data = largest(sources)
    if seconds <= allowed.get((what, data.name), PATIENCE_SECONDS):
        return
    share = math.sqrt(PATIENCE_SECONDS / 3 / seconds)
    question = place.container()
    question.info(f"This would take about {_duration(seconds)}.")
    with question.container(horizontal=True):
        if shorten or len(data) * share < 12:
            length = max(24, int(data.collection.lengths.mean() * share))
            st.button(f"Resample to {length:,} points", type="primary", on_click=state.put, kwargs={"resample": length})
        else:
            size = int(len(data) * share)
            st.button(f"Use a sample of {size:,} series", type="primary", on_click=state.put, kwargs={"sample": size})
        st.button("Run it in full", on_click=allowed.__setitem__, args=((what, data.name), 1.5 * seconds))
    state.write_url()
    st.stop()
