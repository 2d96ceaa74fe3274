"""Several methods on one test split, with an honest verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tsviz import significance
from tsviz.benchmarking.published import paper_accuracy
from tsviz.classifiers import Method, as_classifier
from tsviz.classifiers.registry import with_neighbours
from tsviz.classifiers.scoring import Classification, score
from tsviz.data import Dataset
from tsviz.errors import unknown
from tsviz.measures import PAPER_MEASURES, Scale, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.classify import NeighbourCount
from tsviz.studies.estimates import seconds_to_classify
from tsviz.studies.registry import Methods, method_list, study
from tsviz.wording import listed


@dataclass(frozen=True, eq=False)
class Leaderboard(Result):
    data: Dataset
    methods: dict[str, Method]
    results: dict[str, Classification]
    k: int

    def result(self, name: str) -> Classification:
        if name not in self.results:
            raise unknown("method", name, self.results)
        return self.results[name]

    @property
    def ranking(self) -> list[str]:
        return sorted(self.results, key=lambda name: -self.results[name].accuracy)

    @cached_property
    def p_values(self) -> dict[str, float]:
        """Each method against the leader: McNemar's exact test, with Holm's correction."""
        leader, *others = self.ranking
        raw = [significance.mcnemar(self.results[leader].correct, self.results[name].correct) for name in others]
        return dict(zip(others, significance.holm(raw), strict=True))

    def rows(self) -> list[Row]:
        rows = []
        comparable = self.data.is_as_published and self.k == 1
        for name in self.ranking:
            result = self.results[name]
            low, high = significance.wilson_interval(int(result.correct.sum()), len(result.correct))
            literal = as_classifier(self.methods[name]).literal_spec(Scale())
            rows.append(
                {
                    "method": name,
                    "accuracy": result.accuracy,
                    "95% low": low,
                    "95% high": high,
                    "balanced accuracy": result.balanced_accuracy,
                    "p against leader": self.p_values.get(name),
                    "seconds": result.seconds,
                    "published": paper_accuracy(self.data.name, literal) if comparable else None,
                }
            )
        return rows

    def details(self) -> dict[str, Any]:
        return {"predictions": {name: each.predictions for name, each in self.results.items()}}

    def sentence(self) -> str:
        leader = self.ranking[0]
        best = self.results[leader]
        close = [name for name, p in self.p_values.items() if p >= significance.LEVEL]
        right = f"{best.correct.sum()} of {len(best.correct)} test series right"
        if not self.p_values:
            return f"{leader} gets {right}."
        if close:
            return f"No clear winner: {leader} gets {right}, but {listed(close)} cannot be told apart from it."
        return f"{leader} wins with {right}, significantly more than each of the others."

    def rescues(self, missed_by: Sequence[str], rescuer: str) -> tuple[np.ndarray, np.ndarray]:
        """The series that all of `missed_by` get wrong, and those of them that `rescuer` gets right."""
        missed = np.ones(len(self.data.test), bool)
        for name in missed_by:
            missed &= ~self.result(name).correct
        return self.data.test[missed], self.data.test[missed & self.result(rescuer).correct]


@study("classify")
def leaderboard(
    data: Dataset, methods: Methods = PAPER_MEASURES, k: NeighbourCount = 1, *, progress: Progress = None
) -> Leaderboard:
    """Classify the test split under each method, and rank them.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    methods : list of Measure, Classifier or str
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    k : int
        The number of neighbours that decide, for measures and tuned measures.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Leaderboard
        With each accuracy's 95% interval, and McNemar's test against the leader. Drawn by `figures.standings` and
        `figures.confusion`.

    Examples
    --------
    >>> result = tsviz.studies.leaderboard("GunPoint", ["euclidean", "dtw"])
    >>> result.table["accuracy"].round(3).tolist()
    [0.913, 0.907]
    """
    named = labelled(method_list(methods))
    data.require_classes("Classifying")
    classifiers = dict(zip(named, with_neighbours(list(named.values()), k), strict=True))
    steps = stages(list(named), progress, (seconds_to_classify(data, [method]) for method in named.values()))
    return Leaderboard(data, named, {name: score(data, classifiers[name], report) for name, report in steps}, k)
