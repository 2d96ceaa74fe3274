"""Well-known classifiers of aeon, by name."""

import importlib
import importlib.util
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.external import Adapter, ExternalModel, library_versions
from tsviz.classifiers.models import Model, Training
from tsviz.compute import cache
from tsviz.data import Dataset
from tsviz.errors import InputError, unknown
from tsviz.progress import Progress
from tsviz.series import Collection, digest_of

# Name, class within aeon.classification, and rough seconds for each million values.
BASELINES = {
    "minirocket": ("MiniRocket", "convolution_based.MiniRocketClassifier", 20),
    "weasel": ("WEASEL", "dictionary_based.WEASEL", 100),
    "boss": ("BOSS", "dictionary_based.BOSSEnsemble", 400),
    "resnet": ("ResNet", "deep_learning.ResNetClassifier", 30_000),
}


def _make(kind: str) -> Any:
    module, _, class_name = BASELINES[kind][1].partition(".")
    return getattr(importlib.import_module(f"aeon.classification.{module}"), class_name)(random_state=0)


@dataclass(unsafe_hash=True)
class Baseline(Classifier):
    """One of aeon's classifiers, seeded, with its defaults. All series are stretched to the longest in training.

    Parameters
    ----------
    kind : {"minirocket", "weasel", "boss", "resnet"}
        ResNet needs the `deep` extra.

    Examples
    --------
    >>> tsviz.Baseline("minirocket").name
    'MiniRocket'
    """

    kind: str

    words = tuple(BASELINES)

    def __post_init__(self) -> None:
        if self.kind not in BASELINES:
            raise unknown("baseline", self.kind, BASELINES)

    @classmethod
    def from_text(cls, text: str) -> Classifier | None:
        return cls(text.lower()) if text.lower() in BASELINES else None

    @classmethod
    def offered(cls) -> tuple[str, ...]:
        return tuple(kind for kind in BASELINES if kind != "resnet" or importlib.util.find_spec("tensorflow"))

    @property
    def name(self) -> str:
        return BASELINES[self.kind][0]

    @property
    def spec(self) -> str:
        return self.kind

    def code_digest(self, data: Dataset) -> str:
        return library_versions()

    def _seconds(self, series: Collection) -> float:
        return 2 + BASELINES[self.kind][2] * series.values.size / 1e6

    def core_seconds(self, data: Dataset) -> float:
        return self._seconds(data.collection)

    def learn(self, training: Training, progress: Progress) -> Model:
        if self.kind not in self.offered():
            raise InputError(
                "ResNet needs TensorFlow. With Python 3.14, in the project's folder, run: pip install '.[deep]'."
            )
        adapter = Adapter(self.name, from_aeon=True)

        def fit() -> list[np.ndarray]:
            fitted, seconds = adapter.fit(partial(_make, self.kind), training, self._seconds(training.series), progress)
            return [np.frombuffer(fitted, np.uint8), np.array(seconds)]

        # Not on disk: it is a pickle, and others may be able to write to the cache's folder.
        key = "baseline", self.kind, training.series.digest(), digest_of(training.codes), training.classes.tolist()
        fitted, seconds = cache.remember(key, fit, on_disk=False)
        return ExternalModel(training, float(seconds), adapter, fitted.tobytes())
