"""Tables of maps and distance matrices."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import series_columns
from tsviz.studies.embed import METHODS, Embedding


def _distance_column(result: Embedding, name: str, distances: np.ndarray) -> Block:
    return {"distance": distances, "rooted": result.measures[name].squared}


def maps(result: Embedding, **_: Any) -> Iterator[Block]:
    method = METHODS[result.method]
    for name, found in result.maps.items():
        yield {
            "measure": name,
            **series_columns(result.data, result.members),
            f"{method} 1": found.points[:, 0],
            f"{method} 2": found.points[:, 1],
            "leave-one-out accuracy": found.accuracy,
            "silhouette": found.silhouette,
            "trustworthiness": found.trustworthiness,
        }


def matrices(result: Embedding, **_: Any) -> Iterator[Block]:
    for name, found in result.maps.items():
        yield {
            "measure": name,
            **series_columns(result.data, result.members[:, None]),
            **series_columns(result.data, result.members, "other "),
            **_distance_column(result, name, found.distances),
        }


def neighbours(result: Embedding, series: Sequence[int], k: int, **_: Any) -> Iterator[Block]:
    chosen = result.places_of(series)
    for name, found in result.maps.items():
        near = found.neighbours(chosen, k)
        yield {
            "measure": name,
            **series_columns(result.data, result.members[chosen, None]),
            "rank": np.arange(1, near.shape[1] + 1),
            **series_columns(result.data, result.members[near], "neighbour "),
            **_distance_column(result, name, found.distances[chosen[:, None], near]),
        }
