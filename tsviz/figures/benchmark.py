"""Figures of a benchmark."""

import numpy as np

from tsviz.benchmarking.ranking import TESTS, Benchmark
from tsviz.errors import InputError, unknown
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import INK, X_COLOUR, Style, method_styles, shortened
from tsviz.significance import LEVEL, cliques
from tsviz.wording import counted

_MOST_SCATTERS = 12


@drawing
def critical_difference(result: Benchmark, test: str | None = None) -> Sheet:
    """Mean ranks. A bar joins methods that the test cannot tell apart.

    Parameters
    ----------
    result : Benchmark
        From `studies.benchmark`.
    test : {"wilcoxon", "nemenyi"}, optional
        By default the result's own.

    Examples
    --------
    >>> result = tsviz.studies.benchmark(["GunPoint", "ArrowHead"], ["euclidean", "dtw"])
    >>> figure = tsviz.figures.critical_difference(result)
    """
    ranks = result.ranks()
    test = test or result.post_hoc
    order = ranks.order
    count = len(ranks.methods)
    styles = method_styles(ranks.methods)
    groups = cliques(order, ranks.differs(test))
    friedman = "" if ranks.friedman is None else f", Friedman p = {ranks.friedman:.3g}"
    reach = f" (critical difference {ranks.critical_difference:.2f})" if test == "nemenyi" else ""
    sheet = Sheet("Critical difference", (max(110, 24 * count + 12 * len(groups) + 20),))
    panel = sheet.panel(
        f"{len(ranks.datasets)} datasets{friedman}\nBars: no difference at {LEVEL} by\n{TESTS[test]}{reach}",
        "Mean rank (1 is best)",
    )
    means = ranks.means[order]
    foot = count + 0.5 * len(groups) - 0.1
    for place, method in enumerate(order):
        name = ranks.methods[method]
        panel.line(
            [0.9, means[place], means[place]], [place, place, foot], name, Style(styles[name].colour), 1.2, hover=False
        )
        panel.markers([means[place]], [place], name, styles[name], 8)
    panel.text(means, range(count), [f"\u2002{mean:.3f}" for mean in means], position="middle right")
    for level, (first, last) in enumerate(groups):
        height = count - 0.3 + 0.5 * level
        panel.segments(
            means[first] - 0.008 * count,
            height,
            means[last] + 0.008 * count,
            height,
            "no significant difference",
            Style(X_COLOUR),
            5,
        )
    panel.ticks("y", range(count), [shortened(ranks.methods[method], 40) for method in order], 80)
    panel.ticks("x", range(1, count + 1), [str(rank) for rank in range(1, count + 1)], 15)
    panel.limits((0.9, count + 0.1 + 0.12 * count * (means[-1] > 0.88 * count)), (foot, -0.6))
    panel.y |= {"showline": False, "ticks": ""}
    return sheet


@drawing
def scatter(result: Benchmark, method: str | None = None) -> Sheet:
    """One method against each of the next best. A point is a dataset.

    Parameters
    ----------
    result : Benchmark
        From `studies.benchmark`.
    method : str, optional
        By its name in the result; by default the best.

    Examples
    --------
    >>> result = tsviz.studies.benchmark(["GunPoint", "ArrowHead"], ["euclidean", "dtw"])
    >>> figure = tsviz.figures.scatter(result)
    """
    ranks = result.ranks()
    if method is not None and method not in ranks.methods:
        raise unknown("method", method, ranks.methods)
    ours = ranks.order[0] if method is None else ranks.methods.index(method)
    sheet = Sheet("Pairwise accuracy", (250,), 3)
    styles = method_styles(ranks.methods)
    low = 100 * ranks.scores.min() - 4
    for other in [each for each in ranks.order if each != ours][:_MOST_SCATTERS]:
        row = ranks.versus(ours, other)
        name = ranks.methods[other]
        title = (
            f"Win/tie/loss {row['wins']}/{row['ties']}/{row['losses']}\nTwo-sided p = "
            f"{row['p (two-sided)']:.3g}\nWith Holm's correction {row['p (Holm)']:.3g}"
        )
        panel = sheet.panel(title, f"{shortened(ranks.methods[ours])} (%)", f"{shortened(name)} (%)")
        panel.segments(low, low, 102, 102, "equal", Style(INK, dash="dot"))
        panel.markers(
            100 * ranks.scores[:, ours], 100 * ranks.scores[:, other], name, styles[name], 6, hover=ranks.datasets
        )
        panel.limits((low, 102), (low, 102))
        panel.square()
    return sheet


@drawing
def timing(result: Benchmark) -> Sheet:
    """Mean accuracy against total time, on the datasets that all measured methods finished.

    Parameters
    ----------
    result : Benchmark
        From `studies.benchmark`.

    Examples
    --------
    >>> result = tsviz.studies.benchmark(["GunPoint", "ArrowHead"], ["euclidean", "dtw"])
    >>> figure = tsviz.figures.timing(result)
    """
    accuracies = result.measured()
    seconds = result.measured("seconds")
    shared = sorted(set.intersection(*map(set, accuracies.values()))) if accuracies else []
    if not shared:
        raise InputError("No dataset has been measured under every method. Run the benchmark first.")
    sheet = Sheet("Accuracy against time", (280,))
    styles = method_styles(list(accuracies))
    panel = sheet.panel("", f"Total time on {counted(len(shared), 'dataset')} (s)", "Mean test accuracy (%)")
    for name, style in styles.items():
        time = sum(seconds[name][each] for each in shared)
        accuracy = np.mean([accuracies[name][each] for each in shared])
        panel.markers([time], [100 * accuracy], name, style, 11, legend=True)
    panel.x |= {"type": "log", "exponentformat": "none"}
    panel.grid_lines()
    return sheet
