"""Figures of who classifies best, and of what went wrong."""

from collections.abc import Sequence

import numpy as np

from tsviz.figures.heatmaps import annotated_heat
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, INK, SELECTED, Style, method_styles, shortened
from tsviz.studies.leaderboard import Leaderboard

_MOST_CLASSES = 200
_MOST_WRITTEN = 20


@drawing
def standings(result: Leaderboard) -> Sheet:
    """Each method's accuracy with its 95% interval, and the published figure where there is one.

    Parameters
    ----------
    result : Leaderboard
        From `studies.leaderboard`.

    Examples
    --------
    >>> result = tsviz.studies.leaderboard("GunPoint")
    >>> figure = tsviz.figures.standings(result)
    """
    rows = result.rows()
    styles = method_styles(result.methods)
    sheet = Sheet("Leaderboard", (max(90, 28 * len(rows)),))
    panel = sheet.panel("", "Test accuracy (%), with 95% interval")
    for place, row in enumerate(rows):
        style = styles[row["method"]]
        panel.segments(100 * row["95% low"], place, 100 * row["95% high"], place, row["method"], Style(style.colour), 2)
        panel.markers([100 * row["accuracy"]], [place], row["method"], style, 10)
        if row["published"] is not None:
            panel.markers(
                [100 * row["published"]], [place + 0.32], "published", Style(INK, "triangle-up"), 7, legend=True
            )
    panel.ticks("y", range(len(rows)), [shortened(row["method"]) for row in rows], 60)
    panel.limits(y=(len(rows) - 0.4, -0.6))
    panel.grid_lines("x")
    return sheet


def drawn_classes(result: Leaderboard, name: str) -> np.ndarray:
    """The rows and columns of the confusion matrix, as places among the classes. Of very many, the most confused."""
    truth = result.data.codes[result.data.test]
    predicted = result.result(name).predicted
    involved = np.bincount(np.r_[truth, predicted], np.tile(truth != predicted, 2), len(result.data.classes))
    return np.sort(np.argsort(-involved, kind="stable")[:_MOST_CLASSES])


@drawing
def confusion(result: Leaderboard, method: str | None = None, cell: Sequence[str] | None = None) -> Sheet:
    """Counts of true against predicted class.

    Parameters
    ----------
    result : Leaderboard
        From `studies.leaderboard`.
    method : str, optional
        By its name in the result; by default the best.
    cell : pair of str, optional
        A true and a predicted class, which are outlined.

    Examples
    --------
    >>> result = tsviz.studies.leaderboard("GunPoint")
    >>> figure = tsviz.figures.confusion(result)
    """
    name = method or result.ranking[0]
    truth = result.data.codes[result.data.test]
    predicted = result.result(name).predicted
    kept = drawn_classes(result, name)
    inside = np.isin(truth, kept) & np.isin(predicted, kept)
    counts = np.zeros((len(kept),) * 2, int)
    np.add.at(counts, (np.searchsorted(kept, truth[inside]), np.searchsorted(kept, predicted[inside])), 1)
    sheet = Sheet("Confusion matrix", (300,))
    classes = [result.data.classes[place] for place in kept]
    panel = sheet.panel(
        shortened(name, 80)
        + (f", the {len(kept)} most confused classes" if len(kept) < len(result.data.classes) else ""),
        "Predicted class",
        "True class",
    )
    texts = [str(count or "") for count in counts.ravel()] * (len(kept) <= _MOST_WRITTEN)
    annotated_heat(panel, counts, texts, "series", (0, counts.max()))
    rows, columns = np.nonzero(counts * (1 - np.eye(len(kept), dtype=int)))
    hover = [f"{counts[a, b]} of class {classes[a]} taken for {classes[b]}" for a, b in zip(rows, columns, strict=True)]
    panel.markers(columns, rows, "mistakes", Style(BAD, "square-open"), min(28, max(4, 230 / len(kept))), hover=hover)
    if cell is not None and all(label in classes for label in cell):
        row, column = map(classes.index, cell)
        across, up = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * 0.48
        panel.line(column + across, row + up, "chosen cell", Style(SELECTED), 3, hover=False)
    for axis in "xy":
        panel.ticks(axis, range(len(kept)), [shortened(label, 10) for label in classes], 12)
    panel.square()
    return sheet
