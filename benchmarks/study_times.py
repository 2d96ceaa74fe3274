"""Time the four studies on one dataset's folder, with whichever tsviz Python finds, and print that as JSON."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import tsviz

_GRIDS: dict[Any, Any] = {
    tsviz.DTW(): {"window": (0, 0.02, 0.05, 0.1, 0.2, 1)},
    tsviz.ShapeDTW(): {"length": (10, 30)},
    tsviz.MPDTW(): {"alpha": (0.002, 0.02, 0.22), "length": (10, 22)},
}
_MEASURES = list(_GRIDS)
# Each gives what may not differ between releases.
_STUDIES: dict[str, Callable[[Any], Any]] = {
    "classify": lambda data: [tsviz.classify(data, each).predictions.tolist() for each in _MEASURES],
    "noise": lambda data: tsviz.noise(data, _MEASURES, levels=(30, 10), repeats=1).accuracies.tolist(),
    "tune": lambda data: [tsviz.tune(data, each, grid).scores.tolist() for each, grid in _GRIDS.items()],
    "embed": lambda data: [each.accuracy for each in tsviz.embed(data, _MEASURES).maps.values()],
}


def main(folder: str) -> None:
    data = tsviz.load(folder)
    small = tsviz.load("GunPoint")
    results = {}
    for name, study in _STUDIES.items():
        study(small)  # compiles
        times: list[float] = []
        while sum(times) < 2:
            began = time.perf_counter()
            answer = study(data)
            times.append(time.perf_counter() - began)
        results[name] = min(times), answer
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1])
