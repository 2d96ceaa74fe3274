"""Groups of like series, without classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from tsviz.clustering.algorithms import TITLES, split
from tsviz.clustering.evidence import Evidence, proposed_k, weigh_evidence
from tsviz.clustering.spaces import MIX, Space, kept_apart
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.errors import InputError
from tsviz.measures import Measure, as_measure, label
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row, rows_of
from tsviz.studies.embed import LARGEST_SAMPLE, fitting_perplexity, laid_out
from tsviz.studies.registry import Option, OptionalMeasure, Seed, study
from tsviz.studies.typical import SHAPE_MEASURE, shapes_of
from tsviz.wording import counted, listed

_NEIGHBOURS = 10  # that assign a series, and say how firmly it belongs
_SERIES_AT_ONCE = 4096
_MOST_MAPPED = 1000
GroupCount = Annotated[
    int | None,
    Option("Groups (k)", "The number of groups; without it, one is proposed", 1, flag="-k", address="groups"),
]
Algorithm = Annotated[str, Option("Algorithm", choices=TITLES)]


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """The adjusted Rand index: 1 for the same groups, and about 0 for unrelated ones."""
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(first, second))


@dataclass(frozen=True, eq=False)
class Clustering(Result):
    data: Dataset
    measure: Measure | None  # None is the default mix
    algorithm: str
    seed: int
    labels: np.ndarray  # each series' group; 0 is the largest
    firmness: np.ndarray  # the share of each series' nearest neighbours that are in its group
    channel_shapes: list[np.ndarray]  # for each group, (channels, points)
    members: np.ndarray  # the series that were clustered; any others were assigned to their groups
    distances: np.ndarray  # between the members
    is_proposed: bool
    known_evidence: list[Evidence] | None

    @property
    def k(self) -> int:
        return len(self.channel_shapes)

    @property
    def shapes(self) -> list[np.ndarray]:
        """Each group's typical shape: 1-D, or (channels, time)."""
        return [shape[0] if len(shape) == 1 else shape for shape in self.channel_shapes]

    @property
    def measure_name(self) -> str:
        return MIX if self.measure is None else label(self.measure)

    @property
    def shape_measure(self) -> Measure:
        return self.measure or SHAPE_MEASURE

    @cached_property
    def evidence(self) -> list[Evidence]:
        return self.known_evidence or weigh_evidence(self.distances, self.algorithm, self.seed, None)

    @cached_property
    def map(self) -> tuple[np.ndarray, np.ndarray]:
        """Some of the series, and their points by t-SNE."""
        some = stratified_sample(self.labels[self.members], len(self.members), _MOST_MAPPED, self.seed)
        if len(some) < 3:
            return self.members[some], np.column_stack((some, 0 * some)).astype(float)
        distances = np.ascontiguousarray(self.distances[np.ix_(some, some)])
        return self.members[some], laid_out(distances, "tsne", fitting_perplexity(30, len(some)), self.seed)[0]

    def group_names(self, names: Sequence[str] = ()) -> list[str]:
        """The given names, and the group's number wherever one is blank."""
        if len(names) > self.k:
            raise InputError(f"There are {len(names)} names for {counted(self.k, 'group')}. Give one for each.")
        return [str(name).strip() or str(group) for group, name in enumerate([*names, *[""] * (self.k - len(names))])]

    def as_classes(self, names: Sequence[str] = ()) -> Dataset:
        """The data with these groups as its classes. Groups of one name become one class."""
        return self.data.with_classes(np.array(self.group_names(names))[self.labels].tolist())

    def rows(self, names: Sequence[str] = ()) -> list[Row]:
        groups = np.array(self.group_names(names))[self.labels] if any(names) else self.labels
        columns = {"series": self.data.numbers, "name": self.data.names, "group": groups, "firmness": self.firmness}
        return rows_of(columns | {"class": self.data.labels})

    def details(self) -> dict[str, Any]:
        return {"k": self.k, "shapes": self.shapes, "evidence": [vars(each) for each in self.known_evidence or ()]}

    def sentence(self) -> str:
        count = len(self.data)
        sizes = [f"{size:,}" for size in np.bincount(self.labels)]
        if self.is_proposed and self.k == 1:
            text = f"Under {self.measure_name} there are no clear groups among the {count:,} series."
            text += " Set k to split them anyway."
        else:
            groups = counted(self.k, "clear group" if self.is_proposed else "group")
            text = f"Under {self.measure_name} the {count:,} series fall into {groups}"
            text += f", of {listed(sizes)}." if 1 < self.k <= 8 else "."
        if len(self.members) < count:
            text += f" A sample of {len(self.members):,} was clustered, and the rest joined their neighbours."
        if self.data.labels is not None and self.k > 1:
            score = agreement(self.data.codes, self.labels)
            text += f" Their agreement with the classes is {score:.2f} (adjusted Rand index)."
        return text


