"""How Vote decides on one series."""

import itertools
from dataclasses import dataclass

import numpy as np

from tsviz.classifiers.vote import Vote, Voter, _poll
from tsviz.data import Dataset
from tsviz.measures import label
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row
from tsviz.series import Collection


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
                "neighbour": int(neighbour),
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


def ballot(data: Dataset, series: int, *, progress: Progress = None) -> Ballot:
    """Every vote that `Vote` casts for one series."""
    query = Collection.single(data.collection[data.index(series)])
    voters = Vote().learn(data, span(progress, 0, 0.9))
    polls = [_poll(data, voter, query, report) for voter, report in stages(voters, span(progress, 0.9, 1))]
    neighbours, distances = np.concatenate([poll[0] for poll in polls]), np.concatenate([poll[1] for poll in polls])
    cast = neighbours >= 0
    return Ballot(data, series, list(itertools.compress(voters, cast)), neighbours[cast], distances[cast])
