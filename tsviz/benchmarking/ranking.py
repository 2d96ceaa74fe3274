"""A benchmark's accuracy table, and what its ranks and tests say."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsviz import significance
from tsviz.benchmarking.published import Published
from tsviz.benchmarking.store import Cell
from tsviz.errors import InputError, unknown
from tsviz.results import Result, Row

TESTS = {"wilcoxon": "two-sided Wilcoxon with Holm's correction", "nemenyi": "Nemenyi"}
Scores = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Failure:
    dataset: str
    method: str | None
    reason: str

    def __str__(self) -> str:
        return f"{self.dataset}{f' under {self.method}' * bool(self.method)} failed: {self.reason}"


@dataclass(frozen=True, eq=False)
class Ranks:
    """Over the datasets that all methods share."""

    methods: list[str]
    datasets: list[str]
    scores: np.ndarray  # (datasets, methods)
    means: np.ndarray
    friedman: float | None
    p_values: dict[tuple[int, int], tuple[float, float]]  # Wilcoxon's for each pair: raw, and after Holm's correction

    @property
    def order(self) -> list[int]:
        return np.argsort(self.means, kind="stable").tolist()

    @property
    def critical_difference(self) -> float:
        return significance.nemenyi_difference(len(self.methods), len(self.datasets))

    def differs(self, test: str = "wilcoxon") -> np.ndarray:
        """Which pairs differ significantly. None does unless Friedman's test finds any difference at all."""
        if test not in TESTS:
            raise unknown("test", test, TESTS)
        found = np.zeros((len(self.methods),) * 2, bool)
        if self.friedman is not None and self.friedman >= significance.LEVEL:
            return found
        if test == "nemenyi":
            return np.abs(self.means[:, None] - self.means) > self.critical_difference
        for (a, b), (_, corrected) in self.p_values.items():
            found[a, b] = found[b, a] = corrected < significance.LEVEL
        return found

    def versus(self, a: int, b: int) -> Row:
        wins, ties, losses = significance.win_tie_loss(self.scores[:, a] - self.scores[:, b])
        raw, corrected = self.p_values[min(a, b), max(a, b)]
        return {
            "method": self.methods[a],
            "against": self.methods[b],
            "wins": wins,
            "ties": ties,
            "losses": losses,
            "p (two-sided)": raw,
            "p (Holm)": corrected,
        }

    def pairs(self) -> list[Row]:
        return [self.versus(a, b) for a, b in itertools.combinations(self.order, 2)]


@dataclass(frozen=True, eq=False)
class Benchmark(Result):
    cells: list[Cell]
    failures: list[Failure]
    published: list[Published]
    resamples: int
    methods: list[str]
    mix: bool = False
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)  # each dataset's provenance

    def __post_init__(self) -> None:
        if self.is_mixed and not self.mix:
            raise InputError(
                "Some of these accuracies come from a single split and others are means over resamples. "
                "Use the same kind for all, or allow it (mix), and each will be marked."
            )

    @property
    def is_mixed(self) -> bool:
        return (
            len({each.resamples > 1 for each in self.published} | ({self.resamples > 1} if self.methods else set())) > 1
        )

    def _marked(self, method: str, resamples: int, *marks: str) -> str:
        marks += (f"mean of {resamples}" if resamples > 1 else "single split",) * self.is_mixed
        return f"{method} ({', '.join(marks)})" if marks else method

    def measured(self, quantity: str = "accuracy") -> Scores:
        """Means over the resamples, by method and dataset, where all resamples are done."""
        values: dict[str, dict[str, dict[int, float]]] = {method: defaultdict(dict) for method in self.methods}
        for cell in sorted(self.cells, key=lambda cell: (cell.dataset.casefold(), cell.resample)):
            values[cell.method][cell.dataset][cell.resample] = getattr(cell, quantity)
        return {
            self._marked(method, self.resamples): {
                name: float(np.mean(list(each.values()))) for name, each in found.items() if len(each) == self.resamples
            }
            for method, found in values.items()
        }

    @property
    def accuracies(self) -> Scores:
        scores = self.measured()
        for table in self.published:
            for method, found in table.accuracies.items():
                shared = sum(method in other.accuracies for other in self.published) > 1
                scores[
                    self._marked(method, table.resamples, f"published in {table.source}" if shared else "published")
                ] = found
        return scores

    def rows(self) -> list[Row]:
        scores = self.accuracies
        datasets = {name for found in (self.measured() or scores).values() for name in found}
        return [
            {"dataset": name, **{method: found.get(name) for method, found in scores.items()}}
            for name in sorted(datasets, key=str.casefold)
        ]

    def ranks(self) -> Ranks:
        methods = list(self.accuracies)
        shared = [row for row in self.rows() if None not in row.values()]
        if len(methods) < 2 or len(shared) < 2:
            raise InputError(
                "Ranks need at least 2 methods and 2 datasets that they all share; "
                f"there are {len(methods)} and {len(shared)}. Add more."
            )
        scores = np.array([[row[method] for method in methods] for row in shared])
        if self.published:  # or our 0.9091 would beat a published 0.909
            scores = scores.round(min(table.decimals for table in self.published))
        pairs = list(itertools.combinations(range(len(methods)), 2))
        raw = [significance.wilcoxon(scores[:, a] - scores[:, b]) for a, b in pairs]
        p_values = dict(zip(pairs, zip(raw, significance.holm(raw), strict=True), strict=True))
        return Ranks(
            methods,
            [row["dataset"] for row in shared],
            scores,
            significance.mean_ranks(scores),
            significance.friedman(scores),
            p_values,
        )

    def sentence(self, test: str = "wilcoxon") -> str:
        try:
            ranks = self.ranks()
        except InputError as error:
            return str(error)
        best, *others = ranks.order
        beaten = int(ranks.differs(test)[best].sum())
        verdict = "no clear winner" if beaten < len(others) else "a clear winner"
        splits = f", as means over {self.resamples} resamples" * (self.resamples > 1)
        return (
            f"On the {len(ranks.datasets)} datasets that all methods share{splits}, there is {verdict}: "
            f"{ranks.methods[best]} has the best "
            f"mean rank ({ranks.means[best]:.2f}) and is significantly ahead of {beaten} of the {len(others)} others."
        )
