"""A classifier with no settings: nearest neighbours under many measures, weighted by leave-one-out accuracy."""

import itertools
from dataclasses import dataclass

import numpy as np

from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.data.distortions import moments
from tsviz.measures import ADTW, DDTW, DTW, MPDTW, MSM, Measure, ShapeDTW
from tsviz.progress import Progress, span, stages
from tsviz.series import Collection
from tsviz.studies.classify import Classification, Classifier, pair_seconds
from tsviz.studies.tune import leave_one_out

# The pool, the power and the seats were chosen by cross-validation within training splits.
_POWER = 32
_SEATS = 40
_NARROW = (0.03, 0.12)
_ORDINARY_SCALE = 0.5, 1.5


def candidates(train: Collection) -> list[Measure]:
    """The same 84 settings for every dataset, in units of its typical standard deviation."""
    unit = float(np.clip(moments(train)[1].mean() or 1, 1e-40, 1e40))
    unit = 1.0 if _ORDINARY_SCALE[0] < unit < _ORDINARY_SCALE[1] else float(f"{unit:.1g}")
    alphas = [float(f"{alpha * unit**2 / (alpha * unit**2 + 1 - alpha):.12g}") for alpha in (0.02, 0.22, 0.002)]
    patterns = itertools.product((0.045, 0.015, 0.15), alphas, (22, 10, 44), _NARROW)
    shapes = itertools.product((("hog1d", 30), ("hog1d", 10), ("hog1d", 60), ("slope", 10), ("slope", 30)), _NARROW)
    found: list[Measure] = [
        *(MPDTW(0.045 * unit, alpha) for alpha in alphas),
        ShapeDTW(),
        ShapeDTW("slope", 10),
        *(MSM(c * unit) for c in (0.01, 0.1, 0.5, 2)),
        *(ADTW(penalty * unit**2) for penalty in (0.001, 0.01, 0.1, 1)),
        *(DTW(window) for window in (0, *_NARROW, 1)),
        *(DDTW(window) for window in (*_NARROW, 1)),
        *(ShapeDTW(*described, window=window) for described, window in shapes),
        *(MPDTW(epsilon * unit, alpha, length, window=window) for epsilon, alpha, length, window in patterns),
    ]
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
        return self._learn(data, progress)[0]

    def _learn(self, data: Dataset, progress: Progress) -> tuple[list[Voter], float]:
        data.require_classes("Voting", test=False)
        measures = candidates(data.collection.take(data.train))
        accuracies, seconds = leave_one_out(data, measures, progress)
        seated = np.argsort(-accuracies, kind="stable")[:_SEATS]
        weights = np.maximum(accuracies[seated] / (accuracies.max() or 1), 1e-3) ** _POWER
        return [
            Voter(measures[k], float(accuracies[k]), float(weight))
            for k, weight in zip(seated, weights / weights.sum(), strict=True)
        ], seconds

    def core_seconds(self, data: Dataset) -> float:
        return pair_seconds(data, MPDTW()) * len(data.train) * (14 * len(data.train) + 5 * len(data.test))

    def classify(self, data: Dataset, progress: Progress) -> Classification:
        share = 2 * len(data.train) / (2 * len(data.train) + len(data.test))
        voters, seconds = self._learn(data, span(progress, 0, share))
        queries, totals = data.collection.take(data.test), np.zeros((len(data.test), len(data.classes)))
        undecided, to_come = np.arange(len(queries)), 1.0
        for voter, report in stages(voters, span(progress, share, 1)):
            # A series whose lead exceeds all the weight still to come needs no more votes.
            if len(undecided := undecided[_lead(totals[undecided]) <= to_come + 1e-9]):
                neighbours, _, spent = _poll(data, voter, queries.take(undecided), report)
                totals[undecided, data.codes[neighbours]] += voter.weight * (neighbours >= 0)
                seconds, to_come = seconds + spent, to_come - voter.weight
        return Classification(data, self.name, totals.argmax(axis=1), seconds, learned=voters)


def _lead(totals: np.ndarray) -> np.ndarray:
    return np.ptp(np.sort(totals, axis=1)[:, -2:], axis=1)


def _poll(data: Dataset, voter: Voter, queries: Collection, progress: Progress) -> tuple[np.ndarray, np.ndarray, float]:
    """Each query's nearest training series (-1 if too short for the voter), its distance, and the time taken."""
    neighbours, distances = np.full(len(queries), -1), np.full(len(queries), np.nan)
    if not len(able := np.flatnonzero(queries.lengths >= voter.measure.least_length)):
        return neighbours, distances, 0.0
    found = nearest(queries.take(able), data.collection.take(data.train), voter.measure, progress=progress)
    neighbours[able], distances[able] = data.train[found.indices[:, 0]], found.distances[:, 0]
    return neighbours, distances, found.seconds
