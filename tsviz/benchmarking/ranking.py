"""A benchmark's accuracy table, and what its ranks and tests say."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsviz import significance
from tsviz.benchmarking.published import EXACT_DECIMALS, Published
from tsviz.benchmarking.store import Cell, Splits
from tsviz.errors import InputError, unknown
from tsviz.results import Result, Row
from tsviz.wording import listed

TESTS = {"wilcoxon": "two-sided Wilcoxon with Holm's correction", "nemenyi": "Nemenyi"}
Scores = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Failure:
    dataset: str
    method: str | None
    reason: str

    def __str__(self) -> str:
        return f"{self.dataset}{f' under {self.method}' if self.method else ''} failed: {self.reason}"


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
    splits: list[Splits]
    failures: list[Failure]
    published: list[Published]
    resamples: int
    methods: list[str]
    mix: bool = False
    post_hoc: str = "wilcoxon"
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)  # each dataset's provenance

    def __post_init__(self) -> None:
        if self.post_hoc not in TESTS:
            raise unknown("test", self.post_hoc, TESTS)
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
        marks += (f"mean of {resamples}" if resamples > 1 else "single split",) if self.is_mixed else ()
        return f"{method} ({', '.join(marks)})" if marks else method

    def named_rows(self) -> dict[str, Splits]:
        """A dataset that was run in several ways has a row for each, named by what sets it apart."""
        by_dataset = defaultdict(list)
        for row in sorted(self.splits, key=lambda row: (row.dataset.casefold(), row.preparation, row.seed)):
            by_dataset[row.dataset].append(row)
        named: dict[str, Splits] = {}
        for dataset, rows in by_dataset.items():
            marks = [row.preparation for row in rows]
            if len(set(marks)) < len(rows):
                marks = [f"{row.preparation}, seed {row.seed}".removeprefix(", ") for row in rows]
            if len(set(marks)) < len(rows):
                marks = [row.fingerprints[-1][:6] for row in rows]
            named |= {
                f"{dataset} [{mark}]" if mark and rows[1:] else dataset: row
                for mark, row in zip(marks, rows, strict=True)
            }
        return named

    def measured(self, quantity: str = "accuracy") -> Scores:
        """Exact means over the resamples, by method and row, where all resamples are done."""
        values = {(cell.method, cell.dataset, cell.fingerprint): getattr(cell, quantity) for cell in list(self.cells)}
        scores: Scores = {self._marked(method, self.resamples): {} for method in self.methods}
        for name, row in self.named_rows().items():
            for method, column in zip(self.methods, scores.values(), strict=True):
                found = [values[key] for split in row.fingerprints if (key := (method, row.dataset, split)) in values]
                if len(found) == len(row.fingerprints) and row.resamples == self.resamples:
                    column[name] = float(np.mean(found))
        return scores

    def _published_by_row(self, table: Published) -> Scores:
        """A name is not enough for the archive's figures: the data has to be the archive's."""
        if not self.methods:
            return table.accuracies
        rows = {
            name: row
            for name, row in self.named_rows().items()
            if not (table.is_of_archive and row.as_published is False)
        }
        return {
            method: {name: scores[row.dataset] for name, row in rows.items() if row.dataset in scores}
            for method, scores in table.accuracies.items()
        }

    @property
    def decimals(self) -> int | None:
        """What all accuracies are rounded to beside published ones, or our 0.9091 would beat their 0.909."""
        beside = [table for table in self.published if any(self._published_by_row(table).values())]
        return min((table.decimals for table in beside), default=None)

    @property
    def accuracies(self) -> Scores:
        """As they are shown and ranked."""
        scores = self.measured()
        decimals = self.decimals
        for table in self.published:
            for method, found in self._published_by_row(table).items():
                shared = sum(method in other.accuracies for other in self.published) > 1
                mark = f"published in {table.source}" if shared else "published"
                scores[self._marked(method, table.resamples, mark)] = found
        if decimals is None or decimals == EXACT_DECIMALS:
            return scores
        return {
            method: {name: round(each, decimals) for name, each in found.items()} for method, found in scores.items()
        }

    def rows(self) -> list[Row]:
        scores = self.accuracies
        datasets = {name for found in (self.measured() or scores).values() for name in found}
        return [
            {"dataset": name, **{method: found.get(name) for method, found in scores.items()}}
            for name in sorted(datasets, key=str.casefold)
        ]

    def _shared_rows(self) -> dict[str, list[Row]]:
        """By dataset, the rows that all methods have."""
        named = self.named_rows()
        shared = defaultdict(list)
        for row in self.rows():
            if None not in row.values():
                shared[named[row["dataset"]].dataset if named else row["dataset"]].append(row)
        return shared

    def ranks(self) -> Ranks:
        methods = list(self.accuracies)
        shared = self._shared_rows()
        if len(methods) < 2 or len(shared) < 2:
            raise InputError(
                "Ranks need at least 2 methods and 2 datasets that they all share; "
                f"there are {len(methods)} and {len(shared)}. Add more."
            )
        # The tests take datasets to be independent, which rows of one dataset are not.
        scores = np.array([[np.mean([row[method] for row in rows]) for method in methods] for rows in shared.values()])
        pairs = list(itertools.combinations(range(len(methods)), 2))
        raw = [significance.wilcoxon(scores[:, a] - scores[:, b]) for a, b in pairs]
        p_values = dict(zip(pairs, zip(raw, significance.holm(raw), strict=True), strict=True))
        means = significance.mean_ranks(scores)
        friedman = significance.friedman(scores)
        return Ranks(methods, list(shared), scores, means, friedman, p_values)

    def details(self) -> dict[str, Any]:
        details: dict[str, Any] = {"failures": [vars(failure) for failure in self.failures]}
        with suppress(InputError):  # too few for ranks, as the sentence says
            ranks = self.ranks()
            means = dict(zip(ranks.methods, ranks.means, strict=True))
            details |= {"mean ranks": means, "friedman p": ranks.friedman, "pairs": ranks.pairs()}
        return details

    def _remarks(self) -> Iterator[str]:
        """Whatever stands between the measured numbers and the ranks."""
        if any(len(rows) > 1 for rows in self._shared_rows().values()):
            yield "A dataset with several rows counts once, by their mean."
        if fewer := sorted({row.dataset for row in self.splits if row.resamples < self.resamples}):
            yield f"Left out for having fewer than {self.resamples} resamples: {listed(fewer)}."
        if self.methods and self.decimals not in (None, EXACT_DECIMALS):
            yield f"Accuracies are shown and ranked to {self.decimals} decimals, as the published ones were printed."
        in_archive = {
            name
            for table in self.published
            if table.is_of_archive
            for each in table.accuracies.values()
            for name in each
        }
        if others := [
            name for name, row in self.named_rows().items() if row.as_published is False and row.dataset in in_archive
        ]:
            yield f"No published figure stands beside {listed(others)}: that is not the archive's data, unchanged."

    def _verdict(self, test: str) -> str:
        try:
            ranks = self.ranks()
        except InputError as error:
            return str(error)
        best, *others = ranks.order
        beaten = int(ranks.differs(test)[best].sum())
        verdict = "no clear winner" if beaten < len(others) else "a clear winner"
        splits = f", as means over {self.resamples} resamples" if self.resamples > 1 else ""
        return (
            f"On the {len(ranks.datasets)} datasets that all methods share{splits}, there is {verdict}: "
            f"{ranks.methods[best]} has the best mean rank ({ranks.means[best]:.2f}) and is significantly ahead of "
            f"{beaten} of the {len(others)} others, by {test.capitalize()}'s test."
        )

    def sentence(self, test: str | None = None) -> str:
        return " ".join([self._verdict(test or self.post_hoc), *self._remarks()])
