"""A measure as a classifier: the most frequent class among the k nearest training series."""

import dataclasses
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.calibration import best_sharpness, probabilities_from
from tsviz.classifiers.explanations import Pull, Reasons
from tsviz.classifiers.models import Decision, Model, Training
from tsviz.compute import Neighbours, nearest
from tsviz.compute.neighbours import require_choices
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.errors import require_whole
from tsviz.kinship import most_relatives, related, spans_of
from tsviz.measures import Alignment, Measure, Scale, Scaled, identity, label
from tsviz.measures.registry import as_measure_or_scaled
from tsviz.progress import Progress, stages
from tsviz.series import Collection

_TIE_BREAK = 1e-9
_MOST_LEFT_OUT = 500  # series on which probabilities are calibrated


def pair_seconds(data: Dataset, measure: Measure) -> float:
    """Roughly what one pair of this dataset costs on one core."""
    length = data.collection.offsets[-1] / len(data)
    return float((measure.work(length, length) * len(data.channels) + 50) / CELLS_A_SECOND)


def majority(votes: np.ndarray) -> np.ndarray:
    """The most frequent entry of each row; of equally frequent ones, the first."""
    counts = np.column_stack([(votes == column[:, None]).sum(axis=1) for column in votes.T])
    return votes[np.arange(len(votes)), counts.argmax(axis=1)]


def compile_for(measure: Measure) -> None:
    """So that compiling never counts as a measure's time."""
    if measure.is_built_in():
        _run_once(measure.key())


@cache
def _run_once(key: str) -> None:
    series = np.arange(1024.0).reshape(16, 64)
    nearest(series, series, key)


def name_with_k(name: str, k: int) -> str:
    return name if k == 1 else f"{name}, {k}-NN"


def spec_with_k(spec: str, k: int) -> str:
    return spec if k == 1 else f"{k}nn-{spec}"


