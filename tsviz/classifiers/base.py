"""The contract of all classifiers: `fit` on series and labels gives a `Model`, which predicts."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsviz.compute import Neighbours
from tsviz.conversion import as_collection
from tsviz.data import Dataset
from tsviz.errors import InputError, within_memory
from tsviz.measures import Scale
from tsviz.measures.base import TAKEN_NAMES
from tsviz.progress import Progress
from tsviz.series import Collection

REGISTRY: list[type["Classifier"]] = []


@dataclass(frozen=True, eq=False)
class Training:
    """All that a classifier may learn from. It holds no test series, so nothing can be chosen on one."""

    series: Collection
    codes: np.ndarray  # each series' place in `classes`
    classes: np.ndarray
    groups: np.ndarray | None = None  # a series is never validated against others of its group

    @staticmethod
    def of(data: Dataset, purpose: str = "Fitting") -> "Training":
        """A dataset's training split."""
        data.require_classes(purpose, test=False)
        present, codes = np.unique(data.codes[data.train], return_inverse=True)
        groups = None if data.groups is None else data.groups[data.train]
        return Training(data.collection.take(data.train).copy(), codes, np.array(data.classes)[present], groups)

    @staticmethod
    def of_arrays(X: Any, labels: Any, groups: Any = None, time_axis: int | None = None) -> "Training":
        series = as_collection(X, "X", time_axis).copy()
        for name, given in ("labels", labels), ("groups", labels if groups is None else groups):
            if np.shape(given) != (len(series),):
                raise InputError(f"There are {np.size(given)} {name} for {len(series)} series. Give one for each.")
        classes, codes = np.unique(labels, return_inverse=True)
        return Training(series, codes, classes, None if groups is None else np.asarray(groups))


def training_scale(data: Dataset) -> Scale:
    return Scale.of(data.collection.take(data.train))


@dataclass(frozen=True, eq=False)
class Decision:
    """A model's answer for some series."""

    codes: np.ndarray  # places in the model's classes
    seconds: float  # what it took when it was computed, even if it came from the cache
    neighbours: Neighbours | None = None  # among the training series, if the model decides by them


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted classifier. A subclass gives `decide` and `probabilities`, and the two must agree."""

    training: Training
    seconds: float  # that fitting took

    @property
    def classes(self) -> np.ndarray:
        return self.training.classes

    @property
    def learned(self) -> Any:
        """What it chose on the training series, if that can be shown."""
        return None

    @within_memory
    def predict(self, X: Any, *, time_axis: int | None = None, progress: Progress = None) -> np.ndarray:
        """The class of each series of X."""
        return self.classes[self.decide(self._queries(X, time_axis), progress).codes]

    @within_memory
    def predict_proba(self, X: Any, *, time_axis: int | None = None, progress: Progress = None) -> np.ndarray:
        """(series, classes), in the order of `classes`. Each row adds up to 1."""
        return self.probabilities(self._queries(X, time_axis), progress)

    def _queries(self, X: Any, time_axis: int | None) -> Collection:
        series = X.collection if isinstance(X, Dataset) else as_collection(X, "X", time_axis)
        if series.channels != self.training.series.channels:
            raise InputError(
                f"These series have {series.channels} channels, and the model was fitted on "
                f"{self.training.series.channels}. Give the same channels."
            )
        return series

    def decide(self, series: Collection, progress: Progress) -> Decision:
        raise NotImplementedError

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        raise NotImplementedError


class Classifier:
    """How to learn from labelled series. Declaring a subclass registers it."""

    words: ClassVar[tuple[str, ...]] = ()  # that name it on the command line
    revision: ClassVar[int] = 1  # raised when it gives other results, so that stored ones are not mixed with them

    def __init_subclass__(cls) -> None:
        REGISTRY.append(cls)
        TAKEN_NAMES.update(cls.words)

    @classmethod
    def from_text(cls, text: str) -> "Classifier | None":
        """The classifier that `text` names, if it is of this kind."""
        return cls() if text.lower() in cls.words else None

    @classmethod
    def offered(cls) -> tuple[str, ...]:
        """The texts that the app and the command line's help list."""
        return cls.words

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def spec(self) -> str:
        """The text that names it, in recipes and stored results."""
        return self.words[0] if self.words else self.name

    def literal_spec(self, scale: Scale) -> str:
        """What it amounts to on data of this scale. Classifiers that agree in this give the same results there."""
        return self.spec

    @property
    def edition(self) -> str:
        """Tells apart methods that share a `spec`: its revisions, or versions of a user's code."""
        return "" if self.revision == 1 else f"revision {self.revision}"

    def code_digest(self, data: Dataset) -> str | None:
        """All that code outside tsviz adds to its results on `data`. None if unknown: nothing stored is reused."""
        return "" if type(self).__module__.startswith("tsviz.") else None

    def with_neighbours(self, k: int) -> "Classifier | None":
        """The same, deciding by k neighbours unless it has a k of its own; None if it has no such setting."""
        return None

    @within_memory
    def fit(
        self, X: Any, y: Any, groups: Any = None, *, time_axis: int | None = None, progress: Progress = None
    ) -> Model:
        """Learn from series X and their labels y. Series of one of the `groups` never validate each other."""
        return self.learn(Training.of_arrays(X, y, groups, time_axis), progress)

    def learn(self, training: Training, progress: Progress) -> Model:
        raise NotImplementedError

    def core_seconds(self, data: Dataset) -> float:
        """Roughly what fitting on the training split and predicting the test split take on one core."""
        return 1.0
