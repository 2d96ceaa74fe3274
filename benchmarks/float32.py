"""Whole matrices in float32, against peers that compute in float64."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import tsviz
from benchmarks import peers
from benchmarks.matrices import SIZES
from benchmarks.timing import Row, Work, best_of, race, ratio_row, walks


def _checked(X: np.ndarray, Y: np.ndarray, measure: str) -> Work:
    work = partial(tsviz.pairwise, X, Y, measure, dtype="float32")
    np.testing.assert_allclose(work(), tsviz.pairwise(X, Y, measure), rtol=1e-4)
    return work


def rows() -> Iterator[Row]:
    for length, count in SIZES.items():
        X = walks(count, length)
        Y = walks(count, length, seed=1)
        size = f"{count} × {count}, length {length:,}"
        times = best_of(peers.dtw_matrices(X, Y) | {name: _checked(X, Y, name) for name in ("dtw", "mpdtw")})
        dtw, mpdtw = times.pop("dtw"), times.pop("mpdtw")
        yield ratio_row(f"DTW, {size}", dtw, times, 30)
        yield ratio_row(f"MPDTW against plain DTW, {size}", mpdtw, times, 10)
        for name in "MSM", "ERP", "TWE":
            yield race(f"{name}, {size}", _checked(X, Y, name), peers.elastic_matrices(X, Y, name), 18)
