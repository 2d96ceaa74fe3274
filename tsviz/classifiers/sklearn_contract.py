"""scikit-learn's contract for our classifiers, without the second that it takes to import scikit-learn."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from tsviz.classifiers.models import Model, Training
from tsviz.conversion import ManySeries
from tsviz.errors import InputError, within_memory
from tsviz.progress import Progress


@contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error


def checked_series(X: ManySeries, least_series: int = 1, least_points: int = 1) -> ManySeries:
    """An array after scikit-learn's own checks. Frames and series of unequal lengths are checked when they are read."""
    from scipy.sparse import issparse
    from sklearn.utils import check_array

    is_array = issparse(X) or (hasattr(X, "__array__") and not hasattr(X, "iloc") and not np.ma.isMaskedArray(X))
    is_ragged = isinstance(X, np.ndarray) and X.dtype == object and X.ndim == 1
    if not is_array or is_ragged:
        return X
    limits = {"ensure_min_samples": least_series, "ensure_min_features": least_points}
    with _as_input_errors():
        return check_array(X, allow_nd=True, ensure_all_finite=False, input_name="X", **limits)


def _checked_labels(y: ArrayLike) -> np.ndarray:
    from sklearn.utils import assert_all_finite, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets

    with _as_input_errors():
        labels = column_or_1d(y, warn=True)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
    return labels


class SklearnContract:
    """For a dataclass, whose fields are its settings. Fitting adds the `Model` as `model_`."""

    model_: Model
    least_series: ClassVar[int] = 1  # that it can learn from

    def learn(self, training: Training, progress: Progress) -> Model:
        raise NotImplementedError

    @within_memory
    def fit(
        self,
        X: ManySeries,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        time_axis: int | None = None,
        progress: Progress = None,
    ) -> Self:
        """Learn from series X and their labels y. Series of one of the `groups` never validate each other."""
        # An array of one column would be taken for one series, which is never meant here.
        X = checked_series(X, self.least_series, least_points=2 if time_axis is None else 1)
        self.model_ = self.learn(Training.of_arrays(X, _checked_labels(y), groups, time_axis), progress)
        self.classes_ = self.model_.classes
        self.n_features_in_ = int(self.model_.training.series.lengths.max())
        return self

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def predict(self, X: ManySeries, *, time_axis: int | None = None) -> np.ndarray:
        return self._fitted().predict(checked_series(X), time_axis=time_axis)

    def predict_proba(self, X: ManySeries, *, time_axis: int | None = None) -> np.ndarray:
        return self._fitted().predict_proba(checked_series(X), time_axis=time_axis)

    def score(self, X: ManySeries, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy."""
        return float(
            np.average(
                self.predict(X) == np.asarray(y), weights=None if sample_weight is None else np.asarray(sample_weight)
            )
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in getattr(self, "__dataclass_fields__", ()) if name in vars(self)}

    def set_params(self, **settings: Any) -> Self:
        vars(self).update(vars(type(self)(**self.get_params() | settings)))
        return self

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params())

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(three_d_array=True)
        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(), input_tags=inputs)
