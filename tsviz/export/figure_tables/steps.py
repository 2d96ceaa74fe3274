"""Tables of paths: a row for each step, whose costs add up to the distance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import channel_column, moment_column, pair_columns, series_columns
from tsviz.measures import Alignment
from tsviz.studies.chosen_pair import Pair
from tsviz.studies.compare import Comparison
from tsviz.studies.known_truth import STRENGTHS, KnownTruth, TruthErrors
from tsviz.studies.mistake import Mistake
from tsviz.studies.scrub import Scrub


def step_columns(alignment: Alignment, x: np.ndarray, y: np.ndarray) -> Block:
    in_x, in_y = alignment.path.T
    return {
        "step": np.arange(len(in_x)),
        "x time": in_x,
        "y time": in_y,
        "x value": x[in_x],
        "y value": y[in_y],
        "kind": alignment.kinds,
        "cost": alignment.costs,
    }


def paths_of(heading: Block, pair: Pair, alignment: Alignment) -> Iterator[Block]:
    """A path for each channel, or one that serves them all, beside the values of the channel that is drawn."""
    data = pair.data
    x, y = (data.collection[index] for index in pair.indices)
    by_channel = dict(enumerate(alignment.channels)) or {pair.channel: alignment}
    for channel, path in by_channel.items():
        serves = {"path of": data.channels[channel] if alignment.channels else "all channels"}
        yield {
            **heading,
            **pair_columns(pair),
            **(serves if len(data.channels) > 1 else {}),
            **channel_column(data, channel, "values of"),
            **step_columns(path, x[channel], y[channel]),
            **moment_column(data, pair.indices[0], path.path[:, 0], "x at"),
            **moment_column(data, pair.indices[1], path.path[:, 1], "y at"),
            "distance": alignment.distance,
        }


def comparison(result: Comparison, **_: Any) -> Iterator[Block]:
    for name, measure in result.measures.items():
        for block in paths_of({"measure": name}, result.pair, result.alignments[name]):
            yield block | {"scale": "squared" if measure.squared else "plain"}


def scrubber(result: Scrub, **_: Any) -> Iterator[Block]:
    for value, alignment in result.alignments.items():
        heading = {"measure": result.measure.name, "parameter": result.parameter, "setting": value}
        yield from paths_of(heading, result.pair, alignment)


def neighbours_of_mistake(result: Mistake, **_: Any) -> Iterator[Block]:
    for side, (pair, alignment) in result.sides.items():
        yield from paths_of({"neighbour": side}, pair, alignment)


def truth(result: KnownTruth, **_: Any) -> Iterator[Block]:
    for name, alignment in result.alignments.items():
        true_times = result.sources[alignment.path[:, 1]]
        yield {
            "measure": name,
            **series_columns(result.data, result.series),
            **channel_column(result.data, result.channel),
            **step_columns(alignment, result.x, result.y),
            "distance": alignment.distance,
            "true x time": true_times,
            "error": np.abs(alignment.path[:, 0] - true_times),
            "mean error": result.error(name),
        }


def truth_curves(result: TruthErrors, **_: Any) -> Iterator[Block]:
    for name, errors in zip(result.measures, result.errors, strict=True):
        yield {
            "measure": name,
            "strength": np.array(STRENGTHS)[:, None],
            **series_columns(result.data, result.members),
            "error": errors,
            "mean error": errors.mean(axis=1, keepdims=True),
            "standard error": errors.std(axis=1, keepdims=True) / np.sqrt(max(1, len(result.members) - 1)),
        }
