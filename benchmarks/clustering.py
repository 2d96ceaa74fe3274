"""Clustering with typical shapes against DTW k-means, and averages against DBA."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import tsviz
from benchmarks.timing import Row, best_of, once, ratio_row, walks
from tsviz.compute.threads import thread_count

_SIZES = (100, 64), (300, 128), (1000, 48)
_GROUPS = 4


def _series(count: int, length: int) -> np.ndarray:
    return 0.6 * walks(_GROUPS, length)[np.arange(count) % _GROUPS] + 0.8 * walks(count, length)


def _clusterers() -> dict[str, Any]:
    """With one start each, which is the least that they can do."""
    from aeon.clustering import KASBA, TimeSeriesKMeans
    from tslearn import clustering

    shared = {"n_clusters": _GROUPS, "random_state": 0}
    return {
        "aeon": TimeSeriesKMeans(distance="dtw", averaging_method="ba", n_init=1, n_jobs=thread_count(), **shared),
        "tslearn": clustering.TimeSeriesKMeans(metric="dtw", n_init=1, n_jobs=thread_count(), **shared),
        "KASBA": KASBA(**shared),
    }


def _clustering_rows() -> Iterator[Row]:
    for peer in _clusterers().values():
        peer.fit(_series(20, 16))  # compiles
    for count, length in _SIZES:
        X = _series(count, length)
        size = f"{count:,} × {length}"
        ours = best_of({"tsviz": partial(tsviz.cluster, X, k=_GROUPS)})["tsviz"]
        times = {name: once(partial(peer.fit, X)) for name, peer in _clusterers().items()}
        kasba = {"KASBA": times.pop("KASBA")}
        yield ratio_row(f"cluster, {size}", ours, times, 10)
        yield ratio_row(f"cluster against KASBA, {size}", ours, kasba, 1)


def _average_rows() -> Iterator[Row]:
    from aeon.clustering.averaging import elastic_barycenter_average
    from tslearn.barycenters import dtw_barycenter_averaging

    ways = {
        "tsviz": tsviz.average,
        "aeon": lambda X: elastic_barycenter_average(X[:, None], "dtw", n_jobs=thread_count()),
        "tslearn": dtw_barycenter_averaging,
    }
    for count, length in _SIZES:
        X = _series(count, length)
        costs = {name: tsviz.pairwise([np.ravel(way(X))], X, "dtw").sum() for name, way in ways.items()}
        times = best_of({name: partial(way, X) for name, way in ways.items()})
        share = costs.pop("tsviz") / min(costs.values())
        yield ratio_row(f"average, {count:,} × {length}", times.pop("tsviz"), times, 10) | {
            "Cost, of the lower DBA's": f"{share:.3f}"
        }


def rows() -> Iterator[Row]:
    yield from _clustering_rows()
    yield from _average_rows()
