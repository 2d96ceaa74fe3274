"""A classifier with no settings: every training series votes under many views of similarity, with learned weights."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.calibration import best_sharpness, probabilities_from
from tsviz.classifiers.explanations import Pull, Reasons
from tsviz.classifiers.models import Decision, Model, Training
from tsviz.classifiers.neighbours import compile_for
from tsviz.classifiers.ridge import fit_ridge, joint_weights
from tsviz.classifiers.validation import groups_to_leave_out
from tsviz.classifiers.vote_views import pool
from tsviz.compute import cache
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.compute.views import Gauge, Units, View, typical_distance, typical_length
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.measures import DTW, Alignment, Measure
from tsviz.progress import Progress, span, stages
from tsviz.series import Collection, digest_of

MOST_WEIGHED = 800  # series on which the views are weighed, which takes time with their cube
MOST_LANDMARKS = 2000  # series that vote; all others still shape the votes
_SERIES_AT_ONCE = 2048


def _similarity(distances: np.ndarray, width: float) -> np.ndarray:
    return np.exp(-((distances / width) ** 2))


def _targets(codes: np.ndarray, count: int) -> np.ndarray:
    return np.where(codes[:, None] == np.arange(count), 1.0, -1.0)


def _parts(count: int, progress: Progress) -> Iterator[tuple[slice, Progress]]:
    return stages([slice(start, start + _SERIES_AT_ONCE) for start in range(0, count, _SERIES_AT_ONCE)], progress)


@dataclass(frozen=True)
class Voter:
    view: View
    weight: float  # those of a model add up to 1
    accuracy: float  # of this view alone, by leave-one-out
    width: float  # the distance at which the similarity falls to 1 / e


@dataclass(frozen=True, eq=False)
class VoteModel(Model):
    """A class's score is its prior, plus each landmark's vote times how much more similar than usual the series is."""

    units: Units
    voters: list[Voter]
    landmarks: np.ndarray  # places among the training series
    usual: np.ndarray  # (voters, landmarks): the training series' mean similarity
    votes: np.ndarray  # (landmarks, classes)
    sharpness: float

    @property
    def name(self) -> str:
        return "Vote"

    @property
    def learned(self) -> list[Voter]:
        return self.voters

    @cached_property
    def _gauges(self) -> list[Gauge]:
        known = self.units.removed_from(self.training.series.take(self.landmarks))
        return [Gauge(voter.view, known) for voter in self.voters]

    @cached_property
    def _priors(self) -> np.ndarray:
        return 2 * np.bincount(self.training.codes, minlength=len(self.classes)) / len(self.training.codes) - 1

    def _similarities(self, series: Collection, progress: Progress) -> Iterator[np.ndarray]:
        """Under each voter's view, (series, landmarks)."""
        series = self.units.removed_from(series)
        for (voter, gauge), report in stages(list(zip(self.voters, self._gauges, strict=True)), progress):
            yield _similarity(gauge.distances(series, report), voter.width)

    def scores(self, series: Collection, progress: Progress) -> np.ndarray:
        found = np.tile(self._priors, (len(series), 1))
        for rows, report in _parts(len(series), progress):
            similarities = self._similarities(series.part(rows.start, rows.stop), report)
            for voter, usual, each in zip(self.voters, self.usual, similarities, strict=True):
                found[rows] += voter.weight * (each - usual) @ self.votes
        return found

    def decide(self, series: Collection, progress: Progress) -> Decision:
        began = time.perf_counter()
        return Decision(self.scores(series, progress).argmax(axis=1), time.perf_counter() - began)

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        return probabilities_from(self.scores(series, progress), self.sharpness)

    def reasons(self, x: Collection, winner: int, rival: int) -> Reasons:
        similarities = np.concatenate(list(self._similarities(x, None)))
        weights = np.array([voter.weight for voter in self.voters])
        votes = self.votes[:, winner] - self.votes[:, rival]
        pulls = weights * ((similarities - self.usual) @ votes)
        by_series = np.zeros(len(self.training.series))
        plain = self.units.removed_from(x)
        by_series[self.landmarks] = weights @ similarities * votes

        def differences(other: int) -> np.ndarray:
            place = int(np.searchsorted(self.landmarks, other))
            return (weights * (1 - similarities[:, place])) @ [
                gauge.costs_along(plain, place) for gauge in self._gauges
            ]

        by_view = [
            Pull(voter.view.name, voter.weight, voter.accuracy, float(pull))
            for voter, pull in zip(self.voters, pulls, strict=True)
        ]
        prior = float(self._priors[winner] - self._priors[rival])
        baseline = prior - float(weights @ self.usual @ votes)
        measure = self._aligning_measure()

        def align(other: int) -> Alignment:
            y = self.units.removed_from(self.training.series.part(other, other + 1))
            return measure.align(plain[0], y[0], time_axis=-1)

        return Reasons(by_view, by_series, prior, baseline, self.landmarks, align, measure, differences)

    def _aligning_measure(self) -> Measure:
        """The heaviest view that has a path through the values themselves."""
        plain = (each.view.measure for each in self.voters if each.view.measure.elastic and not each.view.changes)
        return next(plain, DTW(0.1))


