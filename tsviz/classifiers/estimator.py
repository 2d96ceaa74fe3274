"""Nearest-neighbour classification for scikit-learn's pipelines and searches."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from tsviz.classifiers.neighbours import NearestNeighbours, NeighboursModel
from tsviz.classifiers.sklearn_contract import checked_series
from tsviz.conversion import ManySeries, as_collection
from tsviz.measures import MeasureLike, as_measure


class KNeighborsClassifier(ClassifierMixin, BaseEstimator):
    """k-NN under any measure, for scikit-learn.

    X is (series, time), (series, channels, time), or a list of series of any lengths.

    Parameters
    ----------
    measure : Measure, str or callable
        A search can vary it, or its parameters as `measure__alpha`.
    n_neighbors : int
        The number of neighbours that decide.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> train, test = data.series[data.train], data.series[data.test]
    >>> classifier = tsviz.KNeighborsClassifier("mpdtw")
    >>> classifier.fit(train, data.labels[data.train]).score(test, data.labels[data.test]) > 0.9
    True
    """

    def __init__(self, measure: MeasureLike = "dtw", n_neighbors: int = 1, time_axis: int | None = None) -> None:
        self.measure = measure
        self.n_neighbors = n_neighbors
        self.time_axis = time_axis

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        nested = (
            {f"measure__{name}": value for name, value in getattr(self.measure, "settings", {}).items()}
            if deep and not isinstance(self.measure, type)
            else {}
        )
        return super().get_params(deep=False) | nested

    def set_params(self, **params: Any) -> KNeighborsClassifier:
        nested = {
            name.removeprefix("measure__"): params.pop(name) for name in list(params) if name.startswith("measure__")
        }
        super().set_params(**params)
        if nested:
            self.measure = as_measure(self.measure).replace(**nested)
        return self

    def as_method(self) -> NearestNeighbours:
        return NearestNeighbours(self.measure, self.n_neighbors)

    def fit(self, X: ManySeries, y: ArrayLike) -> KNeighborsClassifier:
        fitted = self.as_method().fit(X, y, time_axis=self.time_axis)
        self.model_ = cast(NeighboursModel, fitted.model_)
        self.classes_ = fitted.classes_
        self.n_features_in_ = fitted.n_features_in_
        return self

    def kneighbors(self, X: ManySeries) -> tuple[np.ndarray, np.ndarray]:
        """Distances and training indices, nearest first."""
        check_is_fitted(self)
        found = self.model_.neighbours(as_collection(checked_series(X), "X", self.time_axis))
        return found.distances, found.indices

    def predict_proba(self, X: ManySeries) -> np.ndarray:
        """Each class's share of the neighbours, as in scikit-learn."""
        check_is_fitted(self)
        return self.model_.shares(self.model_.prepared(checked_series(X), self.time_axis).collection)

    def predict(self, X: ManySeries) -> np.ndarray:
        """The most frequent class; of equally frequent ones, that of the nearest neighbour."""
        check_is_fitted(self)
        return self.model_.predict(checked_series(X), time_axis=self.time_axis)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
