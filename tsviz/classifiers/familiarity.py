"""Whether a series is like anything in training. A classifier cannot tell: it gives a class even to noise."""

from dataclasses import dataclass

import numpy as np

from tsviz.compute import nearest, pairwise
from tsviz.compute.views import Units, typical_length
from tsviz.data.splits import stratified_sample
from tsviz.kinship import fewest_outsiders, spans_of
from tsviz.measures import DTW, Measure, Spectrum
from tsviz.progress import Progress, stages
from tsviz.series import Collection, averaged

_MOST_KNOWN = 5000
_MOST_PAIRED = 64
_MOST_POINTS = 128
# A series is unfamiliar if its gap to the training series is this margin beyond this quantile of their own gaps.
_MARGIN = 1.5
_QUANTILE = 0.98
_MEASURES = DTW(0.1), Spectrum(16)  # one for the outline, and one for the texture that shrinking would hide


def _as_compared(series: Collection, units: Units, length: int) -> list[Collection]:
    plain = units.removed_from(series)
    return [plain.mapped(lambda block: averaged(block, length)), plain]


def _limit(known: Collection, measure: Measure, groups: np.ndarray) -> float:
    if len(known) < 2:
        return np.inf
    gaps = nearest(known, None, measure, groups=groups if fewest_outsiders(groups) else None).distances
    # Replicates lie far closer to each other than a new series will, so the common distances set a floor.
    few = known.take(stratified_sample(None, len(known), _MOST_PAIRED, 0))
    floor = np.median(pairwise(few, None, measure)[np.triu_indices(len(few), 1)])
    return float(max(floor, np.quantile(gaps, _QUANTILE) * _MARGIN ** (2 if measure.squared else 1)))


@dataclass(frozen=True, eq=False)
class Familiarity:
    units: Units
    length: int  # at which outlines are compared
    known: list[Collection]  # as each measure gets them
    limits: np.ndarray  # of the distance to the nearest known series, for each measure

    @staticmethod
    def of(series: Collection, codes: np.ndarray, groups: np.ndarray | None, limits: np.ndarray | None) -> Familiarity:
        """`limits` are found unless they are given."""
        members = stratified_sample(codes, len(series), _MOST_KNOWN, 0)
        sample = series.take(members)
        kept = spans_of(None if groups is None else groups[members], len(members))
        units = Units.of(sample)
        length = min(_MOST_POINTS, typical_length(sample))
        known = _as_compared(sample, units, length)
        if limits is None:
            limits = np.array([_limit(each, measure, kept) for each, measure in zip(known, _MEASURES, strict=True)])
        return Familiarity(units, length, known, limits)

    def lacks(self, series: Collection, progress: Progress) -> np.ndarray:
        given = _as_compared(series, self.units, self.length)
        strange = np.zeros(len(series), bool)
        for (place, measure), report in stages(list(enumerate(_MEASURES)), progress):
            strange |= (
                nearest(given[place], self.known[place], measure, progress=report).distances[:, 0] > self.limits[place]
            )
        return strange
