"""One method, fitted on the training split and scored on the test split."""

from typing import Annotated

from tsviz.classifiers.registry import with_neighbours
from tsviz.classifiers.scoring import Classification, score
from tsviz.data import Dataset
from tsviz.progress import Progress
from tsviz.studies.registry import OneMethod, Option, study

NeighbourCount = Annotated[
    int, Option("Neighbours (k)", "The number of neighbours, for measures and tuned measures", 1, flag="-k")
]


@study()
def classify(data: Dataset, method: OneMethod, k: NeighbourCount = 1, *, progress: Progress = None) -> Classification:
    """Classify the test split by its k nearest training series under a measure, or by a classifier."""
    return score(data, with_neighbours([method], k)[0], progress)
