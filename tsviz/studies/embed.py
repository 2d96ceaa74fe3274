"""Each measure's distance matrix as a map, with scores that keep the picture honest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
import xxhash

from tsviz.clustering.spaces import map_distances
from tsviz.compute import cache
from tsviz.compute.neighbours import nearest_in_matrix, sketch, smallest
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.engine.tsne import tsne
from tsviz.errors import InputError
from tsviz.kinship import fewest_outsiders, related, spans_of
from tsviz.measures import PAPER_MEASURES, Measure, labelled
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row, tied_for_best
from tsviz.studies.registry import Measures, Option, Seed, method_list, study
from tsviz.wording import listed

METHODS = {"tsne": "t-SNE", "mds": "MDS"}
DEFAULT_SAMPLE = 500
LARGEST_SAMPLE = 5000
_TRUSTED_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Map:
    distances: np.ndarray  # rooted, where the measure is on a squared scale
    points: np.ndarray
    silhouette: float | None
    trustworthiness: float | None
    accuracy: float | None
    overlaps: np.ndarray  # the series' spans, as `related` takes them

    def neighbours(self, positions: np.ndarray, k: int) -> np.ndarray:
        rows = self.distances[positions]
        rows[related(self.overlaps[positions, None], self.overlaps)] = np.inf
        return smallest(rows, max(1, min(k, fewest_outsiders(self.overlaps))))


@dataclass(frozen=True, eq=False)
class Embedding(Result):
    data: Dataset
    members: np.ndarray
    measures: dict[str, Measure]
    maps: dict[str, Map]
    method: str
    perplexity: float
    seed: int

    def places_of(self, series: Sequence[int] | np.ndarray) -> np.ndarray:
        """Where these series of the dataset are among `members`. Those that are not on the map are left out."""
        wanted = np.asarray(series, np.intp)
        return np.searchsorted(self.members, wanted[np.isin(wanted, self.members)])

    @property
    def by_class(self) -> np.ndarray:
        """Places among `members`, in the order of a matrix's rows."""
        return np.argsort(self.data.codes[self.members], kind="stable")

    def rows(self) -> list[Row]:
        return [
            {
                "measure": name,
                "silhouette": each.silhouette,
                "trustworthiness": each.trustworthiness,
                "leave-one-out accuracy": each.accuracy,
            }
            for name, each in self.maps.items()
        ]

    def details(self) -> dict[str, Any]:
        return {
            "series": self.data.numbers[self.members],
            "points": {name: each.points for name, each in self.maps.items()},
        }

    def sentence(self) -> str:
        count = len(self.members)
        which = (
            f"all {count} series"
            if count == len(self.data)
            else f"a stratified sample of {count:,} of the {len(self.data):,} series"
        )
        setting = f" at perplexity {self.perplexity:.3g}" if self.method == "tsne" else ""
        text = f"{METHODS[self.method]}{setting} of {which}"
        scores = {name: each.accuracy for name, each in self.maps.items() if each.accuracy is not None}
        if len(scores) < 2:
            return text + "."
        best = tied_for_best(scores)
        return (
            f"{text}; the nearest neighbour{'' if self.data.groups is None else ' in another group'} "
            f"shares a series' class most often under "
            f"{listed(best)} ({scores[best[0]]:.1%})."
        )


