"""Vote on the paper's datasets that are on disk, against the release in TSVIZ_BASELINE and aeon's classifiers."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import tsviz
from benchmarks.timing import Row, once, ratio_row

_HERE = Path(__file__).parent
_SMALL = "ItalyPowerDemand", "SonyAIBORobotSurface1"


def _vote(checkout: Path | str, folders: list[str]) -> np.ndarray:
    command = [sys.executable, str(_HERE / "vote_times.py"), "vote", *folders]
    return np.array(json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)})))


def _aeon(classifier: Any, data: tsviz.Dataset) -> tuple[float, float]:
    scores = []

    def classify() -> None:
        classifier.fit(data.series[data.train], data.codes[data.train])
        scores.append(classifier.score(data.series[data.test], data.codes[data.test]))

    seconds = once(classify)
    return scores[0], seconds


def _row(work: str, ours: np.ndarray, peer: str, theirs: Any, target: float) -> Row:
    """Both are (datasets, 2): accuracy and seconds."""
    accuracies = f"{ours[:, 0].mean():.3f} against {np.mean(theirs, axis=0)[0]:.3f}"
    return ratio_row(work, ours[:, 1].sum(), {peer: np.sum(theirs, axis=0)[1]}, target) | {"Accuracy": accuracies}


def rows() -> Iterator[Row]:
    from aeon.classification.convolution_based import MiniRocketClassifier
    from aeon.classification.hybrid import HIVECOTEV2

    from tsviz.data.archive import on_disk

    names = [name for name in tsviz.published("table1").accuracies["MPDTW"] if name in on_disk()]
    folders = [str(on_disk()[name]) for name in names]
    work = f"Vote, {len(names)} datasets"
    ours = _vote(_HERE.parent, folders)
    options = {"n_jobs": int(os.environ["TSVIZ_THREADS"]), "random_state": 0}
    if baseline := os.environ.get("TSVIZ_BASELINE"):
        yield _row(work, ours, "baseline", _vote(baseline, folders), 3)
    tiny = tsviz.load("ItalyPowerDemand").sampled(100)
    _aeon(MiniRocketClassifier(**options), tiny)  # compiles
    yield _row(work, ours, "MiniROCKET", [_aeon(MiniRocketClassifier(**options), tsviz.load(f)) for f in folders], 1)
    _aeon(HIVECOTEV2(time_limit_in_minutes=0.05, **options), tiny)
    for name in filter(names.__contains__, _SMALL):
        theirs = [_aeon(HIVECOTEV2(**options), tsviz.load(name))]
        yield _row(f"Vote, {name}", ours[[names.index(name)]], "HIVE-COTE 2", theirs, 1)
