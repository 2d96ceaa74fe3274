"""Several methods on one test split, with an honest verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tsviz import significance
from tsviz.benchmarking.published import paper_accuracy
from tsviz.data import Dataset
from tsviz.errors import unknown
from tsviz.measures import PAPER_MEASURES, Measure
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.classify import Classification
from tsviz.studies.methods import Method, classify, labelled_methods, seconds_to_classify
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
        for name in self.ranking:
            result, method = self.results[name], self.methods[name]
            low, high = significance.wilson_interval(int(result.correct.sum()), len(result.correct))
            comparable = self.data.is_as_published and (self.k == 1 or not isinstance(method, Measure))
            rows.append(
                {
                    "method": name,
                    "accuracy": result.accuracy,
                    "95% low": low,
                    "95% high": high,
                    "balanced accuracy": result.balanced_accuracy,
                    "p against leader": self.p_values.get(name),
                    "seconds": result.seconds,
                    "published": paper_accuracy(self.data.name, method.spec) if comparable else None,
                }
            )
        return rows

    def sentence(self) -> str:
        leader = self.ranking[0]
        best, close = self.results[leader], [name for name, p in self.p_values.items() if p >= significance.LEVEL]
        score = f"{best.correct.sum()} of {len(best.correct)} test series right"
        if not self.p_values:
            return f"{leader} gets {score}."
        if close:
            return f"No clear winner: {leader} gets {score}, but {listed(close)} cannot be told apart from it."
        return f"{leader} wins with {score}, significantly more than each of the others."

    def rescues(self, missed_by: Sequence[str], rescuer: str) -> tuple[np.ndarray, np.ndarray]:
        """The series that all of `missed_by` get wrong, and those of them that `rescuer` gets right."""
        missed = np.ones(len(self.data.test), bool)
        for name in missed_by:
            missed &= ~self.result(name).correct
        return self.data.test[missed], self.data.test[missed & self.result(rescuer).correct]


def leaderboard(data: Dataset, methods: Any = PAPER_MEASURES, k: int = 1, *, progress: Progress = None) -> Leaderboard:
    """`k` is the number of neighbours for plain measures; classifiers keep their own."""
    named = labelled_methods(methods)
    data.require_classes("Classifying")
    steps = stages(list(named), progress, (seconds_to_classify(data, [method]) for method in named.values()))
    return Leaderboard(
        data, named, {name: classify(data, named[name], k, progress=report) for name, report in steps}, k
    )