@study("embed")
def embed(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    method: Annotated[str, Option("Method", choices=METHODS, address="map")] = "tsne",
    perplexity: Annotated[
        float, Option("Perplexity", "Roughly how many neighbours count; lowered to fit", 1, slider=(2, 100, 1))
    ] = 30,
    sample: Annotated[int, Option("Series on the map", low=3)] = DEFAULT_SAMPLE,
    seed: Seed = 0,
    *,
    progress: Progress = None,
) -> Embedding:
    """Map a stratified sample of the series under each measure, all maps facing one way.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    method : {"tsne", "mds"}
        t-SNE keeps neighbours together, and MDS keeps large distances.
    perplexity : float
        Roughly how many neighbours count in t-SNE. It is lowered to fit the sample.
    sample : int
        The most series on the map.
    seed : int
        The same seed gives the same result.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Embedding
        With `.maps` by the measures' names. Drawn by `figures.maps`, `figures.matrices` and `figures.neighbours`.

    Examples
    --------
    >>> result = tsviz.embed("GunPoint", ["dtw"], sample=40)
    >>> len(result.members), list(result.maps)
    (40, ['DTW'])
    """
    if len(data) < 3:
        raise InputError(
            f"A map needs at least 3 series, and {data.name} has {len(data)}. Cut it into pieces, or add more series."
        )
    if min(sample, len(data)) > LARGEST_SAMPLE:
        raise InputError(f"A map takes at most {LARGEST_SAMPLE:,} series. Lower sample.")
    named = labelled(method_list(measures))
    members = stratified_sample(data.labels, len(data), sample, seed)
    series = data.collection.take(members)
    perplexity = fitting_perplexity(perplexity, len(members))
    sketches = sketch(series)
    reference = np.linalg.svd(sketches - sketches.mean(axis=0), full_matrices=False)[0][:, :2]
    reference *= np.where((reference**3).sum(axis=0) < 0, -1, 1)
    maps = {}
    for name, report in stages(list(named), progress):
        distances = map_distances(series, named[name], span(report, 0, 0.9))
        points, trust = laid_out(distances, method, perplexity, seed)
        silhouette, accuracy = (None, None) if data.labels is None else _class_scores(distances, data, members)
        points = _facing(points, reference)
        reference = reference / 3 + points / (np.linalg.norm(points) or 1)  # later maps also follow earlier ones
        maps[name] = Map(
            distances, points, silhouette, None if np.isnan(trust) else float(trust), accuracy, data.overlaps[members]
        )
    return Embedding(data, members, named, maps, method, perplexity, seed)


def fitting_perplexity(perplexity: float, count: int) -> float:
    return max(1.0, min(perplexity, (count - 1) / 3))


def laid_out(distances: np.ndarray, method: str, perplexity: float, seed: int) -> Sequence[np.ndarray]:
    """The points of a map, and its trustworthiness."""
    key = ("map", xxhash.xxh3_128_hexdigest(distances.data), method, perplexity, seed)
    return cache.remember(key, partial(_lay_out, distances, method, perplexity, seed))


def _classical_scaling(distances: np.ndarray) -> np.ndarray:
    from scipy.linalg import eigh

    squares = distances**2
    count = len(distances)
    values, vectors = eigh(
        (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares) / 2,
        subset_by_index=(count - 2, count - 1),
    )
    return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1] if len(values) == 2 else np.zeros((count, 2))


def _lay_out(distances: np.ndarray, method: str, perplexity: float, seed: int) -> list[np.ndarray]:
    from sklearn.manifold import smacof, trustworthiness

    unit = float(np.median(distances[distances > 0])) if distances.any() else 1.0
    scaled = distances / unit
    start = _classical_scaling(scaled)
    start += np.random.default_rng(seed).normal(size=start.shape) * 0.01 * (start.std() or 1)
    if method == "tsne":
        points = tsne(scaled, start, perplexity)
    else:
        points = (
            smacof(scaled, init=start, n_init=1, eps=1e-6, max_iter=100)[0] * unit if distances.any() else start * 0
        )
    k = min(_TRUSTED_NEIGHBOURS, (len(points) - 1) // 2)
    return [
        points,
        np.array(trustworthiness(scaled, points, n_neighbors=k, metric="precomputed") if distances.any() else np.nan),
    ]


def _facing(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Rotate and mirror to match the reference (orthogonal Procrustes)."""
    points = points - points.mean(axis=0)
    left, _, right = np.linalg.svd(points.T @ reference)
    return points @ left @ right


def _class_scores(distances: np.ndarray, data: Dataset, members: np.ndarray) -> tuple[float | None, float | None]:
    """The silhouette, and the accuracy when each series is left out with its whole group."""
    from sklearn.metrics import silhouette_score

    codes = data.codes[members]
    groups = spans_of(None if data.kin is None else data.kin[members], len(members))
    silhouette = accuracy = None
    if 1 < len(np.unique(codes)) < len(codes):
        silhouette = float(silhouette_score(distances, codes, metric="precomputed"))
    if fewest_outsiders(groups):
        accuracy = float((codes[nearest_in_matrix(distances, 1, groups)[:, 0]] == codes).mean())
    return silhouette, accuracy
