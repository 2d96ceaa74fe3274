"""Tables of groups, typical shapes and odd series."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tsviz.clustering.algorithms import tree
from tsviz.data import Dataset
from tsviz.export.csv_text import Block
from tsviz.export.figure_tables.columns import channel_column, columns_of, series_columns
from tsviz.export.figure_tables.steps import paths_of
from tsviz.figures.outliers import shown_ranks
from tsviz.studies.cluster import Clustering
from tsviz.studies.outliers import Outliers
from tsviz.studies.stability import Stability
from tsviz.studies.typical import ClassShapes


def _shapes(data: Dataset, column: str, names: Sequence[str], shapes: list[np.ndarray]) -> Iterator[Block]:
    for name, shape in zip(names, shapes, strict=True):
        for channel, values in enumerate(shape):
            yield {column: name, **channel_column(data, channel), "time": np.arange(len(values)), "value": values}


def class_shapes(result: ClassShapes, **_: Any) -> Iterator[Block]:
    return _shapes(result.data, "class", result.data.classes or ["all series"], result.shapes)


def group_shapes(result: Clustering, names: Sequence[str], **_: Any) -> Iterator[Block]:
    return _shapes(result.data, "group", result.group_names(names), result.channel_shapes)


def group_map(result: Clustering, names: Sequence[str]) -> Iterator[Block]:
    series, points = result.map
    placed = np.full((len(result.data), 2), np.nan)
    placed[series] = points
    yield columns_of(result.rows(names)) | {"t-SNE 1": placed[:, 0], "t-SNE 2": placed[:, 1]}


def groups_in_time(result: Clustering, names: Sequence[str], **_: Any) -> Iterator[Block]:
    yield columns_of(result.rows(names))


def evidence(result: Clustering) -> Iterator[Block]:
    yield columns_of([vars(each) for each in result.evidence])


def dendrogram(result: Clustering) -> Iterator[Block]:
    merges = tree(result.distances)
    names = [f"series {number}" for number in result.data.numbers[result.members]]
    names += [f"merge {number}" for number in range(len(merges))]
    first, second = np.array(names)[merges[:, :2].astype(int)].T
    yield {"merge": np.arange(len(merges)), "of": first, "and": second, "distance": merges[:, 2], "size": merges[:, 3]}


def rows(result: Stability | Outliers, **_: Any) -> Iterator[Block]:
    yield columns_of(result.rows())


def disagreement(result: Stability, first: str | None, second: str | None, **_: Any) -> Iterator[Block]:
    groups = {f"group by {name}": labels for name, labels in result.matched(first, second).items()}
    yield series_columns(result.data, np.arange(len(result.data))) | groups


def odd_ones(result: Outliers, first: int, channel: int) -> Iterator[Block]:
    for rank in shown_ranks(result, first):
        index = int(result.ranking[rank])
        yield from paths_of({"rank": rank + 1, "score": result.scores[index]}, *result.beside_ordinary(index, channel))
