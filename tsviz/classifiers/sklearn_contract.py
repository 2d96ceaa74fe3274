"""scikit-learn's contract for our classifiers, without the second that it takes to import scikit-learn."""

from typing import Any, Self

import numpy as np

from tsviz.classifiers.models import Model, Training
from tsviz.errors import within_memory
from tsviz.progress import Progress


class SklearnContract:
    """For a dataclass, whose fields are its settings. Fitting adds the `Model` as `model_`."""

    model_: Model

    def learn(self, training: Training, progress: Progress) -> Model:
        raise NotImplementedError

    @within_memory
    def fit(
        self, X: Any, y: Any, groups: Any = None, *, time_axis: int | None = None, progress: Progress = None
    ) -> Self:
        """Learn from series X and their labels y. Series of one of the `groups` never validate each other."""
        model = self.learn(Training.of_arrays(X, y, groups, time_axis), progress)
        self.model_ = model
        self.classes_ = model.classes
        return self

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def predict(self, X: Any, *, time_axis: int | None = None) -> np.ndarray:
        return self._fitted().predict(X, time_axis=time_axis)

    def predict_proba(self, X: Any, *, time_axis: int | None = None) -> np.ndarray:
        return self._fitted().predict_proba(X, time_axis=time_axis)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        return float(np.average(self.predict(X) == np.asarray(y), weights=sample_weight))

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
