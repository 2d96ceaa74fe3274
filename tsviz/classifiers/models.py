"""A fitted classifier, and what it was fitted on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tsviz.classifiers.explanations import Explanation, Reasons
from tsviz.classifiers.familiarity import Familiarity
from tsviz.classifiers.labelling import Labelling
from tsviz.classifiers.preparation import Preparation
from tsviz.compute import Neighbours
from tsviz.conversion import OneSeries, as_collection, as_series
from tsviz.data import DataLike, Dataset
from tsviz.errors import InputError, within_memory
from tsviz.measures import Scale
from tsviz.progress import Progress, span
from tsviz.results import Described
from tsviz.series import Collection
from tsviz.wording import counted


@dataclass(frozen=True, eq=False)
class Training:
    """All that a classifier may learn from. It holds no test series, so nothing can be chosen on one."""

    series: Collection
    codes: np.ndarray  # each series' place in `classes`
    classes: np.ndarray
    groups: np.ndarray | None = None  # a series is never validated against others of its group
    numbers: np.ndarray | None = None  # what the series are called in their dataset, with their `names`
    names: np.ndarray | None = None
    source: str = "arrays"
    preparation: Preparation = field(default_factory=Preparation)

    @staticmethod
    def of(data: Dataset, purpose: str = "Fitting", both_splits: bool = False) -> Training:
        """A dataset's training split, or all of it."""
        data.require_classes(purpose, test=False)
        used = data.subset(np.arange(len(data)) if both_splits else data.train)
        present, codes = np.unique(data.codes if both_splits else data.codes[data.train], return_inverse=True)
        classes = np.array(data.classes)[present]
        series = used.collection.copy()
        return Training(series, codes, classes, used.kin, used.numbers, used.names, data.name, Preparation.of(data))

    @staticmethod
    def of_arrays(X: Any, labels: Any, groups: Any = None, time_axis: int | None = None) -> Training:
        series = as_collection(X, "X", time_axis).copy()
        for name, given in ("labels", labels), ("groups", labels if groups is None else groups):
            if np.shape(given) != (len(series),):
                raise InputError(f"There are {np.size(given)} {name} for {len(series)} series. Give one for each.")
        classes, codes = np.unique(labels, return_inverse=True)
        return Training(series, codes, classes, None if groups is None else np.asarray(groups))

    def describe(self, index: int) -> str:
        """Such as "series 3 (class 1)"."""
        name = "" if self.names is None else f"{self.names[index]}, "
        number = index if self.numbers is None else self.numbers[index]
        return f"series {number} ({name}class {self.classes[self.codes[index]]})"


def training_scale(data: Dataset) -> Scale:
    return Scale.of(data.collection.take(data.train))


@dataclass(frozen=True, eq=False)
class Decision:
    """A model's answer for some series."""

    codes: np.ndarray  # places in the model's classes
    seconds: float  # what it took when it was computed, even if it came from the cache
    neighbours: Neighbours | None = None  # among the training series, if the model decides by them


