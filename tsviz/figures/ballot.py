"""How Vote decides on one series."""

from tsviz.figures.sheet import Sheet
from tsviz.figures.source import drawing
from tsviz.figures.theme import class_style, shortened
from tsviz.studies.ballot import Ballot


@drawing
def votes(result: Ballot) -> Sheet:
    """The weight that each class gathers for one series."""
    sheet, shares = Sheet("Votes", (170,)), result.shares()
    panel = sheet.panel("", "Class", "Share of the vote (%)")
    colours = [class_style(result.data.classes.index(label)).colour for label in shares]
    panel.bars(range(len(shares)), [100 * share for share in shares.values()], "share", colours, 0.5)
    panel.ticks("x", range(len(shares)), [shortened(label, 16) for label in shares])
    panel.limits((-1, max(len(shares), 2)), (0, 100))
    panel.grid_lines()
    return sheet
