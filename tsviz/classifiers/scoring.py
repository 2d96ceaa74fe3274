"""Fitting a classifier on a training split and scoring it on the test split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.models import Decision, Model, Training
from tsviz.classifiers.neighbours import NearestNeighbours
from tsviz.compute import Neighbours
from tsviz.data import Dataset
from tsviz.progress import Progress, span
from tsviz.results import Result, Row


@dataclass(frozen=True, eq=False)
class Classification(Result):
    data: Dataset
    name: str
    model: Model
    decision: Decision

    @cached_property
    def predicted(self) -> np.ndarray:
        """Places in `data.classes`, one for each test series."""
        return np.unique(self.data.codes[self.data.train])[self.decision.codes]

    @property
    def seconds(self) -> float:
        return self.model.seconds + self.decision.seconds

    @property
    def neighbours(self) -> Neighbours | None:
        """As positions in the training split."""
        return self.decision.neighbours

    @property
    def learned(self) -> Any:
        return self.model.learned

    @property
    def predictions(self) -> np.ndarray:
        return np.array(self.data.classes)[self.predicted]

    @property
    def correct(self) -> np.ndarray:
        return self.predicted == self.data.codes[self.data.test]

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def balanced_accuracy(self) -> float:
        truth = self.data.codes[self.data.test]
        sizes = np.bincount(truth)
        return float((np.bincount(truth, self.correct)[sizes > 0] / sizes[sizes > 0]).mean())

    def rows(self) -> list[Row]:
        truth = np.array(self.data.classes)[self.data.codes[self.data.test]]
        return [
            {"series": int(s), "class": str(a), "predicted": str(b)}
            for s, a, b in zip(self.data.numbers[self.data.test], truth, self.predictions, strict=True)
        ]

    def sentence(self) -> str:
        return f"{self.name} gets {self.correct.sum()} of {len(self.correct)} test series right ({self.accuracy:.1%})."


def score(data: Dataset, classifier: Classifier, progress: Progress) -> Classification:
    data.require_classes("Classifying")
    fitting = 0 if isinstance(classifier, NearestNeighbours) else 0.7
    model = classifier.learn(Training.of(data), span(progress, 0, fitting))
    decision = model.decide(data.collection.take(data.test), span(progress, fitting, 1))
    return Classification(data, classifier.name, model, decision)
