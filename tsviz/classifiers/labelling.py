"""A model's answers for new series."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tsviz.classifiers.explanations import Explanation
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.results import Result, Row, rows_of
from tsviz.wording import counted

if TYPE_CHECKING:
    from tsviz.classifiers.models import Model

_SURE = 0.8


@dataclass(frozen=True, eq=False)
class Labelling(Result):
    model: Model
    data: Dataset  # as the model prepared it
    probabilities: np.ndarray  # (series, classes)
    unfamiliar: np.ndarray

    @property
    def predictions(self) -> np.ndarray:
        return self.model.classes[self.probabilities.argmax(axis=1)]

    @property
    def least_sure_first(self) -> np.ndarray:
        """The series' places. Unfamiliar ones come first, whatever their probability."""
        return np.lexsort((self.probabilities.max(axis=1), ~self.unfamiliar))

    def explain(self, index: int, subject: str = "") -> Explanation:
        if len(self.model.classes) < 2:
            raise InputError("The model knows only one class, so there is nothing to explain. Fit it on two or more.")
        x = self.data.collection.part(index, index + 1)
        probabilities = self.probabilities[self.data.index(index)]
        winner, rival = np.argsort(-probabilities, kind="stable")[:2].tolist()
        reasons = self.model.reasons(x, winner, rival)
        subject = subject or self.data.describe(index)
        return Explanation(
            self.model, x[0], subject, probabilities, bool(self.unfamiliar[index]), winner, rival, reasons
        )

    def rows(self) -> list[Row]:
        columns = {
            "series": self.data.numbers,
            "name": self.data.names,
            "class": self.predictions,
            "probability": self.probabilities.max(axis=1),
            "unfamiliar": self.unfamiliar,
            "class in the file": self.data.labels,
        }
        return rows_of(columns)

    def details(self) -> dict[str, Any]:
        return {"classes": self.model.classes, "probabilities": self.probabilities}

    def sentence(self) -> str:
        data = self.data
        unsure = int((self.probabilities.max(axis=1) < _SURE).sum())
        text = (
            f"{self.model.name} labels {len(data):,} series: {unsure:,} with a probability under {_SURE:.0%}, "
            f"and {self.unfamiliar.sum():,} unlike anything in training."
        )
        if data.labels is not None:
            text += f" {(self.predictions.astype(str) == data.labels).sum():,} get the class that the file gives them."
        trained_on = self.model.training.series.length
        length = data.collection.length
        if trained_on and length and length != trained_on:
            text += f" They have {counted(length, 'point')}, and the training series {trained_on:,}."
        return text