@dataclass(frozen=True, eq=False)
class Model(Described):
    """A fitted classifier. `tsviz.fit` makes one, `tsviz.save` stores it and `tsviz.open_model` reads it.

    Its methods take arrays, a dataset or anything that `load` reads, and prepare that as the training series were.
    A subclass gives `decide` and `probabilities`, and the two must agree.

    Attributes
    ----------
    classes : ndarray
        The classes that it can give.
    training : Training
        The series that it learned from.
    seconds : float
        What fitting took.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> model = tsviz.fit(data, "dtw")
    >>> model.classes.tolist()
    ['1', '2']
    """

    training: Training
    seconds: float  # that fitting took
    # What a file holds of values that are otherwise found when first needed.
    stored: dict[str, np.ndarray] = field(default_factory=dict, kw_only=True)

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def classes(self) -> np.ndarray:
        return self.training.classes

    @property
    def learned(self) -> Any:
        """What it chose on the training series, if that can be shown."""
        return None

    def sentence(self) -> str:
        training = self.training
        classes = counted(len(self.classes), "class", "classes")
        return f"{self.name}, fitted on {len(training.series):,} series of {training.source} in {classes}."

    @cached_property
    def familiarity(self) -> Familiarity:
        training = self.training
        return Familiarity.of(training.series, training.codes, training.groups, self.stored.get("familiar"))

    @within_memory
    def predict(self, X: DataLike, *, time_axis: int | None = None, progress: Progress = None) -> np.ndarray:
        """The class of each series of X.

        Parameters
        ----------
        X : array-like, Dataset, or anything that `load` reads
            New series.
        time_axis : int, optional
            0 if each series is (time, channels), and -1 if time is last.
        progress : callable, optional
            Called with the share done, from 0 to 1. If it raises, the work stops.

        Returns
        -------
        ndarray

        Examples
        --------
        >>> data = tsviz.load("GunPoint")
        >>> model = tsviz.fit(data, "dtw")
        >>> model.predict(data.series[50:53]).tolist()
        ['1', '2', '2']
        """
        return self.classes[self.decide(self.prepared(X, time_axis).collection, progress).codes]

    @within_memory
    def predict_proba(self, X: DataLike, *, time_axis: int | None = None, progress: Progress = None) -> np.ndarray:
        """How probable each class is for each series of X.

        Parameters
        ----------
        X : array-like, Dataset, or anything that `load` reads
            New series.
        time_axis : int, optional
            0 if each series is (time, channels), and -1 if time is last.
        progress : callable, optional
            Called with the share done, from 0 to 1. If it raises, the work stops.

        Returns
        -------
        ndarray
            (series, classes), in the order of `classes`. Each row adds up to 1.

        Examples
        --------
        >>> data = tsviz.load("GunPoint")
        >>> model = tsviz.fit(data, "dtw")
        >>> model.predict_proba(data.series[50:53]).shape
        (3, 2)
        """
        return self.probabilities(self.prepared(X, time_axis).collection, progress)

    @within_memory
    def label(self, X: DataLike, *, time_axis: int | None = None, progress: Progress = None) -> Labelling:
        """A table of each series' name, class and probability, and whether it is unlike anything in training.

        Parameters
        ----------
        X : array-like, Dataset, or anything that `load` reads
            New series.
        time_axis : int, optional
            0 if each series is (time, channels), and -1 if time is last.
        progress : callable, optional
            Called with the share done, from 0 to 1. If it raises, the work stops.

        Returns
        -------
        Labelling
            With `.table`, `.predictions`, `.probabilities` and `.unfamiliar`.

        Examples
        --------
        >>> data = tsviz.load("GunPoint")
        >>> model = tsviz.fit(data, "dtw")
        >>> model.label(data.series[50:53]).predictions.tolist()
        ['1', '2', '2']
        """
        data = self.prepared(X, time_axis)
        probabilities = self.probabilities(data.collection, span(progress, 0, 0.8))
        return Labelling(self, data, probabilities, self.familiarity.lacks(data.collection, span(progress, 0.8, 1)))

    @within_memory
    def explain(self, x: OneSeries, *, time_axis: int | None = None) -> Explanation:
        """Why one series gets its class: the views and training series that pull for it and for the runner-up.

        Parameters
        ----------
        x : array-like
            One series: 1-D, or (channels, time).
        time_axis : int, optional
            0 if each series is (time, channels), and -1 if time is last.

        Returns
        -------
        Explanation
            With `.table` and `.witnesses`, which `figures.votes` and `figures.witnesses` draw.

        Examples
        --------
        >>> data = tsviz.load("GunPoint")
        >>> model = tsviz.fit(data, "dtw")
        >>> print(model.explain(data.series[50]).predicted)
        1
        """
        return self.label([as_series(x, "Series x", time_axis)], time_axis=-1).explain(0, "this series")

    def prepared(self, X: Any, time_axis: int | None = None) -> Dataset:
        preparation = self.training.preparation
        return preparation.applied_to(preparation.read(X, time_axis, self._misfit), self.training.series.channels)

    def _misfit(self, data: Dataset) -> int:
        """How much speaks against this being the right reading of a file."""
        training = self.training
        try:
            data = training.preparation.applied_to(data, training.series.channels)
        except InputError:
            return 4
        unknown_classes = data.labels is not None and not np.isin(data.labels, self.classes.astype(str)).any()
        return 2 * (training.series.length not in (None, data.collection.length)) + unknown_classes

    def decide(self, series: Collection, progress: Progress) -> Decision:
        raise NotImplementedError

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        raise NotImplementedError

    def reasons(self, x: Collection, winner: int, rival: int) -> Reasons:
        raise InputError(f"{self.name} cannot explain its predictions. Use Vote, or a measure.")
