"""Tables of why a model gave a series its class."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.classifiers.explanations import Explanation
from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import columns_of


def votes(result: Explanation, **_: Any) -> Iterator[Block]:
    """The views' pulls add up to the lead, and so do the training series' with the baseline."""
    training = result.model.training
    reasons = result.reasons
    yield {"part": "class", "class": training.classes.astype(str), "probability": result.probabilities}
    yield {"part": "view", **columns_of(result.rows())}
    yield {
        "part": "training series",
        "class": training.classes.astype(str)[training.codes[reasons.voting]],
        "series": reasons.voting if training.numbers is None else training.numbers[reasons.voting],
        "pull": reasons.by_series[reasons.voting],
    }
    yield {"part": "baseline", "pull": reasons.baseline}


def witnesses(result: Explanation, channel: int, **_: Any) -> Iterator[Block]:
    training = result.model.training
    for each in result.witnesses:
        i, j = each.alignment.of_channel(channel).path.T
        yield {
            "witness": training.describe(each.series),
            "pull": each.pull,
            "time in x": i,
            "time in witness": j,
            "x": result.x[channel, i],
            "witness value": training.series[each.series][channel, j],
            "share of the difference": each.differences[i] / np.bincount(i)[i],
        }
