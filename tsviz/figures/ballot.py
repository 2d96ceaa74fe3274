"""Why a model gave a series its class."""

import numpy as np

from tsviz.classifiers.explanations import Explanation
from tsviz.figures.series_drawing import TIME, VALUE, draw_links, strongest_stretches
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import INK, Style, class_style, shortened

_MOST_CLASSES = 8
_MOST_VIEWS = 8


@drawing
def votes(result: Explanation) -> Sheet:
    """Each class's probability, and what each view of similarity adds to the lead over the runner-up.

    Parameters
    ----------
    result : Explanation
        From `studies.ballot`.

    Examples
    --------
    >>> result = tsviz.studies.ballot("GunPoint")
    >>> figure = tsviz.figures.votes(result)
    """
    sheet = Sheet("Votes", (200,), 2)
    classes = result.model.classes
    likeliest = np.argsort(-result.probabilities, kind="stable")[:_MOST_CLASSES].tolist()
    panel = sheet.panel("Probability of each class", "Class", "Probability (%)")
    places = range(len(likeliest))
    colours = [class_style(code).colour for code in likeliest]
    panel.bars(places, 100 * result.probabilities[likeliest], "probability", colours, 0.5)
    panel.ticks("x", places, [shortened(str(classes[code]), 16) for code in likeliest])
    panel.limits((-1, max(len(likeliest), 2)), (0, 100))
    panel.grid_lines()

    pulls = [(row["view"], row["pull"]) for row in result.rows()]
    if rest := pulls[_MOST_VIEWS:]:
        pulls[_MOST_VIEWS:] = [(f"{len(rest)} more", sum(amount for _, amount in rest))]
    winner, rival = (shortened(str(each), 16) for each in (result.predicted, result.runner_up))
    panel = sheet.panel(
        f"What makes the lead of {result.lead:.2g}", f"Pull for class {winner} over class {rival}", "View"
    )
    for place, (name, amount) in enumerate(pulls):
        colour = class_style(result.winner if amount > 0 else result.rival).colour
        panel.boxes([(0, amount)], place + 0.05, place + 0.35, name, colour)
    amounts = [0, *(amount for _, amount in pulls)]
    low = min(amounts)
    reach = np.ptp(amounts) or 1
    names = [shortened(name, 60) for name, _ in pulls]
    panel.text([low] * len(pulls), np.arange(len(pulls)) - 0.25, names, INK, "middle right", 10)
    panel.ticks("y", [], [])
    panel.limits((low - 0.02 * reach, low + 1.02 * reach), (max(len(pulls), 4) - 0.5, -0.7))
    return sheet


@drawing
def witnesses(result: Explanation, channel: int = 0) -> Sheet:
    """The series aligned with the training series that pull hardest for its class, and for the runner-up.

    Parameters
    ----------
    result : Explanation
        From `studies.ballot`.
    channel : int
        The channel that is shown, from 0.

    Examples
    --------
    >>> result = tsviz.studies.ballot("GunPoint")
    >>> figure = tsviz.figures.witnesses(result)
    """
    training = result.model.training
    sheet = Sheet("Witnesses", (170,), 3)
    for each in result.witnesses:
        title = f"{shortened(training.describe(each.series), 40).replace('s', 'S', 1)}\nPull {each.pull:+.2g}"
        draw_links(
            sheet.panel(title, TIME, VALUE),
            result.x[channel],
            training.series[each.series][channel],
            each.alignment.of_channel(channel),
            Style(class_style(training.codes[each.series]).colour),
            strongest_stretches(each.differences),
            shaded_as="where they differ most",
        )
    return sheet
