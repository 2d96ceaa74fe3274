"""How Vote decides on one series."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.classifiers import Training
from tsviz.classifiers.vote import Vote, Voter
from tsviz.data import Dataset
from tsviz.measures import label
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.registry import study


@dataclass(frozen=True, eq=False)
class Ballot(Result):
    data: Dataset
    series: int
    voters: list[Voter]
    neighbours: np.ndarray
    distances: np.ndarray

    def shares(self) -> dict[str, float]:
        totals = np.bincount(self.data.codes[self.neighbours], [voter.weight for voter in self.voters])
        return {
            self.data.classes[place]: float(totals[place] / totals.sum())
            for place in np.argsort(-totals, kind="stable")
            if totals[place]
        }

    def rows(self) -> list[Row]:
        return [
            {
                "measure": label(voter.measure),
                "votes for": self.data.classes[self.data.codes[neighbour]],
                "weight": voter.weight,
                "leave-one-out accuracy": voter.accuracy,
                "neighbour": int(self.data.numbers[neighbour]),
                "distance": float(distance),
            }
            for voter, neighbour, distance in zip(self.voters, self.neighbours, self.distances, strict=True)
        ]

    def sentence(self) -> str:
        winner, share = next(iter(self.shares().items()))
        return (
            f"{len(self.voters)} measures vote on {self.data.describe(self.series)}: "
            f"class {winner} wins with {share:.0%} of the weight."
        )


@study()
def ballot(data: Any, series: int | None = None, *, progress: Progress = None) -> Ballot:
    """Every vote that `Vote` casts for one series, by default the first of the test split."""
    data.require_classes("Voting", test=series is None)
    series = int(data.test[0]) if series is None else data.index(series)
    query, model = Collection.single(data.collection[series]), Vote().learn(Training.of(data), span(progress, 0, 0.9))
    polls = [model.poll(voter, query, report) for voter, report in stages(model.voters, span(progress, 0.9, 1))]
    neighbours, distances = np.concatenate([poll[0] for poll in polls]), np.concatenate([poll[1] for poll in polls])
    cast = neighbours >= 0
    voters = list(itertools.compress(model.voters, cast))
    return Ballot(data, series, voters, data.train[neighbours[cast]], distances[cast])
