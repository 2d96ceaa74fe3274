"""A bag of pattern words: which local shapes occur, wherever they do."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from tsviz.measures.parameters import param
from tsviz.measures.summaries import Summary, negligible, part_name, parts_param, segment_means

_LETTERS = "bacd"  # by code: level or below, far below, above, far above
_WORDS = ["".join(letters) for letters in product(_LETTERS, repeat=4)]
_FAR = 0.75  # of the mean size of a rise, which is about the median


@dataclass(frozen=True, repr=False)
class Words(Summary):
    """How often each local shape occurs, at whatever time and height.

    A point's word has a letter for each of four segments around it, which says whether that lies above or below the
    point's own segment, and whether by more than is usual in the series.

    Parameters
    ----------
    segment : int
        Points that one letter stands for, in the finest words; from 1 to 256.
    scales : int
        Sizes of words, each twice the one before; from 1 to 8.
    parts : int
        Equal stretches of time that are summed up apart; from 1 to 16.

    Examples
    --------
    >>> measure = tsviz.Words(scales=1)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    0.816
    """

    segment: int = param(
        1,
        within=(1, 256),
        slider=(1, 32),
        grid=(1, 4, 8),
        help="Points that one letter stands for, in the finest words",
    )
    scales: int = param(3, within=(1, 8), slider=(1, 6), help="Sizes of words, each twice the one before")
    parts: int = parts_param()

    def _bins(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """At each scale, the bin in which each point's word is counted."""
        length = rows.shape[1]
        tiny = negligible(rows)
        for scale in range(self.scales):
            means = segment_means(rows, self.segment * 2**scale, 2)
            own = means.pop(2)
            words = np.zeros(rows.shape, np.uint8)
            for other in means:
                rise = other - own
                size = np.abs(rise)
                is_far = size > _FAR * size.mean(axis=1, keepdims=True) + tiny
                words = words * 4 + (rise > tiny).view(np.uint8) * 2 + is_far
            yield words + len(_WORDS) * (np.arange(length) * self.parts // length)

    def summarise(self, rows: np.ndarray) -> np.ndarray:
        """The roots of the words' shares, so that common words do not drown rare ones."""
        size = self.parts * len(_WORDS)
        starts = size * np.arange(len(rows))[:, None]
        counts = [np.bincount((bins + starts).ravel(), minlength=size * len(rows)) for bins in self._bins(rows)]
        return np.sqrt(np.hstack([each.reshape(len(rows), size) for each in counts]) / rows.shape[1])

    def feature_names(self) -> list[str]:
        return [
            f"{word} of {self.segment * 2**scale}{part_name(part, self.parts)}"
            for scale in range(self.scales)
            for part in range(self.parts)
            for word in _WORDS
        ]

    def blame(self, x: np.ndarray, costs: np.ndarray) -> np.ndarray:
        scales = zip(self._bins(x[None]), costs.reshape(self.scales, -1), strict=True)
        return np.sum([by_bin[bins] / np.bincount(bins)[bins] for (bins,), by_bin in scales], axis=0)