def _weigh(
    views: list[View], series: Collection, targets: np.ndarray, groups: np.ndarray, progress: Progress
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each view's weight, accuracy and width as rows, and each one's similarities."""
    offsets = targets - targets.mean(axis=0)
    everyone = np.arange(len(series))
    kernels = []
    widths = []
    held_out = []
    for view, report in stages(views, progress):
        distances = Gauge(view, series).distances(None, report)
        widths.append(typical_distance(distances))
        kernels.append(_similarity(distances, widths[-1]))
    for kernel in kernels:  # apart from the distances, since the threads of linear algebra would hold up the engine's
        held_out.append(fit_ridge(kernel, everyone, offsets, groups).held_out)
    accuracies = ((held_out + targets.mean(axis=0)).argmax(axis=2) == targets.argmax(axis=1)).mean(axis=1)
    return np.array([joint_weights(np.array(held_out), offsets), accuracies, widths]), kernels


def _mix(
    voters: list[Voter], series: Collection, landmarks: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted similarities of all series to the landmarks, and each view's mean."""
    known = series.take(landmarks)
    usual = np.zeros((len(voters), len(landmarks)))
    mixed = np.zeros((len(series), len(landmarks)), np.float32)
    for (place, voter), report in stages(list(enumerate(voters)), progress):
        gauge = Gauge(voter.view, known)
        for rows, part_report in _parts(len(series), report):
            found = _similarity(gauge.distances(series.part(rows.start, rows.stop), part_report), voter.width)
            mixed[rows] += voter.weight * found
            usual[place] += found.sum(axis=0) / len(series)
    return mixed, usual


def _voters(views: list[View], weighing: np.ndarray) -> dict[int, Voter]:
    """Those that weigh anything, by their place in the pool and the heaviest first."""
    places = np.argsort(-weighing[0], kind="stable")[: np.count_nonzero(weighing[0])]
    return {place: Voter(views[place], *weighing[:, place].tolist()) for place in places.tolist()}


def _learn(training: Training, units: Units, views: list[View], progress: Progress) -> list[np.ndarray]:
    for view in views:
        compile_for(view.measure)
    began = time.perf_counter()
    groups = groups_to_leave_out(training)
    count = len(training.series)
    series = units.removed_from(training.series)
    targets = _targets(training.codes, len(training.classes))
    sample, landmarks = (stratified_sample(training.codes, count, size, 0) for size in (MOST_WEIGHED, MOST_LANDMARKS))
    share = len(sample) ** 2 / (len(sample) ** 2 + (count > len(sample)) * count * len(landmarks) / 2)
    weighing, kernels = _weigh(views, series.take(sample), targets[sample], groups[sample], span(progress, 0, share))
    voters = _voters(views, weighing)
    if count == len(sample):
        mixed = np.sum([voter.weight * kernels[place] for place, voter in voters.items()], axis=0)
        usual = np.array([kernels[place].mean(axis=0) for place in voters])
    else:
        mixed, usual = _mix(list(voters.values()), series, landmarks, span(progress, share, 1))
    ridge = fit_ridge(mixed, landmarks, targets - targets.mean(axis=0), groups)
    sharpness = best_sharpness(ridge.held_out + targets.mean(axis=0), training.codes)
    return [weighing, landmarks, usual, ridge.votes, np.array([sharpness, time.perf_counter() - began])]


@dataclass(unsafe_hash=True)
class Vote(Classifier):
    """A classifier with no settings, and usually the most accurate one here.

    It compares series under two dozen views of similarity, weighs the views by leave-one-out, and gives each training
    series a vote by ridge regression. Choose it to label new series; `Model.explain` takes any prediction apart.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> train, test = data.series[data.train], data.series[data.test]
    >>> classifier = tsviz.Vote()
    >>> classifier.fit(train, data.labels[data.train]).score(test, data.labels[data.test]) > 0.9
    True
    """

    words = ("vote",)
    revision = 3
    least_series = 2

    def learn(self, training: Training, progress: Progress) -> VoteModel:
        units = Units.of(training.series)
        views = pool(typical_length(training.series))
        key: Any = "vote", training.series.digest(), digest_of(training.codes, groups_to_leave_out(training))
        weighing, landmarks, usual, votes, (sharpness, seconds) = cache.remember(
            key, lambda: _learn(training, units, views, progress)
        )
        voters = list(_voters(views, weighing).values())
        return VoteModel(training, float(seconds), units, voters, landmarks, usual, votes, float(sharpness))

    def core_seconds(self, data: Dataset) -> float:
        length = typical_length(data.collection)
        count = len(data.train)
        work = sum(view.work(length) for view in pool(length))
        weighed = min(count, MOST_WEIGHED)
        voting = min(count, MOST_LANDMARKS)
        pairs = weighed**2 / 2 + voting * (len(data.test) + count * (count > weighed))
        summing_up = 2e-6 * data.collection.values.size
        return 0.05 + summing_up + pairs * work * len(data.channels) / 2 / CELLS_A_SECOND + 6e-9 * weighed**3
