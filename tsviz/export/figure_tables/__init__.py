"""The numbers behind each figure, in full: from its result and options, and never from what is drawn."""

from collections.abc import Callable, Iterable

from tsviz.export.csv_text import Block
from tsviz.export.figure_tables import accuracy, anatomy, datasets, embedding, explanations, groups, recordings, steps
from tsviz.figures.source import Source

# Each takes the result and the figure's options. It ignores those that only highlight, or choose what fits on a page.
TABLES: dict[str, Callable[..., Iterable[Block]]] = {
    "alignments": steps.comparison,
    "paths": steps.comparison,
    "scrubber": steps.scrubber,
    "truth": steps.truth,
    "truth_curves": steps.truth_curves,
    "neighbours_of_mistake": steps.neighbours_of_mistake,
    "word": anatomy.word,
    "symbols": anatomy.symbols,
    "cost_shares": anatomy.cost_shares,
    "descriptors": anatomy.descriptors,
    "features": anatomy.features,
    "haar": anatomy.haar,
    "envelope": anatomy.envelope,
    "balance": datasets.balance,
    "series_by_class": datasets.series_by_class,
    "damaged_series": datasets.damaged_series,
    "maps": embedding.maps,
    "matrices": embedding.matrices,
    "neighbours": embedding.neighbours,
    "class_shapes": groups.class_shapes,
    "group_shapes": groups.group_shapes,
    "group_map": groups.group_map,
    "evidence": groups.evidence,
    "dendrogram": groups.dendrogram,
    "steadiness": groups.rows,
    "disagreement": groups.disagreement,
    "oddness": groups.rows,
    "odd_ones": groups.odd_ones,
    "recording": datasets.series_by_class,
    "groups_in_time": groups.groups_in_time,
    "odd_in_time": groups.rows,
    "places": recordings.places,
    "matches": recordings.matches,
    "lags": recordings.lags,
    "standings": accuracy.standings,
    "confusion": accuracy.confusion,
    "votes": explanations.votes,
    "witnesses": explanations.witnesses,
    "noise_curves": accuracy.under_distortion,
    "survival": accuracy.under_distortion,
    "tuning_curves": accuracy.tuning,
    "tuning_grid": accuracy.tuning,
    "critical_difference": accuracy.critical_difference,
    "scatter": accuracy.scatter,
    "timing": accuracy.timing,
}


def table_of(source: Source) -> list[Block]:
    return list(TABLES[source.figure](source.result, **source.options))
