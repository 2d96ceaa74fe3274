"""Results in, Plotly figures out. Recipes store these names."""

from tsviz.figures.alignment import alignments, paths, scrubber, truth, truth_curves
from tsviz.figures.anatomy import cost_shares, descriptors, envelope, haar, symbols, word
from tsviz.figures.classification import confusion, neighbours_of_mistake, standings, votes
from tsviz.figures.dataset import balance, series_by_class
from tsviz.figures.embedding import maps, matrices, neighbours
from tsviz.figures.ranking import critical_difference, scatter, timing
from tsviz.figures.robustness import damaged_series, noise_curves, survival
from tsviz.figures.tuning import tuning_curves, tuning_grid

__all__ = [
    "alignments", "balance", "confusion", "cost_shares", "critical_difference", "damaged_series", "descriptors",
    "envelope", "haar", "maps", "matrices", "neighbours", "neighbours_of_mistake", "noise_curves", "paths", "scatter",
    "scrubber", "series_by_class", "standings", "survival", "symbols", "timing", "truth", "truth_curves",
    "tuning_curves", "tuning_grid", "votes", "word",
]  # fmt: skip
