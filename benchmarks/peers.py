"""The same work in aeon, dtaidistance and tsdistances, on as many threads as tsviz."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import aeon.distances
import numpy as np
import tsdistances
from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier
from dtaidistance import dtw

from benchmarks.timing import Work
from tsviz import Dataset
from tsviz.compute.threads import thread_count

# Settings that equal tsviz's defaults: aeon's name and arguments, then tsdistances'.
_OTHERS: dict[str, tuple[str, dict[str, float], str, dict[str, float]]] = {
    "DDTW": ("ddtw", {}, "ddtw", {}),
    "WDTW": ("wdtw", {"g": 0.05}, "wdtw", {"g": 0.05}),
    "ADTW": ("adtw", {"warp_penalty": 1.0}, "adtw", {"warp_penalty": 1.0}),
    "LCSS": ("lcss", {"epsilon": 1.0}, "lcss", {"epsilon": 1.0}),
    "ERP": ("erp", {"g": 0.0}, "erp", {"gap_penalty": 0.0}),
    "MSM": ("msm", {"c": 1.0}, "msm", {}),
    "TWE": ("twe", {"nu": 0.001, "lmbda": 1.0}, "twe", {"stiffness": 0.001, "penalty": 1.0}),
}
OTHER_ELASTIC = tuple(_OTHERS)


def aeon_matrix(X: Any, Y: Any, name: str, **settings: Any) -> Work:
    X, Y = ([series[None] for series in each] if isinstance(each, list) else each for each in (X, Y))
    return lambda: aeon.distances.pairwise_distance(X, Y, name, n_jobs=thread_count(), **settings)


def _dtaidistance_matrix(X: Any, Y: Any, **settings: Any) -> Work:
    both = [*X, *Y] if isinstance(X, list) else np.vstack((X, Y))
    block = (0, len(X)), (len(X), len(both))
    return lambda: dtw.distance_matrix_fast(both, block=block, compact=True, parallel=thread_count() > 1, **settings)


def dtw_matrices(X: Any, Y: Any, window: float = 1.0) -> dict[str, Work]:
    radius = {"window": math.ceil(window * len(X[0])) + 1} if window < 1 else {}
    works = {
        "aeon": aeon_matrix(X, Y, "dtw", window=window if radius else None),
        "dtaidistance": _dtaidistance_matrix(X, Y, **radius),
    }
    if isinstance(X, np.ndarray):  # it takes no unequal lengths
        works["tsdistances"] = lambda: tsdistances.dtw_distance(X, Y, band=window, par=thread_count() > 1)
    return works


def elastic_matrices(X: Any, Y: Any, name: str) -> dict[str, Work]:
    aeon_name, aeon_settings, other_name, other_settings = _OTHERS[name]
    function = getattr(tsdistances, f"{other_name}_distance")
    return {
        "aeon": aeon_matrix(X, Y, aeon_name, **aeon_settings),
        "tsdistances": lambda: function(X, Y, par=thread_count() > 1, **other_settings),
    }


def dtw_distances(x: np.ndarray, y: np.ndarray) -> dict[str, Work]:
    return {
        "aeon": lambda: aeon.distances.dtw_distance(x, y),
        "dtaidistance": lambda: dtw.distance_fast(x, y),
        "tsdistances": lambda: tsdistances.dtw_distance(x, y, par=False),
    }


def dtw_paths(x: np.ndarray, y: np.ndarray) -> dict[str, Work]:
    return {
        "aeon": lambda: aeon.distances.dtw_alignment_path(x, y),
        "dtaidistance": lambda: dtw.warping_path_fast(x, y),
    }


def aeon_classifier(data: Dataset) -> Work:
    classifier = KNeighborsTimeSeriesClassifier(distance="dtw", n_jobs=thread_count())
    return lambda: classifier.fit(data.series[data.train], data.codes[data.train]).predict(data.series[data.test])


def pruned_searches(data: Dataset) -> dict[str, Work]:
    """Both of dtaidistance's ways: its pruned matrix, and abandoning at the best distance so far."""
    train, test = data.series[data.train], data.series[data.test]

    def nearest(query: np.ndarray) -> float:
        least = math.inf
        for series in train:
            least = min(least, dtw.distance_fast(query, series, max_dist=least if least < math.inf else None))
        return least

    def abandoning() -> list[float]:
        with ThreadPoolExecutor(thread_count()) as pool:
            return list(pool.map(nearest, test))

    return {
        "dtaidistance, pruned matrix": _dtaidistance_matrix(test, train, use_pruning=True),
        "dtaidistance, best so far": abandoning,
    }
