"""Why a model gave one series its class and not the runner-up, in parts that add up to the lead."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tsviz.measures import Alignment, Measure
from tsviz.results import Result, Row

if TYPE_CHECKING:
    from tsviz.classifiers.models import Model

_WITNESSES = 3  # for each of the two classes


@dataclass(frozen=True)
class Pull:
    """What one view of similarity adds to the lead."""

    view: str
    weight: float | None
    accuracy: float | None  # of the view alone, by leave-one-out
    amount: float


@dataclass(frozen=True, eq=False)
class Reasons:
    """The views' pulls and the prior add up to a lead, as do the series' pulls and the baseline."""

    by_view: list[Pull]
    by_series: np.ndarray  # one for each training series
    prior: float  # from the classes' sizes
    baseline: float  # the lead of a series that resembles nothing
    voting: np.ndarray  # the training series that can pull at all
    align: Callable[[int], Alignment]  # the series with a training series
    measure: Measure  # that `align` uses
    differences: Callable[[int], np.ndarray]  # how much each point of the series differs from a training series


@dataclass(frozen=True, eq=False)
class Witness:
    """A training series that pulls hard towards its own class."""

    series: int
    pull: float
    alignment: Alignment
    differences: np.ndarray  # a share for each point of the explained series


@dataclass(frozen=True, eq=False)
class Explanation(Result):
    model: Model
    x: np.ndarray  # (channels, points), as the model prepared it
    subject: str  # what the series is called
    probabilities: np.ndarray
    unfamiliar: bool
    winner: int  # places in the model's classes
    rival: int
    reasons: Reasons

    @property
    def predicted(self) -> Any:
        return self.model.classes[self.winner].item()

    @property
    def runner_up(self) -> Any:
        return self.model.classes[self.rival].item()

    @property
    def lead(self) -> float:
        """The predicted class's score less the runner-up's."""
        return self.reasons.baseline + float(self.reasons.by_series.sum())

    def shares(self) -> dict[Any, float]:
        """Each class's probability, the likeliest first."""
        order = np.argsort(-self.probabilities, kind="stable")
        return dict(zip(self.model.classes[order].tolist(), self.probabilities[order].tolist(), strict=True))

    @cached_property
    def witnesses(self) -> list[Witness]:
        """Of the predicted class and then of the runner-up, the strongest first."""
        reasons = self.reasons
        found = []
        for code, direction in (self.winner, 1), (self.rival, -1):
            members = reasons.voting[self.model.training.codes[reasons.voting] == code]
            for series in members[np.argsort(-direction * reasons.by_series[members], kind="stable")[:_WITNESSES]]:
                differences = reasons.differences(series)
                shares = differences / (differences.sum() or 1)
                found.append(Witness(int(series), float(reasons.by_series[series]), reasons.align(series), shares))
        return found

    def rows(self) -> list[Row]:
        pulls = sorted(self.reasons.by_view, key=lambda pull: -abs(pull.amount))
        prior = [Pull("Class sizes", None, None, self.reasons.prior)] if self.reasons.prior else []
        return [
            {"view": each.view, "pull": each.amount, "weight": each.weight, "leave-one-out accuracy": each.accuracy}
            for each in (*pulls, *prior)
        ]

    def sentence(self) -> str:
        likeliest, second = self.probabilities[[self.winner, self.rival]]
        warning = " It is unlike anything in training, so do not trust this." if self.unfamiliar else ""
        return (
            f"{self.model.name} takes {self.subject} for class {self.predicted} ({as_percent(likeliest)}), "
            f"ahead of class {self.runner_up} ({as_percent(second)}).{warning}"
        )


def as_percent(probability: float) -> str:
    """Never as certain."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"
