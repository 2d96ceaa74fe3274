"""aeon's classifiers as baselines.

They run in a worker process (this module), where their threads cannot abort the app and where
cancelling is possible at any moment.
"""

import contextlib
import importlib
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.compute import cache
from tsviz.data import Dataset
from tsviz.errors import InputError, unknown
from tsviz.progress import Progress
from tsviz.studies.classify import Classification, Classifier

# Name, class within aeon.classification, and rough seconds for each million values.
BASELINES = {
    "minirocket": ("MiniRocket", "convolution_based.MiniRocketClassifier", 20),
    "weasel": ("WEASEL", "dictionary_based.WEASEL", 100),
    "boss": ("BOSS", "dictionary_based.BOSSEnsemble", 400),
    "resnet": ("ResNet", "deep_learning.ResNetClassifier", 30_000),
}
_idle_workers: list[subprocess.Popen[bytes]] = []


def installed_baselines() -> list[str]:
    return [kind for kind in BASELINES if kind != "resnet" or importlib.util.find_spec("tensorflow")]


@dataclass(frozen=True)
class Baseline(Classifier):
    """One of `BASELINES`, seeded, with aeon's defaults. All series are stretched to the longest in training."""

    kind: str

    def __post_init__(self) -> None:
        if self.kind not in BASELINES:
            raise unknown("baseline", self.kind, BASELINES)

    @property
    def name(self) -> str:
        return BASELINES[self.kind][0]

    @property
    def spec(self) -> str:
        return self.kind

    def core_seconds(self, data: Dataset) -> float:
        return 2 + BASELINES[self.kind][2] * data.collection.values.size / 1e6

    def classify(self, data: Dataset, progress: Progress) -> Classification:
        if self.kind not in installed_baselines():
            raise InputError(
                "ResNet needs TensorFlow. Install the deep extra from the project's folder: pip install '.[deep]'."
            )
        block = data.resampled(int(data.collection.lengths[data.train].max())).collection.block()
        request = (self.kind, block[data.train], data.codes[data.train], block[data.test])
        key = ("baseline", self.kind, data.collection.digest(), data.fingerprint)
        predicted, seconds = cache.remember(key, lambda: _ask_worker(request, self.core_seconds(data), progress))
        return Classification(data, self.name, predicted, float(seconds))


def _ask_worker(request: tuple[Any, ...], expected_seconds: float, progress: Progress) -> list[np.ndarray]:
    try:
        worker = _idle_workers.pop()
    except IndexError:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def exchange() -> Any:
        assert worker.stdin and worker.stdout
        pickle.dump(request, worker.stdin)
        worker.stdin.flush()
        return pickle.load(worker.stdout)

    name, began = BASELINES[request[0]][0], time.monotonic()
    with ThreadPoolExecutor(1) as waiter:
        reply = waiter.submit(exchange)
        try:
            while not wait([reply], 0.2).done:
                if progress:
                    progress(1 - expected_seconds / (expected_seconds + time.monotonic() - began))
            answer = reply.result()
        except BaseException as error:
            worker.kill()
            worker.wait()
            if reply.done() and error is reply.exception():
                raise InputError(
                    f"{name}'s process ended early, perhaps out of memory. Try a sample of the data."
                ) from error
            raise
    _idle_workers.append(worker)
    if isinstance(answer, str):
        raise InputError(f"{name} cannot classify this data ({answer}). Leave it out.")
    return answer


def _fit_and_predict(kind: str, train: np.ndarray, codes: np.ndarray, test: np.ndarray) -> list[np.ndarray]:
    module, _, class_name = BASELINES[kind][1].partition(".")
    estimator = getattr(importlib.import_module(f"aeon.classification.{module}"), class_name)(random_state=0)
    began = time.perf_counter()
    predicted = estimator.fit(train, codes).predict(test)
    return [np.asarray(predicted, np.intp), np.array(time.perf_counter() - began)]


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the libraries print must not mix with the replies
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        answer: Any
        try:
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):  # ResNet writes checkpoints
                answer = _fit_and_predict(*request)
        except Exception as error:
            answer = " ".join(str(error).split())[:200] or type(error).__name__
        pickle.dump(answer, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
