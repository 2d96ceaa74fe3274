"""A picture at once: a long study is first shown on less of its input, and refined while the user looks.

A *draft* is the study on a sample, on shorter series, with one repeat or with only some of its methods.
Each run of the page draws the newest draft, computes the next, and runs the page again.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from tsviz import figures, studies
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.results import Result
from tsviz.studies import warm_up
from tsviz.ui import outputs, shelves, state, study_runner
from tsviz.ui.study_runner import Run
from tsviz.wording import listed

AT_ONCE_SECONDS = 0.7
_GROWTH = 3  # work goes with the square of the sample, so all the samples add an eighth to it
_FEWEST_SERIES = 24
_FEWEST_POINTS = 24
_PATIENCE_WITH_A_PICTURE = 10  # times the patience without one
_METHOD_LISTS = "measures", "methods"

# Roughly how long the study takes, given its data and its arguments.
Estimate = Callable[[Any, Mapping[str, Any]], float]


@dataclass(frozen=True)
class Draft:
    """What is left out of a study's input."""

    size: int | None = None  # of the sample
    length: int | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the arguments
    missing: tuple[str, ...] = ()  # the names of the methods still to come


@dataclass(frozen=True)
class Work[Outcome: Result]:
    study: Callable[..., Outcome]
    data: Any  # a dataset, or a list of them
    arguments: Mapping[str, Any]
    estimate: Estimate
    most_series: float = math.inf  # that the study takes of the data

    @property
    def _methods_name(self) -> str:
        return next((name for name in _METHOD_LISTS if name in self.arguments), "")

    @property
    def _methods(self) -> list[Any]:
        return self.arguments.get(self._methods_name, [])

    def inputs(self, draft: Draft) -> tuple[Any, dict[str, Any]]:
        def reduced(data: Dataset) -> Dataset:
            data = data.sampled(draft.size, self.arguments.get("seed", 0)) if draft.size else data
            return data.resampled(draft.length) if draft.length else data

        data = reduced(self.data) if isinstance(self.data, Dataset) else [reduced(each) for each in self.data]
        return data, {**self.arguments, **draft.changes}

    def seconds(self, draft: Draft) -> float:
        return self.estimate(*self.inputs(draft))

    def seconds_after(self, shown: Work[Any] | None) -> float:
        """What it takes to replace this picture, if it is of the same data: the cache has its methods."""
        if (
            shown is None
            or shown.study is not self.study
            or study_runner.origin(shown.data) != study_runner.origin(self.data)
        ):
            return math.inf
        if not self._methods or {**shown.arguments, self._methods_name: self._methods} != self.arguments:
            return self.seconds(Draft())
        return self.seconds(Draft(changes={self._methods_name: [m for m in self._methods if m not in shown._methods]}))

    def drafts(self) -> list[Draft]:
        """The methods one by one on the smallest sample, then all on ever larger ones. The whole is not among them."""
        if self.seconds(Draft()) <= AT_ONCE_SECONDS and not warm_up.first_screen_is_compiling():
            return []
        once = {"repeats": 1} if self.arguments.get("repeats", 1) > 1 else {}
        drafts = [Draft(changes=once)]
        size = int(min(len(study_runner.largest(self.data)), self.most_series))
        while size > _FEWEST_SERIES and self.seconds(drafts[0]) > AT_ONCE_SECONDS:
            size = max(_FEWEST_SERIES, size // _GROWTH)
            drafts.insert(0, Draft(size, changes=once))
        length = study_runner.largest(self.data).collection.lengths.mean()
        excess = self.seconds(drafts[0]) / AT_ONCE_SECONDS
        if excess > _GROWTH**2 and (shorter := max(_FEWEST_POINTS, int(length / math.sqrt(excess)))) < length:
            drafts.insert(0, Draft(drafts[0].size, shorter, once))
        return [each for each in (*self._one_by_one(drafts[0]), *drafts) if each != Draft()]

    def _one_by_one(self, draft: Draft) -> Iterator[Draft]:
        """Cheapest first, but each in its place."""
        methods = self._methods
        name = self._methods_name
        data, arguments = self.inputs(draft)
        order = sorted(range(len(methods)), key=lambda k: self.estimate(data, {**arguments, name: [methods[k]]}))
        for count in range(1, len(methods)):
            changes = {**draft.changes, name: [methods[k] for k in sorted(order[:count])]}
            yield Draft(draft.size, draft.length, changes, tuple(methods[k].name for k in order[count:]))

    def describe(self, draft: Draft) -> str:
        largest = study_runner.largest(self.data)
        of = f"of the {len(largest):,} series" + ("" if largest is self.data else f" of {largest.name}")
        parts = [
            draft.size and f"a sample of {draft.size:,} {of}",
            draft.length and f"resampled to {draft.length:,} points",
            "repeats" in draft.changes and f"1 of {self.arguments['repeats']} repeats",
            draft.missing and f"{listed(list(dict.fromkeys(draft.missing)))} still to come",
        ]
        return f"Provisional: {'; '.join(part for part in parts if isinstance(part, str))}."


@dataclass
class _Refinement:
    to_do: list[Draft]
    newest: Run[Any] | None = None

    @property
    def title(self) -> str:
        return "Refining. Changing any control stops this." if self.newest else study_runner.COMPUTING


def refined[Outcome: Result](
    work: Work[Outcome], show: Callable[[Run[Outcome]], object], meanwhile: Callable[[], object] | None = None
) -> Run[Outcome]:
    """The whole study. Until it is ready, `show` draws each draft, laid out as the page's first picture is.

    `meanwhile` draws something before the first draft.
    """
    # The bar has its place even when there is none, or the picture would move and the old one be written over.
    bar = st.empty()
    key = study_runner.key_of(work.study, work.data, work.arguments)
    on_screen = shelves.recent("on screen", 1)
    under_way = shelves.recent("drafts", 1)
    if (run := study_runner.kept().get(key)) is None:
        if key not in under_way:
            old_will_do = work.seconds_after(on_screen.get(state.stay())) <= study_runner.PATIENCE_SECONDS
            under_way[key] = _Refinement([] if old_will_do else work.drafts())
        refinement = under_way[key]
        if refinement.newest or refinement.to_do:
            bar.progress(0, refinement.title)
            on_screen.clear()
            if refinement.newest:
                show(refinement.newest)
            elif meanwhile:
                meanwhile()
        if refinement.to_do:
            _next_draft(work, refinement, bar)
            st.rerun()
        run = study_runner.kept()[key] = _computed(work, Draft(), refinement.title, bar)
        if refinement.newest:
            st.rerun()  # to draw the whole in the draft's place
        bar.empty()
    under_way.clear()
    on_screen[state.stay()] = work
    return run


def _next_draft(work: Work[Any], refinement: _Refinement, bar: Any) -> None:
    draft = refinement.to_do[0]
    with suppress(InputError):  # a sample may be too small for k, say; if the whole is at fault, it will say so
        refinement.newest = replace(_computed(work, draft, refinement.title, bar), provisional=work.describe(draft))
    refinement.to_do.pop(0)


def _computed[Outcome: Result](work: Work[Outcome], draft: Draft, title: str, bar: Any) -> Run[Outcome]:
    if work.seconds(draft) > study_runner.PATIENCE_SECONDS * _PATIENCE_WITH_A_PICTURE:
        study_runner.ask_first(work.study.__name__, work.seconds(Draft()), work.data, work.most_series <= 2, bar)
    with study_runner.progress_bar(title, bar) as progress:
        return study_runner.computed(work.study, *work.inputs(draft), progress)


def data_alone(data: Dataset, channel: int, to_come: str) -> None:
    """The one picture that needs no kernel, and so is there at once even on a fresh install."""
    run = study_runner.computed(studies.overview, data, {"channel": channel}, None)
    outputs.figure(
        replace(run, provisional=f"Provisional: the series; {to_come} still to come."), figures.series_by_class
    )


@contextmanager
def data_meanwhile(data: Dataset, channel: int, to_come: str, seconds: float) -> Iterator[None]:
    """Wraps work that has no drafts. If it is long and the page has no picture yet, the data is drawn meanwhile."""
    above = st.container()  # for a bar or a question, which a tall picture would push out of sight
    place = st.empty()
    if seconds > AT_ONCE_SECONDS and st.session_state.get("stay with a picture") != state.stay():
        with place.container():
            data_alone(data, channel, to_come)
    try:
        with above:
            yield
    except Exception:  # not on Streamlit's own signal to stop, as at a question
        place.empty()
        raise
    place.empty()
    st.session_state["stay with a picture"] = state.stay()
