"""Searching a long recording, against subsequence DTW. The peers find only the best match, and tsviz five."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import tsviz
from benchmarks.timing import Row, best_of, race, ratio_row, walks

# The peers keep the whole table in memory, which limits both.
_POINTS = 200_000
_CELLS = 20_000_000
_MATCHES = 5


def _dtaidistance(query: np.ndarray, recording: np.ndarray) -> list[int]:
    from dtaidistance.subsequence.dtw import subsequence_alignment

    return subsequence_alignment(query, recording, use_c=True).best_match().segment


def rows() -> Iterator[Row]:
    from tslearn.metrics import dtw_subsequence_path

    for length in 50, 200, 1000:
        query = walks(1, length)[0]
        cycles = walks(_POINTS // length, length, 1).ravel()
        # One long walk is nearly flat at the query's scale, so its matches are many times the query's length.
        for kind, recording in ("cycles", cycles), ("one walk", walks(1, _CELLS // length)[0]):
            sides = query, recording
            peers = {"dtaidistance": partial(_dtaidistance, *sides), "tslearn": partial(dtw_subsequence_path, *sides)}
            work = f"search, {length:,} in {len(recording):,} points of {kind}"
            yield race(work, partial(tsviz.search, *sides, k=_MATCHES), peers, 20)
    times = best_of({str(size): partial(tsviz.search, walks(1, 200)[0], walks(1, size)[0]) for size in (10**5, 10**6)})
    yield ratio_row("search, 200 in 1,000,000 points", times["1000000"], {"10 × 100,000": 10 * times["100000"]}, 0.8)
