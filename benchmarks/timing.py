"""Clocks, seeded inputs and table rows."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

Row = dict[str, str]
Work = Callable[[], object]


def once(work: Work) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best(work: Work) -> float:
    """The best of the runs that fit in half a second, and of at least two. The first may compile."""
    times = [once(work), once(work)]
    while sum(times[1:]) < 0.5:
        times.append(once(work))
    time.sleep(0.05)  # a library's idle threads spin for a while, which would slow the next one
    return min(times)


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def ratio_row(work: str, ours: float, peers: Mapping[str, float], target: float) -> Row:
    """`target` is how many times faster than the fastest peer; below 1, it allows being slower."""
    peer = min(peers, key=peers.__getitem__)
    ratio = peers[peer] / ours
    return {
        "Work": work,
        "tsviz": duration(ours),
        "Against": f"{peer}, {duration(peers[peer])}",
        "Speed": f"{ratio:.{1 if ratio >= 10 else 2}f}×",
        "Target": f"{target:.2g}×" + (", missed" if ratio < target else ""),
    }


def race(work: str, ours: Work, peers: Mapping[str, Work], target: float) -> Row:
    return ratio_row(work, best(ours), {name: best(peer) for name, peer in peers.items()}, target)


def walks(count: int, length: int, seed: int = 0) -> np.ndarray:
    """Z-normalised random walks."""
    series = np.random.default_rng([seed, count, length]).normal(size=(count, length)).cumsum(axis=1)
    return (series - series.mean(axis=1, keepdims=True)) / series.std(axis=1, keepdims=True)


def named_walks(count: int, length: int) -> str:
    """Put walks around five class shapes into the catalogue, and return their name."""
    name = f"Walks{count}x{length}"
    folder = Path(os.environ["TSVIZ_DATA"], name)
    folder.mkdir(exist_ok=True)
    classes = np.arange(count) % 5
    table = np.column_stack((classes, 0.6 * walks(5, length)[classes] + 0.8 * walks(count, length)))
    for split, part in zip(("TRAIN", "TEST"), np.array_split(table, 2), strict=True):
        np.savetxt(folder / f"{name}_{split}.tsv", part, "%.6g", "\t")
    return name
