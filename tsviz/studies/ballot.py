"""How Vote decides on one series."""

import numpy as np

from tsviz.classifiers import Training, Vote
from tsviz.classifiers.explanations import Explanation
from tsviz.data import Dataset
from tsviz.progress import Progress
from tsviz.studies.registry import study


@study()
def ballot(data: Dataset, series: int | None = None, *, progress: Progress = None) -> Explanation:
    """Why `Vote` gives one series its class.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    series : int, optional
        By default the first of the test split.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Explanation
        With `.predicted`, `.runner_up` and `.witnesses`. Drawn by `figures.votes` and `figures.witnesses`.

    Examples
    --------
    >>> result = tsviz.studies.ballot("GunPoint")
    >>> print(result.predicted)
    1
    """
    data.require_classes("Voting", test=series is None)
    series = int(data.test[0]) if series is None else data.index(series)
    return Vote().learn(Training.of(data), progress).label(data.subset(np.array([series]))).explain(0)
