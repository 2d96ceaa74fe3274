"""Why a series was given the wrong class."""

from tsviz.figures.series_drawing import TIME, VALUE, draw_links
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import BAD, GOOD, Style, shortened
from tsviz.studies.mistake import Mistake
from tsviz.wording import brief


@drawing
def neighbours_of_mistake(result: Mistake) -> Sheet:
    """The query aligned with its wrong neighbour, and with its nearest right one.

    Parameters
    ----------
    result : Mistake
        From `studies.mistake`.

    Examples
    --------
    >>> result = tsviz.studies.mistake("GunPoint", "dtw", series=60)
    >>> figure = tsviz.figures.neighbours_of_mistake(result)
    """
    sheet = Sheet("Mistake", (220,), 3)
    for side, (pair, alignment) in result.sides.items():
        title = (
            f"Nearest {side}: "
            f"{shortened(pair.data.describe(pair.indices[1]), 36)}\nDistance {brief(alignment.distance)}"
        )
        draw_links(
            sheet.panel(title, TIME, VALUE),
            pair.x,
            pair.y,
            alignment.of_channel(pair.channel),
            Style(GOOD if side == "right" else BAD),
        )
    return sheet
