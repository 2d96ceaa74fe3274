"""Tables of what MPDTW, shapeDTW and SIMscl see in a pair."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import channel_column, columns_of, pair_columns, series_columns
from tsviz.export.figure_tables.steps import step_columns
from tsviz.series import resample
from tsviz.studies.chosen_pair import Pair
from tsviz.studies.descriptor import Descriptor
from tsviz.studies.patterns import SYMBOLS, Patterns
from tsviz.studies.scales import Scales
from tsviz.studies.summary import Summaries


def _letters(codes: np.ndarray) -> np.ndarray:
    return np.array(list(SYMBOLS))[codes + len(SYMBOLS) // 2]


def _both(pair: Pair) -> Block:
    return pair_columns(pair) | channel_column(pair.data, pair.channel)


def _one(pair: Pair, side: str) -> Block:
    index = pair.indices["xy".index(side)]
    return {"side": side, **series_columns(pair.data, index), **channel_column(pair.data, pair.channel)}


def word(result: Patterns, **_: Any) -> Iterator[Block]:
    """The windows around the point and its match. Two points of a window make one of its trend, and one letter."""
    for side, point, spelled in ("x", result.point, result.word), ("y", result.match, result.match_word):
        times, values = result.window(of_match=side == "y")
        _times, trend, reach = result.trend(of_match=side == "y")
        yield {
            **_one(result.pair, side),
            "point": point,
            "word": spelled,
            "time": times.reshape(-1, 2),
            "value": values.reshape(-1, 2),
            "trend": trend[:, None],
            "steep beyond": reach[:, None],
            "letter": np.array(list(spelled))[:, None],
            "value cost": result.match_value_cost,
            "shape cost": result.match_shape_cost,
        }


def symbols(result: Patterns, **_: Any) -> Iterator[Block]:
    letters = np.ascontiguousarray(_letters(result.codes).T)
    yield {
        **_one(result.pair, "x"),
        "time": np.arange(len(letters)),
        "value": result.pair.x,
        "word": letters.view(f"U{letters.shape[1]}")[:, 0],
        "MP": _letters(result.classic()),
        "SAX": _letters(result.sax()),
    }


def cost_shares(result: Patterns, **_: Any) -> Iterator[Block]:
    yield {
        **_both(result.pair),
        **step_columns(result.alignment, result.pair.x, result.pair.y),
        "value cost": result.value_costs,
        "shape cost": result.shape_costs,
        "accumulated value cost": np.cumsum(result.value_costs),
        "accumulated shape cost": np.cumsum(result.shape_costs),
        "distance": result.alignment.distance,
        **{f"share of {symbol}": share for symbol, share in zip(SYMBOLS, result.shares, strict=True)},
    }


def descriptors(result: Descriptor, **_: Any) -> Iterator[Block]:
    for side, point, described in ("x", result.point, result.of_x), ("y", result.match, result.of_y):
        yield {
            **_one(result.pair, side),
            "point": point,
            "descriptor": result.measure.descriptor,
            "component": np.arange(len(described)),
            "value": described,
            "distance between descriptors": np.linalg.norm(result.of_x - result.of_y),
        }


def haar(result: Scales, **_: Any) -> Iterator[Block]:
    for row, both in zip(result.rows(), result.scales, strict=True):
        for side, scale in zip("xy", both, strict=True):
            yield {
                "weight": row["weight"],
                **_one(result.pair, side),
                "time": scale.times,
                "mean value": scale.values,
                "key point": np.isin(np.arange(len(scale.times)), scale.key_points),
                "code": scale.code,
                "match": row["match"],
                "similarity": result.similarity,
            }


def envelope(result: Scales, **_: Any) -> Iterator[Block]:
    """Each series against the other's envelope. LB_Keogh is the larger norm of the two sides' excess."""
    length = max(len(result.pair.x), len(result.pair.y))
    x = resample(result.pair.x, length)
    y = resample(result.pair.y, length)
    for side, values, other in ("x", x, y), ("y", y, x):
        low, high = result.measure.envelope(other)
        yield {
            **_one(result.pair, side),
            "time": np.arange(length),
            "value": values,
            "other's envelope low": low,
            "other's envelope high": high,
            "excess": np.abs(values - np.clip(values, low, high)),
            "LB_Keogh": result.lb_keogh,
            "complexity factor": result.complexity_factor,
            "similarity": result.similarity,
            "distance": result.distance,
        }


def features(result: Summaries, **_: Any) -> Iterator[Block]:
    yield pair_columns(result.pair) | channel_column(result.pair.data, result.pair.channel) | columns_of(result.rows())