@dataclass(frozen=True, eq=False)
class NeighboursModel(Model):
    """A class scores its count among the k nearest, at least 1, plus how near its own nearest series comes."""

    measure: Measure
    k: int

    @property
    def name(self) -> str:
        return name_with_k(label(self.measure), self.k)

    @property
    def learned(self) -> Measure:
        return self.measure

    def neighbours(self, series: Collection, progress: Progress = None) -> Neighbours:
        compile_for(self.measure)
        return nearest(series, self.training.series, self.measure, self.k, progress=progress)

    def decide(self, series: Collection, progress: Progress) -> Decision:
        found = self.neighbours(series, progress)
        return Decision(majority(self.training.codes[found.indices]), found.seconds, found)

    def shares(self, series: Collection) -> np.ndarray:
        """Each class's share of the neighbours. Of equal shares, the nearest neighbour's is a hair larger."""
        votes = self.training.codes[self.neighbours(series).indices]
        counts = self._counts(votes)
        tied = (counts == counts.max(axis=1, keepdims=True)).sum(axis=1) > 1
        counts[np.arange(len(votes)), majority(votes)] += _TIE_BREAK * tied
        return counts / counts.sum(axis=1, keepdims=True)

    def _counts(self, votes: np.ndarray) -> np.ndarray:
        return (votes[..., None] == np.arange(len(self.classes))).sum(axis=1, dtype=float)

    def _nearest_of_each_class(
        self, series: Collection, own_groups: np.ndarray | None, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Training series and their distances, nearest first. Those of a series' own group are infinitely far."""
        training = self.training
        indices = []
        distances = []
        groups = spans_of(training.groups, len(training.series))
        for code, report in stages(range(len(self.classes)), progress):
            members = np.flatnonzero(training.codes == code)
            count = min(
                len(members), self.k + (0 if own_groups is None else most_relatives(own_groups, groups[members]))
            )
            found = nearest(series, training.series.take(members), self.measure, count, progress=report)
            indices.append(members[found.indices])
            barred = False if own_groups is None else related(groups[indices[-1]], own_groups[:, None])
            distances.append(np.where(barred, np.inf, found.distances))
        both = np.hstack(indices), np.hstack(distances)
        order = np.lexsort(both)
        return np.take_along_axis(both[0], order, 1), np.take_along_axis(both[1], order, 1)

    def _scores(self, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
        codes = self.training.codes[indices]
        rows = np.arange(len(indices))
        nearest_of_class = np.full((len(codes), len(self.classes)), np.inf)
        np.minimum.at(nearest_of_class, (rows[:, None], codes), distances)
        is_farther = nearest_of_class > distances[:, :1]
        nearness = np.divide(distances[:, :1], nearest_of_class, out=np.ones(is_farther.shape), where=is_farther)
        scores = np.maximum(self._counts(codes[:, : self.k]), 1) + (1 - _TIE_BREAK) * nearness
        scores[rows, majority(codes[:, : self.k])] += _TIE_BREAK
        return scores

    @cached_property
    def sharpness(self) -> float:
        if "sharpness" in self.stored:
            return float(self.stored["sharpness"])
        training = self.training
        sample = stratified_sample(training.codes, len(training.series), _MOST_LEFT_OUT, 0)
        groups = spans_of(training.groups, len(training.series))[sample]
        held_out = self._scores(*self._nearest_of_each_class(training.series.take(sample), groups, None))
        return best_sharpness(held_out, training.codes[sample])

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        require_choices(self.k, len(self.training.series))
        return probabilities_from(self._scores(*self._nearest_of_each_class(series, None, progress)), self.sharpness)

    def reasons(self, x: Collection, winner: int, rival: int) -> Reasons:
        indices, distances = self._nearest_of_each_class(x, None, None)
        scores = self._scores(indices, distances)[0]
        codes = self.training.codes[indices[0]]
        by_series = np.zeros(len(self.training.series))
        for code, direction in (winner, 1), (rival, -1):
            # Each vote counts 1, and the rest of the class's score is its nearest series'.
            voting = indices[0, codes == code][: max(1, (codes[: self.k] == code).sum())]
            by_series[voting] = direction
            by_series[voting[0]] += direction * (scores[code] - len(voting))

        def align(other: int) -> Alignment:
            return self.measure.align(x[0], self.training.series[other], time_axis=-1)

        def differences(other: int) -> np.ndarray:
            alignment = align(other)
            return np.bincount(alignment.path[:, 0], alignment.costs, x.lengths[0])

        pull = Pull(label(self.measure), 1.0, None, float(by_series.sum()))
        return Reasons([pull], by_series, 0.0, 0.0, np.flatnonzero(by_series), align, self.measure, differences)


@dataclass(unsafe_hash=True)
class NearestNeighbours(Classifier):
    """k-NN under one measure. Of equally frequent classes, that of the nearest neighbour wins."""

    measure: Any
    k: int = 1

    def __post_init__(self) -> None:
        self.measure = as_measure_or_scaled(self.measure)
        require_whole("k", self.k, 1)

    @property
    def _unscaled(self) -> Measure:
        return self.measure.measure if isinstance(self.measure, Scaled) else self.measure

    def _measure_for(self, training: Collection) -> Measure:
        return self.measure.on(training) if isinstance(self.measure, Scaled) else self.measure

    @property
    def name(self) -> str:
        return name_with_k(label(self._unscaled), self.k)

    @property
    def spec(self) -> str:
        return spec_with_k(self.measure.spec, self.k)

    def literal_spec(self, scale: Scale) -> str:
        return spec_with_k(
            (self._unscaled.at(scale) if isinstance(self.measure, Scaled) else self.measure).spec, self.k
        )

    @property
    def edition(self) -> str:
        return identity.edition(self._unscaled)

    def code_digest(self, data: Dataset) -> str | None:
        return identity.code_digest(self._measure_for(data.collection.take(data.train)), data.collection)

    def with_neighbours(self, k: int) -> Classifier:
        return dataclasses.replace(self, k=k) if self.k == 1 else self

    def learn(self, training: Training, progress: Progress) -> Model:
        return NeighboursModel(training, 0.0, self._measure_for(training.series), self.k)

    def core_seconds(self, data: Dataset) -> float:
        return pair_seconds(data, self._unscaled) * len(data.train) * len(data.test) / 2  # pruning saves about half