def _neighbours_shares(distances: np.ndarray, labels: np.ndarray, is_member: bool) -> np.ndarray:
    """(series, groups): each group's share of a series' nearest members. A small group's share is of its size."""
    sizes = np.bincount(labels) - is_member
    count = min(_NEIGHBOURS, len(labels) - is_member)
    if not count:
        return np.ones((len(distances), 1))
    near = np.argpartition(distances, count - 1, axis=1)[:, :count]
    found = (labels[near, None] == np.arange(len(sizes))).sum(axis=1)
    return np.where(sizes > 0, found / np.clip(sizes, 1, count), 1.0)


def _assigned(
    data: Dataset, members: np.ndarray, space: Space, labels: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Every series' group and firmness. Those outside the sample take the group that most of their neighbours have."""
    groups = np.empty(len(data), np.intp)
    firmness = np.empty(len(data))
    to_others = space.distances + np.diag(np.full(len(members), np.inf))
    groups[members] = labels
    firmness[members] = _neighbours_shares(to_others, labels, True)[np.arange(len(members)), labels]
    rest = np.setdiff1d(np.arange(len(data)), members)
    parts = [rest[start : start + _SERIES_AT_ONCE] for start in range(0, len(rest), _SERIES_AT_ONCE)]
    for part, report in stages(parts, progress):
        distances = space.distances_from(data.collection.take(part), report)
        distances = kept_apart(distances, data.overlaps[part], data.overlaps[members])
        shares = _neighbours_shares(distances, labels, False)
        is_nearest = labels[distances.argmin(axis=1), None] == np.arange(shares.shape[1])
        groups[part] = (shares + is_nearest / _NEIGHBOURS / 2).argmax(axis=1)
        firmness[part] = shares[np.arange(len(part)), groups[part]]
    return groups, firmness


@study("cluster")
def cluster(
    data: Dataset,
    measure: OptionalMeasure = None,
    k: GroupCount = None,
    algorithm: Algorithm = "spectral",
    sample: Annotated[int, Option("Series clustered", low=2, high=LARGEST_SAMPLE)] = 2000,
    seed: Seed = 0,
    *,
    progress: Progress = None,
) -> Clustering:
    """Split the series into groups, each with its typical shape. Classes play no part in it.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable, optional
        By default a mix of several, which suits most data.
    k : int, optional
        The number of groups. Without it, one is proposed.
    algorithm : {"spectral", "hierarchy", "medoids"}
        Spectral clustering, Ward's hierarchy or k-medoids.
    sample : int
        The most series that are clustered. The rest join the group of their neighbours.
    seed : int
        The same seed gives the same result.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Clustering
        With `.k`, `.labels`, `.firmness`, `.shapes` and `.as_classes()`. Drawn by `figures.group_shapes`,
        `figures.group_map`, `figures.evidence`, `figures.dendrogram` and `figures.groups_in_time`.

    Examples
    --------
    >>> result = tsviz.cluster("GunPoint", k=2)
    >>> result.k, result.labels.shape
    (2, (200,))
    """
    measure = None if measure is None else as_measure(measure)
    if k and sample < k <= len(data):
        raise InputError(f"k is {k:,}, but a sample of only {sample:,} series is clustered. Lower k or raise sample.")
    members = stratified_sample(None, len(data), sample, seed)
    # The share of the progress that the sample's own distances take.
    first = 0.6 * len(members) / (2 * len(data) - len(members))
    space = Space(data.collection.take(members), measure, span(progress, 0, first))
    space.distances = kept_apart(space.distances, data.overlaps[members], data.overlaps[members])
    evidence = None if k else weigh_evidence(space.distances, algorithm, seed, span(progress, first, first + 0.2))
    found = split(space.distances, k or proposed_k(evidence or []), algorithm, seed)
    labels, firmness = _assigned(data, members, space, found, span(progress, first + 0.2, 0.8))
    shapes = shapes_of(data, labels, measure or SHAPE_MEASURE, span(progress, 0.8, 1))
    return Clustering(
        data, measure, algorithm, seed, labels, firmness, shapes, members, space.distances, not k, evidence
    )
