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
    """Classify the test split by its k nearest training series under a measure, or by a classifier.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    method : Measure, Classifier, str or estimator
        A measure stands for its nearest neighbours.
    k : int
        The number of neighbours that decide, for measures and tuned measures.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Classification
        With `.accuracy`, `.balanced_accuracy`, `.predictions` and `.model`.

    Examples
    --------
    >>> result = tsviz.classify("GunPoint", "dtw")
    >>> round(result.accuracy, 3)
    0.907
    """
    return score(data, with_neighbours([method], k)[0], progress)
