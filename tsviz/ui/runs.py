"""Running a study from a page: with progress, stopping when a control changes, and asking before long work."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from tsviz.data import Dataset
from tsviz.measures import plugins
from tsviz.progress import Progress
from tsviz.recipes import Recipe
from tsviz.results import Result
from tsviz.studies.estimates import seconds_for_pairs
from tsviz.ui import shelves, state

PATIENCE_SECONDS = 30
_DISTANCES_AN_ALIGNMENT = 12  # it sweeps its table up to three times, on one core and in a narrow tile
Outcome = TypeVar("Outcome", bound=Result)


@dataclass(frozen=True)
class Run(Generic[Outcome]):
    result: Outcome
    recipe: Recipe


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Each update of the bar is also where Streamlit can stop a run that has gone stale."""
    place, due = st.empty(), time.monotonic() + 0.25

    def update(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            place.progress(share, title)

    try:
        yield update
    except Exception:  # not on Streamlit's own signal to stop
        place.empty()
        raise
    place.empty()


def study(
    function: Callable[..., Outcome],
    data: Any,
    *,
    seconds: float = 0,
    shorten: bool = False,
    on_update: Any = None,
    **arguments: Any,
) -> Run[Outcome]:
    """The visitor's last few results are kept. `seconds` is an estimate; `shorten` says that length drives it."""
    recipe = Recipe.of(function, data, arguments)
    recent = shelves.recent("results", 6)
    if (key := (recipe.to_json(), plugins.loaded_sources())) not in recent:
        if seconds > PATIENCE_SECONDS:
            _ask_first(function.__name__, seconds, data if isinstance(data, Dataset) else max(data, key=len), shorten)
        with progress_bar("Computing. Changing any control stops this.") as progress:
            recent[key] = function(
                data, **arguments, progress=progress, **({"on_update": on_update} if on_update else {})
            )
    return Run(recent[key], recipe)


def of_pairs(function: Callable[..., Outcome], data: Dataset, count: int = 1, **arguments: Any) -> Run[Outcome]:
    """A study that makes about `count` alignments under each measure."""
    measures = arguments.get("measures") or [arguments["measure"]]
    seconds = seconds_for_pairs(data, measures, count * _DISTANCES_AN_ALIGNMENT)
    return study(function, data, seconds=seconds, shorten=True, **arguments)


def _duration(seconds: float) -> str:
    for size, unit in (86400, "days"), (3600, "hours"), (60, "minutes"):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"


def _ask_first(what: str, seconds: float, data: Dataset, shorten: bool) -> None:
    allowed = st.session_state.setdefault("allowed", {})
    if seconds <= allowed.get((what, data.name), PATIENCE_SECONDS):
        return
    share = math.sqrt(PATIENCE_SECONDS / 3 / seconds)
    st.info(f"This would take about {_duration(seconds)}.")
    with st.container(horizontal=True):
        if shorten or len(data) * share < 12:
            length = max(24, int(data.collection.lengths.mean() * share))
            st.button(f"Resample to {length:,} points", type="primary", on_click=state.put, kwargs={"resample": length})
        else:
            size = int(len(data) * share)
            st.button(f"Use a sample of {size:,} series", type="primary", on_click=state.put, kwargs={"sample": size})
        st.button("Run it in full", on_click=allowed.__setitem__, args=((what, data.name), 1.5 * seconds))
    state.write_url()
    st.stop()
