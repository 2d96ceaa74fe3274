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


def best_of(works: Mapping[str, Work]) -> dict[str, float]:
    """Each one's best time. They take three turns of at least 0.15 s, so that a busy spell hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(3):
        for name, work in works.items():
            time.sleep(0.05)  # a library's idle threads spin for a while, which would slow the next one
            end = time.perf_counter() + 0.15
            while time.perf_counter() < end:
                times[name].append(once(work))
    return {name: min(each) for name, each in times.items()}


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
    times = best_of({"tsviz": ours, **peers})
    return ratio_row(work, times.pop("tsviz"), times, target)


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
