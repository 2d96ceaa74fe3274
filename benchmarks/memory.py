"""What a call holds beyond its input and its output."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import tsviz
from benchmarks.timing import Row, Work, walks


def peak_bytes(work: Work) -> int:
    """Of Python, NumPy and numba together."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows() -> Iterator[Row]:
    for measure in tsviz.DTW(), tsviz.MPDTW(), tsviz.ShapeDTW():
        for name, function, entry_bytes in ("matrix", tsviz.pairwise, 8), ("nearest neighbours", tsviz.nearest, 0):
            function(walks(100, 32), None, measure)
            row = {"Working set at length 32": f"{measure.name}, {name}"}
            for count in 1000, 10_000:
                peak = peak_bytes(partial(function, walks(count, 32), None, measure))
                row[f"{count:,} series"] = f"{(peak - entry_bytes * count**2) / 1e6:.1f} MB"
            yield row
