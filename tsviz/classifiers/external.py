"""Any scikit-learn or aeon classifier as a method."""

import inspect
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import cloudpickle
import numpy as np
import xxhash

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.models import Decision, Model, Training
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures.base import OWN, TAKEN_NAMES
from tsviz.measures.plugins import plugin_object
from tsviz.progress import Progress
from tsviz.series import Collection
from tsviz.worker import WorkerError, call_in_worker

_LIBRARIES = {"aeon": "aeon", "sklearn": "scikit-learn", "numpy": "numpy"}


def is_estimator(value: Any) -> bool:
    return all(hasattr(value, method) for method in ("fit", "predict", "get_params"))


def library_versions() -> str:
    return ", ".join(f"{name} {version(name)}" for name in _LIBRARIES.values())


def _parts(value: Any) -> Iterator[Any]:
    """An estimator and all that it is made of, in a fixed order."""
    yield value
    if hasattr(value, "get_params") and not isinstance(value, type):
        yield from _parts(value.get_params(deep=False))
    elif isinstance(value, np.ndarray):
        yield from _parts(value.tolist())
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _parts(each)


def _code_of(part: Any) -> Any:
    return part if inspect.isclass(part) or inspect.isroutine(part) else type(part)


def _package_of(code: Any) -> str:
    return str(getattr(code, "__module__", "")).partition(".")[0]


def _fit(estimator: Callable[[], Any], X: Any, y: np.ndarray) -> tuple[Any, float]:
    made = estimator()
    began = time.perf_counter()
    made.fit(X, y)
    return made, time.perf_counter() - began


def _fit_and_pickle(estimator: Callable[[], Any], X: Any, y: np.ndarray) -> tuple[bytes, float]:
    """As bytes, so that the caller never has to import aeon."""
    fitted, seconds = _fit(estimator, X, y)
    return cloudpickle.dumps(fitted), seconds


def _predict(fitted: Any, X: Any, classes: np.ndarray, as_probabilities: bool) -> tuple[np.ndarray, float]:
    """Places in `classes`, or probabilities in their order; and the time taken."""
    fitted = pickle.loads(fitted) if isinstance(fitted, bytes) else fitted
    began = time.perf_counter()
    places = {label: place for place, label in enumerate(classes.tolist())}
    if as_probabilities and hasattr(fitted, "predict_proba"):
        found = np.asarray(fitted.predict_proba(X))[:, np.argsort([places[label] for label in fitted.classes_])]
    else:
        found = np.array([places[label] for label in np.asarray(fitted.predict(X)).tolist()])
        found = np.eye(len(classes))[found] if as_probabilities else found
    return found, time.perf_counter() - began


@dataclass(frozen=True)
class Adapter:
    """How to call one estimator: in which shape it takes series, and in which process it runs."""

    name: str
    from_aeon: bool
    takes_unequal_lengths: bool = False

    def shaped(self, series: Collection, training: Collection) -> Any:
        """Series are stretched to the longest in training. scikit-learn gets a row with the channels end to end."""
        if self.takes_unequal_lengths and not (series.length and series.length == training.length):
            return list(series)
        block = series.resampled(int(training.lengths.max())).block()
        return np.array(block if self.from_aeon else block.reshape(len(block), -1))

    def call(self, function: Callable[[], Any], expected_seconds: float, progress: Progress) -> Any:
        try:
            return call_in_worker(function, expected_seconds, progress) if self.from_aeon else function()
        except Exception as error:
            if self.from_aeon and not isinstance(error, WorkerError):
                raise  # from `progress`, to cancel
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise InputError(f"{self.name} cannot classify this data ({cause}). Leave it out.") from error

    def fit(
        self, estimator: Callable[[], Any], training: Training, expected_seconds: float, progress: Progress
    ) -> tuple[Any, float]:
        X = self.shaped(training.series, training.series)
        y = training.classes[training.codes]
        work = partial(_fit_and_pickle if self.from_aeon else _fit, estimator, X, y)
        return self.call(work, expected_seconds, progress)


@dataclass(frozen=True, eq=False)
class ExternalModel(Model):
    adapter: Adapter
    fitted: Any

    @property
    def name(self) -> str:
        return self.adapter.name

    def _ask(self, series: Collection, as_probabilities: bool, progress: Progress) -> tuple[np.ndarray, float]:
        X = self.adapter.shaped(series, self.training.series)
        work = partial(_predict, self.fitted, X, self.classes, as_probabilities)
        return self.adapter.call(work, 1 + self.seconds, progress)

    def decide(self, series: Collection, progress: Progress) -> Decision:
        return Decision(*self._ask(series, False, progress))

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        return self._ask(series, True, progress)[0]


def _seeded_copy(estimator: Any) -> Any:
    from sklearn.base import clone

    copy = clone(estimator)
    unseeded = [name for name, value in copy.get_params().items() if name.endswith("random_state") and value is None]
    return copy.set_params(**dict.fromkeys(unseeded, 0)) if unseeded else copy


@dataclass(eq=False)
class External(Classifier):
    """A copy of a user's estimator is fitted, seeded unless it has a seed. `title` is its name in a plugin file."""

    estimator: Any
    title: str = ""

    @classmethod
    def from_text(cls, text: str) -> Classifier | None:
        name = text.removeprefix(OWN)
        found = None if text.lower() in TAKEN_NAMES else plugin_object(name)
        return cls(found() if isinstance(found, type) else found, name) if is_estimator(found) else None

    @property
    def name(self) -> str:
        return self.title or type(self.estimator).__name__

    @property
    def spec(self) -> str:
        return OWN + self.name

    def _own_code(self) -> list[Any]:
        codes = map(_code_of, _parts(self.estimator))
        return [code for code in codes if _package_of(code) not in ("builtins", *_LIBRARIES)]

    @property
    def edition(self) -> str:
        plain = str | int | float | np.generic | None
        texts = [
            repr(part) if isinstance(part, plain) else getattr(_code_of(part), "__qualname__", "")
            for part in _parts(self.estimator)
        ]
        for code in self._own_code():
            with suppress(OSError, TypeError):
                texts.append(inspect.getsource(code))
        return xxhash.xxh32_hexdigest(repr(texts).encode())

    def code_digest(self, data: Dataset) -> str | None:
        if self._own_code():
            return None
        return f"{library_versions()}, {xxhash.xxh3_128_hexdigest(cloudpickle.dumps(self.estimator))}"

    def learn(self, training: Training, progress: Progress) -> Model:
        packages = {_package_of(kind) for part in _parts(self.estimator) for kind in type(part).__mro__}
        tags = self.estimator.get_tags() if hasattr(self.estimator, "get_tags") else {}
        adapter = Adapter(self.name, "aeon" in packages, bool(tags.get("capability:unequal_length")))
        fitted, seconds = adapter.fit(partial(_seeded_copy, self.estimator), training, 10, progress)
        return ExternalModel(training, seconds, adapter, fitted)
