"""A classifier with no settings: nearest neighbours under many measures, weighted by leave-one-out accuracy."""

import itertools
from dataclasses import dataclass

import numpy as np

from tsviz.classifiers.base import Classifier, Decision, Model, Training
from tsviz.classifiers.neighbours import pair_seconds
from tsviz.classifiers.validation import leave_one_out
from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.measures import ADTW, DDTW, DTW, MPDTW, MSM, Measure, Scale, ShapeDTW
from tsviz.progress import Progress, stages
from tsviz.series import Collection

# The pool, the power and the seats were chosen by cross-validation within training splits.
_POWER = 32
_SEATS = 40
_NARROW = (0.03, 0.12)


def candidates(train: Collection) -> list[Measure]:
    """The same 84 settings for every dataset, at its scale."""
    alphas, unit = (0.02, 0.22, 0.002), Scale.of(train).spread
    patterns = itertools.product((0.045, 0.015, 0.15), alphas, (22, 10, 44), _NARROW)
    shapes = itertools.product((("hog1d", 30), ("hog1d", 10), ("hog1d", 60), ("slope", 10), ("slope", 30)), _NARROW)
    found: list[Measure] = [
        *(MPDTW(0.045 * unit, alpha, scale=unit) for alpha in alphas),
        ShapeDTW(scale=unit),
        ShapeDTW("slope", 10, unit),
        *(MSM(c * unit) for c in (0.01, 0.1, 0.5, 2)),
        *(ADTW(penalty * unit**2) for penalty in (0.001, 0.01, 0.1, 1)),
        *(DTW(window) for window in (0, *_NARROW, 1)),
        *(DDTW(window) for window in (*_NARROW, 1)),
        *(ShapeDTW(*described, unit, window=window) for described, window in shapes),
        *(MPDTW(epsilon * unit, alpha, length, unit, window=window) for epsilon, alpha, length, window in patterns),
    ]
    return [measure for measure in found if measure.least_length <= train.lengths.min()]


@dataclass(frozen=True)
class Voter:
    measure: Measure
    accuracy: float
    weight: float


@dataclass(frozen=True, eq=False)
class VoteModel(Model):
    voters: list[Voter]

    @property
    def learned(self) -> list[Voter]:
        return self.voters

    def poll(self, voter: Voter, series: Collection, progress: Progress) -> tuple[np.ndarray, np.ndarray, float]:
        """Each series' nearest training series (-1 if too short for the voter), its distance, and the time taken."""
        neighbours, distances = np.full(len(series), -1), np.full(len(series), np.nan)
        if not len(able := np.flatnonzero(series.lengths >= voter.measure.least_length)):
            return neighbours, distances, 0.0
        found = nearest(series.take(able), self.training.series, voter.measure, progress=progress)
        neighbours[able], distances[able] = found.indices[:, 0], found.distances[:, 0]
        return neighbours, distances, found.seconds

    def _count(self, series: Collection, progress: Progress, in_full: bool) -> tuple[np.ndarray, float]:
        totals, seconds = np.zeros((len(series), len(self.classes))), 0.0
        undecided, to_come = np.arange(len(series)), np.inf if in_full else 1.0
        for voter, report in stages(self.voters, progress):
            # A series whose lead exceeds all the weight still to come needs no more votes.
            if len(undecided := undecided[_lead(totals[undecided]) <= to_come + 1e-9]):
                neighbours, _, spent = self.poll(voter, series.take(undecided), report)
                totals[undecided, self.training.codes[neighbours]] += voter.weight * (neighbours >= 0)
                seconds, to_come = seconds + spent, to_come - voter.weight
        return totals, seconds

    def decide(self, series: Collection, progress: Progress) -> Decision:
        totals, seconds = self._count(series, progress, in_full=False)
        return Decision(totals.argmax(axis=1), seconds)

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        totals = self._count(series, progress, in_full=True)[0] + np.finfo(float).tiny
        return totals / totals.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Vote(Classifier):
    """Many measures vote with their nearest neighbour, each weighted by its leave-one-out accuracy."""

    words = ("vote",)
    revision = 2

    def learn(self, training: Training, progress: Progress) -> VoteModel:
        measures = candidates(training.series)
        accuracies, seconds = leave_one_out(training, measures, 1, progress)
        seated = np.argsort(-accuracies, kind="stable")[:_SEATS]
        weights = np.maximum(accuracies[seated] / (accuracies.max() or 1), 1e-3) ** _POWER
        voters = [
            Voter(measures[k], float(accuracies[k]), float(weight))
            for k, weight in zip(seated, weights / weights.sum(), strict=True)
        ]
        return VoteModel(training, seconds, voters)

    def core_seconds(self, data: Dataset) -> float:
        return pair_seconds(data, MPDTW()) * len(data.train) * (14 * len(data.train) + 5 * len(data.test))


def _lead(totals: np.ndarray) -> np.ndarray:
    return np.ptp(np.sort(totals, axis=1)[:, -2:], axis=1)
