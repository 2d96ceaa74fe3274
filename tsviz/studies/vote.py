"""A classifier with no settings: nearest neighbours under many measures, weighted by leave-one-out accuracy."""

import itertools
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.data.distortions import moments
from tsviz.measures import ADTW, DDTW, DTW, MPDTW, MSM, Measure, ShapeDTW, label
from tsviz.progress import Progress, span, stages
from tsviz.series import Collection
from tsviz.studies.classification import Classification, Classifier, pair_seconds, split_series
from tsviz.studies.result import Result, Row
from tsviz.studies.tuning import leave_one_out

_POWER = 8
_SEATS = 32
_WINDOWS = (0.03, 0.12, 1)


def candidates(train: Collection) -> list[Measure]:
    """The same settings for every dataset, in units of its typical standard deviation."""
    unit = float(f"{moments(train)[1].mean():.1g}") or 1.0
    weights = [alpha * unit**2 / (alpha * unit**2 + 1 - alpha) for alpha in (0.002, 0.02, 0.22)]
    patterns = itertools.product((0.015, 0.045, 0.15), weights, (10, 22, 44), _WINDOWS)
    found: list[Measure] = [MPDTW(epsilon * unit, alpha, length, window=window) for epsilon, alpha, length, window in patterns]
    return [measure for measure in found if measure.least_length <= train.lengths.min()]


@dataclass(frozen=True)
class Voter:
    measure: Measure
    accuracy: float
    weight: float


@dataclass(frozen=True)
class Vote(Classifier):
    """Everything that it learns comes from the training split."""

    @property
    def name(self) -> str:
        return "Vote"

    @property
    def spec(self) -> str:
        return "vote"

    def learn(self, data: Dataset, progress: Progress = None) -> list[Voter]:
        data.require_classes("Voting", test=False)
        measures = candidates(data.collection.take(data.train))
        accuracies = leave_one_out(data, measures, progress)
        seated = np.argsort(-accuracies, kind="stable")[:_SEATS]
        weights = np.maximum(accuracies[seated], 1e-6) ** _POWER
        return [Voter(measures[k], float(accuracies[k]), float(weight)) for k, weight in zip(seated, weights / weights.sum(), strict=True)]

    def core_seconds(self, data: Dataset) -> float:
        return pair_seconds(data, MPDTW()) * len(data.train) * (20 * len(data.train) + 6 * len(data.test))

    def classify(self, data: Dataset, progress: Progress) -> Classification:
        began, share = time.perf_counter(), 3 * len(data.train) / (3 * len(data.train) + len(data.test))
        voters = self.learn(data, span(progress, 0, share))
        neighbours, _ = _poll(data, voters, split_series(data)[1], span(progress, share, 1))
        return Classification(data, self.name, _tally(data, voters, neighbours).argmax(axis=1), time.perf_counter() - began, learned=voters)


def _poll(data: Dataset, voters: list[Voter], queries: Collection, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """(voters, queries): each voter's nearest training series, and its distance. A voter abstains (-1) on a series too short for it."""
    train = data.collection.take(data.train)
    neighbours, distances = np.full((len(voters), len(queries)), -1), np.full((len(voters), len(queries)), np.nan)
    for (row, voter), report in stages(list(enumerate(voters)), progress):
        if len(able := np.flatnonzero(queries.lengths >= voter.measure.least_length)):
            found = nearest(queries.take(able), train, voter.measure, progress=report)
            neighbours[row, able], distances[row, able] = data.train[found.indices[:, 0]], found.distances[:, 0]
    return neighbours, distances


def _tally(data: Dataset, voters: list[Voter], neighbours: np.ndarray) -> np.ndarray:
    totals = np.zeros((neighbours.shape[1], len(data.classes)))
    for voter, chosen in zip(voters, neighbours, strict=True):
        totals[np.arange(len(chosen)), data.codes[chosen]] += voter.weight * (chosen >= 0)
    return totals


@dataclass(frozen=True, eq=False)
class Ballot(Result):
    data: Dataset
    series: int
    voters: list[Voter]
    neighbours: np.ndarray
    distances: np.ndarray

    def shares(self) -> dict[str, float]:
        totals = _tally(self.data, self.voters, self.neighbours[:, None])[0]
        return {self.data.classes[place]: float(totals[place] / totals.sum()) for place in np.argsort(-totals, kind="stable") if totals[place]}

    def rows(self) -> list[Row]:
        return [
            {"measure": label(voter.measure), "weight": voter.weight, "leave-one-out accuracy": voter.accuracy, "neighbour": int(neighbour), "votes for": self.data.classes[self.data.codes[neighbour]], "distance": float(distance)}
            for voter, neighbour, distance in zip(self.voters, self.neighbours, self.distances, strict=True)
        ]

    def sentence(self) -> str:
        winner, share = next(iter(self.shares().items()))
        return f"{len(self.voters)} measures vote on {self.data.describe(self.series)}: class {winner} wins with {share:.0%} of the weight."


def ballot(data: Dataset, series: int, *, progress: Progress = None) -> Ballot:
    """Every vote that `Vote` casts for one series."""
    query = Collection.single(data.collection[data.index(series)])
    voters = Vote().learn(data, span(progress, 0, 0.9))
    neighbours, distances = (each[:, 0] for each in _poll(data, voters, query, span(progress, 0.9, 1)))
    cast: Any = neighbours >= 0
    return Ballot(data, series, list(itertools.compress(voters, cast)), neighbours[cast], distances[cast])
