"""Figures of who classifies best, and of what went wrong."""

import numpy as np

from tsviz.figures.heatmaps import annotated_heat
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, INK, Style, method_styles, shortened
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.mistake import confusion_cells

_MOST_CLASSES, _MOST_WRITTEN = 200, 20


@drawing
def standings(result: Leaderboard) -> Sheet:
    """Each method's accuracy with its 95% interval, and the published figure where there is one."""
    rows, styles = result.rows(), method_styles(result.methods)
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


@drawing
def confusion(result: Leaderboard, method: str | None = None) -> Sheet:
    """Counts of true against predicted class. Each cell of mistakes carries a marker that the app lets you click."""
    name = method or result.ranking[0]
    truth, predicted = result.data.codes[result.data.test], result.result(name).predicted
    involved = np.bincount(np.r_[truth, predicted], np.tile(truth != predicted, 2), len(result.data.classes))
    kept = np.sort(np.argsort(-involved, kind="stable")[:_MOST_CLASSES])
    inside = np.isin(truth, kept) & np.isin(predicted, kept)
    counts = np.zeros((len(kept),) * 2, int)
    np.add.at(counts, (np.searchsorted(kept, truth[inside]), np.searchsorted(kept, predicted[inside])), 1)
    sheet, classes = Sheet("Confusion matrix", (300,)), [result.data.classes[place] for place in kept]
    panel = sheet.panel(
        shortened(name, 44) + f", the {len(kept)} most confused classes" * (len(kept) < len(involved)),
        "Predicted class",
        "True class",
    )
    texts = [str(count or "") for count in counts.ravel()] * (len(kept) <= _MOST_WRITTEN)
    annotated_heat(panel, counts, texts, "series", (0, counts.max()))
    rows, columns = np.nonzero(counts * (1 - np.eye(len(kept), dtype=int)))
    hover = [f"{counts[a, b]} of class {classes[a]} taken for {classes[b]}" for a, b in zip(rows, columns, strict=True)]
    cells = confusion_cells(result.data, kept[rows], kept[columns])
    panel.markers(
        columns, rows, "mistakes", Style(BAD, "square-open"), min(28, max(4, 230 / len(kept))), cells, hover=hover
    )
    for axis in "xy":
        panel.ticks(axis, range(len(kept)), [shortened(label, 10) for label in classes], 12)
    panel.square()
    return sheet
