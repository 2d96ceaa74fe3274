"""Ways to split series into k groups, given the distances between them."""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from tsviz.errors import InputError

_FEWEST_NEIGHBOURS = 3
_MOST_NEIGHBOURS = 15
_LEAK = 1e-4  # of a series' links go to all others, so that none is left without any
_RESTARTS = 10
_MOST_ROUNDS = 100


@cache
def _thread_pools() -> ThreadpoolController:
    """Those of the libraries loaded so far. Finding them takes longer than a small clustering."""
    return ThreadpoolController()


def _mth_nearest(distances: np.ndarray, m: int) -> np.ndarray:
    return np.partition(distances, m, axis=1)[:, m]


def spectral(distances: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Of the nearest-neighbour graph (Ng, Jordan and Weiss, 2001), scaled locally (Zelnik-Manor and Perona, 2004)."""
    from scipy.linalg import eigh
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    count = len(distances)
    m = min(count - 1, int(np.clip(count / (2 * k), _FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS)))
    reach = np.maximum(_mth_nearest(distances, m), 1e-6 * distances.max())
    scaled = distances / np.sqrt(reach[:, None] * reach)
    links = np.exp(-(scaled**2)) * (scaled <= _mth_nearest(scaled, m)[:, None])
    np.fill_diagonal(links, 0)
    links = links + links.T
    links += _LEAK * links.mean() or 1
    roots = np.sqrt(links.sum(axis=1))
    vectors = eigh(links / roots / roots[:, None], subset_by_index=(count - k, count - 1))[1]
    # It warns of fewer distinct points than groups. On so few numbers, its threads only wait for each other.
    with warnings.catch_warnings(action="ignore"), _thread_pools().limit(limits=1, user_api="openmp"):
        return KMeans(k, n_init=_RESTARTS, random_state=seed).fit_predict(normalize(vectors))


def tree(distances: np.ndarray) -> np.ndarray:
    """SciPy's linkage, by Ward's rule."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    return linkage(squareform(distances, checks=False), "ward")


def hierarchy(distances: np.ndarray, k: int, _seed: int) -> np.ndarray:
    from scipy.cluster.hierarchy import cut_tree

    return cut_tree(tree(distances), k)[:, 0]


def medoids(distances: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Each series goes to its nearest medoid, and each group takes its most central series, until nothing changes."""
    from sklearn.cluster import kmeans_plusplus

    def improved(chosen: np.ndarray) -> np.ndarray:
        for _ in range(_MOST_ROUNDS):
            labels = distances[chosen].argmin(axis=0)
            is_member = labels == np.arange(k)[:, None]
            following = np.where(is_member, is_member @ distances, np.inf).argmin(axis=1)
            if (following == chosen).all():
                break
            chosen = following
        return chosen

    starts = (kmeans_plusplus(distances, k, random_state=seed + restart)[1] for restart in range(_RESTARTS))
    best = min(map(improved, starts), key=lambda chosen: distances[chosen].min(axis=0).sum())
    return distances[best].argmin(axis=0)


ALGORITHMS: dict[str, Callable[[np.ndarray, int, int], np.ndarray]] = {
    "spectral": spectral,
    "hierarchy": hierarchy,
    "medoids": medoids,
}
TITLES = {"spectral": "Spectral", "hierarchy": "Hierarchy", "medoids": "k-medoids"}


def by_size(labels: np.ndarray) -> np.ndarray:
    """The same groups numbered from 0, the largest first."""
    _, firsts, places, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[places]


def _twins(distances: np.ndarray) -> np.ndarray:
    """For each series, the first that cannot be told from it."""
    return (distances <= 1e-7 * distances.max()).argmax(axis=1)


def distinct_count(distances: np.ndarray) -> int:
    return len(np.unique(_twins(distances)))


def split(distances: np.ndarray, k: int, algorithm: str, seed: int) -> np.ndarray:
    """Each series' group. Copies count as one series, so they stay together and do not fill each other's neighbours."""
    distinct, places = np.unique(_twins(distances), return_inverse=True)
    if k > len(distinct):
        alike = "" if len(distinct) == len(distances) else " that this measure can tell apart"
        raise InputError(f"k is {k:,}, but the data has only {len(distinct):,} series{alike}. Lower k.")
    if k in (1, len(distinct)):
        return by_size(places % k)
    return by_size(ALGORITHMS[algorithm](distances[np.ix_(distinct, distinct)], k, seed)[places])
