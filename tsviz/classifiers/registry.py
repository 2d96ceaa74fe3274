"""A method is a measure, used for nearest neighbours, or a classifier. This finds either from whatever names it."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

from tsviz.classifiers.base import REGISTRY, Classifier
from tsviz.classifiers.external import External, is_estimator
from tsviz.classifiers.models import Model, Training
from tsviz.classifiers.neighbours import NearestNeighbours
from tsviz.data import DataLike, as_dataset
from tsviz.errors import InputError, require_whole, within_memory
from tsviz.measures import Measure, MeasureLike, Scaled
from tsviz.measures.registry import as_measure_or_scaled
from tsviz.progress import Progress

Method = Measure | Scaled | Classifier


class Estimator(Protocol):
    """A classifier of scikit-learn or aeon."""

    def fit(self, X: Any, y: Any) -> object: ...

    def predict(self, X: Any) -> Any: ...


type MethodLike = MeasureLike | Classifier | Estimator | type[Classifier] | type[Estimator]


def offered() -> list[str]:
    return [text for kind in REGISTRY for text in kind.offered()]


def as_method(method: Any) -> Method:
    """From a measure, a classifier, a scikit-learn or aeon estimator, a class of any of these, or text."""
    if isinstance(method, type) and (issubclass(method, Classifier) or is_estimator(method)):
        try:
            method = method()
        except TypeError as error:
            raise InputError(f"{method.__name__} needs arguments. Give an instance, not the class.") from error
    if isinstance(method, Classifier):
        return method
    if is_estimator(method):
        return method.as_method() if hasattr(method, "as_method") else External(method)
    if isinstance(method, str):
        if counted := re.fullmatch(r"(\d{1,9})nn-(.+)", method.strip(), re.IGNORECASE):  # such as 3nn-dtw
            return with_neighbours([counted[2]], int(counted[1]))[0]
        for kind in REGISTRY:
            if found := kind.from_text(method.strip()):
                return found
    return as_measure_or_scaled(method)


def as_classifier(method: Any) -> Classifier:
    method = as_method(method)
    return method if isinstance(method, Classifier) else NearestNeighbours(method)


def with_neighbours(methods: Sequence[MethodLike], k: int) -> list[Classifier]:
    """Each as a classifier, and with k neighbours if it decides by neighbours. At k=1, each keeps its own."""
    require_whole("k", k, 1)
    classifiers = [as_classifier(method) for method in methods]
    changed = [each.with_neighbours(k) if k > 1 else each for each in classifiers]
    if not any(changed):
        raise InputError(f"k is the number of neighbours, and {classifiers[0].name} has no such setting. Leave out k.")
    return [new or old for new, old in zip(changed, classifiers, strict=True)]


@within_memory
def fit(
    data: DataLike, method: MethodLike, k: int = 1, *, both_splits: bool = False, progress: Progress = None
) -> Model:
    """Fit a measure's nearest neighbours, or a classifier, on the training split.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    method : Measure, Classifier, str or estimator
        A measure stands for its nearest neighbours.
    k : int
        The number of neighbours that decide, for measures and tuned measures.
    both_splits : bool
        Learn from every series, which suits a model for new data but leaves none to test it on.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Model
        It labels new series, and `save` stores it.

    Examples
    --------
    >>> tsviz.fit("GunPoint", "dtw")
    <NeighboursModel: DTW, fitted on 50 series of GunPoint in 2 classes.>
    """
    data = as_dataset(data)
    (classifier,) = with_neighbours([data.with_window_as_share(method)], k)
    return classifier.learn(Training.of(data, both_splits=both_splits), progress)
