"""Results in, Plotly figures out. Recipes store these names."""

import inspect
from collections.abc import Callable
from typing import Any

from tsviz.figures.ballot import votes, witnesses
from tsviz.figures.benchmark import critical_difference, scatter, timing
from tsviz.figures.cluster import dendrogram, evidence, group_map, group_shapes
from tsviz.figures.compare import alignments, paths
from tsviz.figures.descriptor import descriptors
from tsviz.figures.embed import maps, matrices, neighbours
from tsviz.figures.known_truth import truth, truth_curves
from tsviz.figures.lag import lags
from tsviz.figures.leaderboard import confusion, standings
from tsviz.figures.mistake import neighbours_of_mistake
from tsviz.figures.noise import damaged_series, noise_curves, survival
from tsviz.figures.outliers import odd_ones, oddness
from tsviz.figures.overview import balance, series_by_class
from tsviz.figures.patterns import cost_shares, symbols, word
from tsviz.figures.recording import groups_in_time, odd_in_time, recording
from tsviz.figures.recurrences import matches, places
from tsviz.figures.scales import envelope, haar
from tsviz.figures.scrub import scrubber
from tsviz.figures.stability import disagreement, steadiness
from tsviz.figures.summary import features
from tsviz.figures.tune import tuning_curves, tuning_grid
from tsviz.figures.typical import class_shapes

__all__ = [
    "alignments",
    "balance",
    "class_shapes",
    "confusion",
    "cost_shares",
    "critical_difference",
    "damaged_series",
    "dendrogram",
    "descriptors",
    "disagreement",
    "envelope",
    "evidence",
    "features",
    "group_map",
    "group_shapes",
    "groups_in_time",
    "haar",
    "lags",
    "maps",
    "matches",
    "matrices",
    "neighbours",
    "neighbours_of_mistake",
    "noise_curves",
    "odd_in_time",
    "odd_ones",
    "oddness",
    "paths",
    "places",
    "recording",
    "scatter",
    "scrubber",
    "series_by_class",
    "standings",
    "steadiness",
    "survival",
    "symbols",
    "timing",
    "truth",
    "truth_curves",
    "tuning_curves",
    "tuning_grid",
    "votes",
    "witnesses",
    "word",
]  # fmt: skip


def _place(figure: Callable[..., Any], study: Callable[..., Any]) -> tuple[bool, int]:
    is_elsewhere = figure.__module__.rpartition(".")[2] != study.__module__.rpartition(".")[2]
    return is_elsewhere, inspect.unwrap(figure).__code__.co_firstlineno


def of_study(study: Callable[..., Any]) -> list[str]:
    """The names of the figures that draw a study's result, in the order of their module: the main one first."""
    result = inspect.signature(study).return_annotation
    drawn = [globals()[name] for name in __all__]
    own = [figure for figure in drawn if figure.__annotations__["result"] is result]
    return [figure.__name__ for figure in sorted(own, key=lambda figure: _place(figure, study))]
