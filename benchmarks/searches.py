"""Nearest neighbours, where pruning makes the time depend on the data."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import tsviz
from benchmarks import peers
from benchmarks.timing import Row, best_of, named_walks, race, ratio_row


def _separate_runs(data: tsviz.Dataset, alphas: list[float]) -> None:
    for alpha in alphas:
        tsviz.nearest(data.series[data.train], None, tsviz.MPDTW(alpha=alpha))


def rows() -> Iterator[Row]:
    datasets = [tsviz.load(name) for name in ("ItalyPowerDemand", "ArrowHead", named_walks(300, 250))]
    for data in datasets:
        ours = {name: partial(tsviz.classify, data, name) for name in ("dtw", "vote")}
        times = best_of({"aeon": peers.aeon_classifier(data), **peers.pruned_searches(data), **ours})
        dtw = times.pop("dtw")
        vote = times.pop("vote")
        aeon = times.pop("aeon")
        yield ratio_row(f"1-NN DTW, {data.name}", dtw, {"aeon": aeon}, 40)
        yield ratio_row(f"1-NN DTW, {data.name}", dtw, times, 25)
        yield ratio_row(f"Vote, {data.name}", vote, {"aeon's 1-NN DTW": aeon}, 0.1)
    alphas = np.linspace(0, 0.95, 20).tolist()
    for data in datasets:
        sweep = partial(tsviz.tune, data, tsviz.MPDTW, {"alpha": alphas})
        yield race(f"20 values of alpha, {data.name}", sweep, {"20 runs": partial(_separate_runs, data, alphas)}, 2)
