"""Tables of how well methods classify. Accuracies are shares, from 0 to 1."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.benchmarking.ranking import Benchmark
from tsviz.data.distortions import DISTORTIONS
from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import columns_of
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.noise import Curves
from tsviz.studies.tune import Tuning

_MOST_CLASSES_WITH_EMPTY_CELLS = 500  # their number grows as the square, and soon swamps the counts


def standings(result: Leaderboard, **_: Any) -> Iterator[Block]:
    """Without the times, which the figure does not show and which no second run would repeat."""
    columns = {name: values for name, values in columns_of(result.rows()).items() if name != "seconds"}
    right = [result.results[name].correct.sum() for name in columns["method"]]
    yield columns | {"right": right, "test series": len(result.data.test)}


def confusion(result: Leaderboard, method: str | None, **_: Any) -> Iterator[Block]:
    name = method or result.ranking[0]
    data = result.data
    classes = np.array(data.classes)
    cell_of_each = data.codes[data.test] * len(classes) + result.result(name).predicted
    if len(classes) <= _MOST_CLASSES_WITH_EMPTY_CELLS:
        cells = np.arange(len(classes) ** 2)
        counts = np.bincount(cell_of_each, minlength=len(classes) ** 2)
    else:
        cells, counts = np.unique(cell_of_each, return_counts=True)
    truth, predicted = np.divmod(cells, len(classes))
    yield {"method": name, "true class": classes[truth], "predicted class": classes[predicted], "count": counts}


def under_distortion(result: Curves, **_: Any) -> Iterator[Block]:
    columns = columns_of(result.rows())
    meanings = [DISTORTIONS[kind].axis if kind in DISTORTIONS else "" for kind in columns["distortion"]]
    yield {"method": columns["method"], "distortion": columns["distortion"], "level of": meanings} | columns


def tuning(result: Tuning, **_: Any) -> Iterator[Block]:
    scores = {"leave-one-out accuracy": result.scores}
    if result.test_scores is not None:
        scores["test accuracy"] = result.test_scores
    means = {f"mean {name}": values.mean(axis=0) for name, values in scores.items()}
    yield {
        "dataset": np.array(result.datasets)[:, None],
        **{name: [getattr(setting, name) for setting in result.settings] for name in result.parameters},
        **scores,
        **(means if len(result.datasets) > 1 else {}),
        "best on training": [setting is result.best for setting in result.settings],
    }


def critical_difference(result: Benchmark, test: str | None, **_: Any) -> Iterator[Block]:
    """Each method against each other one, since the bars are statements about pairs."""
    ranks = result.ranks()
    test = test or result.post_hoc
    ours, theirs = np.array(list(itertools.permutations(ranks.order, 2))).T
    columns = columns_of([ranks.versus(a, b) for a, b in zip(ours, theirs, strict=True)])
    if test == "nemenyi":
        del columns["p (two-sided)"], columns["p (Holm)"]  # they are Wilcoxon's
        columns["critical difference"] = ranks.critical_difference
    yield {
        "method": columns["method"],
        "mean rank": ranks.means[ours],
        "against": columns["against"],
        "against mean rank": ranks.means[theirs],
        **columns,
        "test": test,
        "Friedman p": ranks.friedman,
        "differs": ranks.differs(test)[ours, theirs],
    }


def scatter(result: Benchmark, method: str | None, **_: Any) -> Iterator[Block]:
    ranks = result.ranks()
    ours = ranks.order[0] if method is None else ranks.methods.index(method)
    for other in ranks.order:
        if other != ours:
            yield {
                "dataset": ranks.datasets,
                "method": ranks.methods[ours],
                "accuracy": ranks.scores[:, ours],
                "against": ranks.methods[other],
                "against accuracy": ranks.scores[:, other],
                **ranks.versus(ours, other),
            }


def timing(result: Benchmark, **_: Any) -> Iterator[Block]:
    accuracies = result.measured()
    times = result.measured("seconds")
    shared = sorted(set.intersection(*map(set, accuracies.values())))
    for method in accuracies:
        accuracy, seconds = ([found[method][dataset] for dataset in shared] for found in (accuracies, times))
        yield {
            "method": method,
            "dataset": shared,
            "accuracy": accuracy,
            "seconds": seconds,
            "mean accuracy": np.mean(accuracy),
            "total seconds": sum(seconds),
        }
