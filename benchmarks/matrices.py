"""Whole distance matrices."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import tsviz
from benchmarks import peers
from benchmarks.timing import Row, best_of, race, ratio_row, walks

# About half a billion cells each.
SIZES = {24: 960, 150: 150, 427: 60, 2000: 15}


def _two_sets(count: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    return walks(count, length), walks(count, length, seed=1)


def _against_plain_dtw() -> Iterator[Row]:
    cases = [(count, count, length) for length, count in SIZES.items()] + [(1, 2000, 300), (20, 20, 300)]
    for queries, count, length in cases:
        X = walks(queries, length)
        Y = walks(count, length, seed=1)
        size = f"{queries} × {count:,}, length {length:,}"
        matrices = peers.dtw_matrices(X, Y)
        np.testing.assert_allclose(tsviz.pairwise(X, Y, "dtw"), np.asarray(matrices["aeon"]()), rtol=1e-9)
        times = best_of(matrices | {name: partial(tsviz.pairwise, X, Y, name) for name in ("dtw", "mpdtw")})
        dtw, mpdtw = times.pop("dtw"), times.pop("mpdtw")
        yield ratio_row(f"DTW, {size}", dtw, times, 25)
        yield ratio_row(f"MPDTW against plain DTW, {size}", mpdtw, times, 7 if length == 24 else 10)


def _bands_and_lengths() -> Iterator[Row]:
    for length, count in SIZES.items():
        X, Y = _two_sets(count, length)
        ours = partial(tsviz.pairwise, X, Y, tsviz.DTW(0.1))
        yield race(f"DTW, 10% window, length {length:,}", ours, peers.dtw_matrices(X, Y, 0.1), 12)
    for length, count in SIZES.items():
        lengths = np.random.default_rng(0).integers(length // 2, length + 1, (2, count))
        A, B = ([walks(1, int(n), seed)[0] for seed, n in enumerate(side)] for side in lengths)
        ours = partial(tsviz.pairwise, A, B, tsviz.DTW())
        yield race(f"DTW, lengths {length // 2:,} to {length:,}", ours, peers.dtw_matrices(A, B), 12)


def _other_measures() -> Iterator[Row]:
    for count, length in (40, 150), (16, 427), (80, 250):
        X, Y = _two_sets(count, length)
        ours = partial(tsviz.pairwise, X, Y, tsviz.ShapeDTW())
        theirs = peers.aeon_matrix(X, Y, "shape_dtw", reach=15)
        yield race(f"shapeDTW, {count} × {count}, length {length}", ours, {"aeon": theirs}, 30)
    X, Y = _two_sets(80, 250)
    for name in peers.OTHER_ELASTIC:
        ours = partial(tsviz.pairwise, X, Y, name)
        yield race(f"{name}, 80 × 80, length 250", ours, peers.elastic_matrices(X, Y, name), 15)
    for count, length in (100, 100), (2000, 300):
        X, Y = _two_sets(count, length)
        ours = partial(tsviz.pairwise, X, Y, tsviz.Euclidean())
        yield race(f"Euclidean, {count:,} × {count:,}, length {length}", ours, {"cdist": partial(cdist, X, Y)}, 1)


def rows() -> Iterator[Row]:
    yield from _against_plain_dtw()
    yield from _bands_and_lengths()
    yield from _other_measures()
    X, Y = _two_sets(300, 300)
    for measure in tsviz.DTW(), tsviz.MPDTW():
        two, one = (partial(tsviz.pairwise, X, Y, measure, threads=threads) for threads in (2, 1))
        yield race(f"{measure.name} on two threads, 300 × 300, length 300", two, {"one thread": one}, 1.8)
