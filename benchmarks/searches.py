"""Nearest neighbours, where pruning makes the time depend on the data."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import tsviz
from benchmarks import peers
from benchmarks.timing import Row, best, named_walks, race, ratio_row


def _separate_runs(data: tsviz.Dataset, alphas: list[float]) -> None:
    for alpha in alphas:
        tsviz.nearest(data.series[data.train], None, tsviz.MPDTW(alpha=alpha))


def rows() -> Iterator[Row]:
    datasets = [tsviz.load(name) for name in ("ItalyPowerDemand", "ArrowHead", named_walks(400, 300))]
    for data in datasets:
        ours, aeon = best(partial(tsviz.classify, data, tsviz.DTW())), {"aeon": best(peers.aeon_classifier(data))}
        yield ratio_row(f"1-NN DTW, {data.name}", ours, aeon, 40)
        pruned = {name: best(work) for name, work in peers.pruned_searches(data).items()}
        yield ratio_row(f"1-NN DTW, {data.name}", ours, pruned, 25)
        vote = best(partial(tsviz.classify, data, tsviz.Vote()))
        yield ratio_row(f"Vote, {data.name}", vote, {"aeon's 1-NN DTW": aeon["aeon"]}, 0.1)
    alphas = np.linspace(0, 0.95, 20).tolist()
    for data in datasets:
        sweep = partial(tsviz.tune, data, tsviz.MPDTW, {"alpha": alphas})
        yield race(f"20 values of alpha, {data.name}", sweep, {"20 runs": partial(_separate_runs, data, alphas)}, 2)
