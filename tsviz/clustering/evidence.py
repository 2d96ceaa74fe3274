"""How many groups there are, if any. An algorithm splits whatever it is given, so this looks for gaps."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tsviz.clustering.algorithms import distinct_count, split
from tsviz.data.splits import stratified_sample
from tsviz.progress import Progress, stages

CLEAR = 0.5
_ABOUT_AS_CLEAR = 0.1
MOST_PROPOSED = 10
_MOST_SERIES = 600
_SERIES_A_GROUP = 4
_DOUBT = 3  # series added to every count, so that a gap among a handful proves little


@dataclass(frozen=True)
class Evidence:
    k: int
    gap: float  # between the two closest groups: 0 if series are as dense there as within, near 1 if none lie there
    silhouette: float


def _gap(margins: np.ndarray, is_first: np.ndarray) -> float:
    """`margins` place the series of two groups on a line, by how much nearer they are to one than to the other."""
    ends = np.median(margins[is_first]), np.median(margins[~is_first])
    near = np.abs(margins - np.linspace(*ends, 13)[:, None]) <= abs(ends[1] - ends[0]) / 6
    counts = near.sum(axis=1)
    valley = int(counts[1:-1].argmin()) + 1
    lower_peak = min(counts[:valley].max(), counts[valley + 1 :].max())
    return max(0.0, float((lower_peak - counts[valley]) / (lower_peak + counts[valley] + _DOUBT)))


def least_gap(distances: np.ndarray, labels: np.ndarray) -> float:
    is_member = labels[:, None] == np.arange(labels.max() + 1)
    if (sizes := is_member.sum(axis=0)).min() < 2 or len(sizes) < 2:
        return 0.0
    to_groups = distances**2 @ is_member / (sizes - is_member)
    gaps = []
    for first, second in combinations(range(len(sizes)), 2):
        both = is_member[:, first] | is_member[:, second]
        gaps.append(_gap(to_groups[both, first] - to_groups[both, second], is_member[both, first]))
    return min(gaps)


def weigh_evidence(distances: np.ndarray, algorithm: str, seed: int, progress: Progress) -> list[Evidence]:
    from sklearn.metrics import silhouette_score

    members = stratified_sample(None, len(distances), _MOST_SERIES, seed)
    distances = distances[np.ix_(members, members)]
    found = []
    most = min(MOST_PROPOSED, len(members) // _SERIES_A_GROUP, distinct_count(distances))
    for k, _ in stages(range(2, most + 1), progress):
        labels = split(distances, k, algorithm, seed)
        silhouette = float(silhouette_score(distances, labels, metric="precomputed"))
        found.append(Evidence(k, least_gap(distances, labels), silhouette))
    return found


def proposed_k(evidence: list[Evidence]) -> int:
    """The most groups whose gaps are clear, and about as clear as any others'. 1 if there are no clear groups."""
    least = max([CLEAR, *(each.gap - _ABOUT_AS_CLEAR for each in evidence)])
    return max((each.k for each in evidence if each.gap >= least), default=1)
