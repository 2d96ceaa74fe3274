"""Many methods on many datasets."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from tsviz.benchmarking.cell_runner import BenchmarkPlan
from tsviz.benchmarking.folders import default_folder
from tsviz.benchmarking.published import PublishedLike, published_tables
from tsviz.benchmarking.ranking import TESTS, Benchmark
from tsviz.benchmarking.store import Store
from tsviz.classifiers import as_classifier
from tsviz.data import DataLike, Dataset, load
from tsviz.errors import InputError
from tsviz.measures import PAPER_MEASURES, Scaled, labelled
from tsviz.progress import Progress
from tsviz.studies.registry import Methods, Option, Seed, method_list, study

_RESAMPLES_A_SEED = 1 << 32  # so that no two seeds share a split
_POST_HOC = {test: test.capitalize() for test in TESTS}


@study("benchmark", several=True)
def benchmark(
    data: Sequence[DataLike],
    methods: Methods = PAPER_MEASURES,
    resamples: Annotated[int, Option("Resamples", "The given split, and then seeded ones of the same sizes", 1)] = 1,
    seed: Seed = 0,
    published: Sequence[PublishedLike] = (),
    mix: Annotated[bool, Option("Allow single splits beside means over resamples")] = False,
    post_hoc: Annotated[str, Option("Post-hoc test", choices=_POST_HOC, address="post-hoc")] = "wilcoxon",
    split_seeds: Sequence[int] | None = None,
    *,
    results: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    loader: Callable[[Any], Dataset] = load,
    progress: Progress = None,
    on_start: Callable[[Benchmark], object] | None = None,
) -> Benchmark:
    """Score methods on many datasets, and test the ranks. Run it again to resume.

    Parameters
    ----------
    data : list of Dataset, or of sources for `loader`
        The datasets, with distinct names.
    methods : list of Measure, Classifier or str
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    resamples : int
        The number of splits. The first is the given one, and the others are drawn with its sizes.
    seed : int
        The same seed gives the same result.
    published : list of Published or str
        Published tables that join the comparison, such as "table1".
    mix : bool
        Allow single splits beside means over resamples.
    post_hoc : {"wilcoxon", "nemenyi"}
        The test that follows Friedman's.
    split_seeds : list of int, optional
        The seeds of the drawn splits. By default they follow from `seed`.
    results : path, optional
        The folder for finished cells. By default, one under `TSVIZ_RESULTS` or in the user's data folder.
    scheduler : str, optional
        The address of a Dask cluster.
    loader : callable
        Turns a source into a dataset.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.
    on_start : callable, optional
        Gets the result while it is still empty, for watching it fill.

    Returns
    -------
    Benchmark
        With `.ranks`, `.measured()` and `.failures`. Drawn by `figures.critical_difference`, `figures.scatter` and
        `figures.timing`.

    Examples
    --------
    >>> result = tsviz.benchmark(["GunPoint", "ArrowHead"], ["euclidean", "dtw"])
    >>> len(result.cells)
    4
    """
    if split_seeds is None:
        split_seeds = [seed * _RESAMPLES_A_SEED + resample for resample in range(1, resamples)]
    if len(split_seeds) != resamples - 1:
        raise InputError(f"{resamples} resamples take {resamples - 1} split_seeds, since the first is the given split.")
    methods = method_list(methods)
    labels = list(labelled([each.measure if isinstance(each, Scaled) else each for each in methods])) if data else []
    outcome = Benchmark([], [], [], published_tables(published, resamples), resamples, labels, mix, post_hoc)
    if on_start:
        on_start(outcome)
    if data:
        plan = BenchmarkPlan(
            data, loader, dict(zip(labels, map(as_classifier, methods), strict=True)), seed, split_seeds
        )
        plan.run(outcome, Store(Path(results) if results else default_folder()), scheduler, progress)
    return outcome
