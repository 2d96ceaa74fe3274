"""One pair of series."""

from collections.abc import Iterator
from functools import partial

import tsviz
from benchmarks import peers
from benchmarks.timing import Row, race, walks


def rows() -> Iterator[Row]:
    for length in 500, 2000, 10_000:
        x, y = walks(2, length)
        for name, function, theirs in (
            ("distance", tsviz.distance, peers.dtw_distances),
            ("alignment", tsviz.align, peers.dtw_paths),
        ):
            yield race(f"One DTW {name}, length {length:,}", partial(function, x, y, tsviz.DTW()), theirs(x, y), 2)
    x, y = walks(2, 24)
    ours = partial(tsviz.distance, x, y, tsviz.DTW())
    yield race("One DTW distance, length 24", ours, {"aeon": peers.dtw_distances(x, y)["aeon"]}, 1 / 3)
