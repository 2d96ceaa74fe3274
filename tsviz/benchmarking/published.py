"""Accuracies that others have published.

mpdtw_table1.csv is Table 1 of "Local morphological patterns for time series classification".
"""

import csv
import dataclasses
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tsviz.classifiers import Tuned
from tsviz.data import File
from tsviz.data.options import Reading
from tsviz.data.readers.sources import content_of, files_of
from tsviz.data.readers.text import decode
from tsviz.errors import InputError, unknown
from tsviz.measures import MPDTW, Scale, ShapeDTW

SOURCES = {"table1": "MPDTW paper, Table 1", "bakeoff2017": "2017 bake-off", "bakeoff2023": "2023 bake-off"}
EXACT_DECIMALS = 10  # figures with so many were not rounded for print


@dataclass(frozen=True)
class Published:
    """Accuracies by method and dataset. With `resamples` above 1, each is a mean over that many."""

    source: str
    accuracies: dict[str, dict[str, float]]
    resamples: int = 1

    @property
    def decimals(self) -> int:
        """The precision that the figures were printed at."""
        values = np.array([value for scores in self.accuracies.values() for value in scores.values()])
        return next(
            (count for count in range(2, EXACT_DECIMALS) if (np.abs(values.round(count) - values) < 1e-12).all()),
            EXACT_DECIMALS,
        )

    def only(self, methods: Sequence[str]) -> Published:
        for method in methods:
            if method not in self.accuracies:
                raise unknown(f"method in {self.source} named", method, self.accuracies)
        return dataclasses.replace(self, accuracies={method: self.accuracies[method] for method in methods})

    @property
    def is_of_archive(self) -> bool:
        """Its names are the archive's datasets. A user's table may name anything."""
        return self.source in SOURCES.values()


@cache
def table1() -> Published:
    rows = list(csv.DictReader(io.StringIO(Path(__file__).with_name("mpdtw_table1.csv").read_text("utf-8"))))
    return Published(
        SOURCES["table1"],
        {method: {row["dataset"]: float(row[method]) for row in rows} for method in list(rows[0])[1:]},
    )


def paper_accuracy(dataset: str, literal_spec: str) -> float | None:
    """Table 1's figure for a method set as in the paper. No setting gives its DDTW and WDTW columns."""
    columns = {
        ShapeDTW().spec: "shapeDTW",
        MPDTW().spec: "MPDTW",
        MPDTW(alpha=0.02).spec: "MPDTW",
        Tuned(MPDTW(), "paper").literal_spec(Scale()): "MPDTW",
    }
    return table1().accuracies[columns[literal_spec]].get(dataset) if literal_spec in columns else None


@cache
def _bake_off(name: str, resamples: int) -> Published:
    # Late, as they bring pandas and the HTTP library.
    from tsviz.benchmarking.bake_offs import accuracies_by_method
    from tsviz.data.download import DownloadError

    try:
        results = accuracies_by_method(name)
    except DownloadError as error:
        raise InputError(
            f"The {SOURCES[name]} could not be downloaded: {error.cause}. {error.remedy}. "
            "To supply it by hand, add its results as a CSV of datasets by methods."
        ) from error
    held = min(np.size(values) for scores in results.values() for values in scores.values())
    if held < resamples:
        raise InputError(f"The {SOURCES[name]} has only {held} resamples. Use no more than that.")
    means = {
        method: {
            dataset: mean
            for dataset, values in scores.items()
            if not math.isnan(mean := float(values[:resamples].mean()))
        }
        for method, scores in results.items()
    }
    return Published(SOURCES[name], means, resamples)


type PublishedLike = Published | File | dict[str, Any]


def published(source: PublishedLike, resamples: int = 1) -> Published:
    """Accuracies that others have published.

    Parameters
    ----------
    source : str or path
        "table1" (of the MPDTW paper), "bakeoff2017", "bakeoff2023", or a file with a table of datasets by methods.
    resamples : int
        How many splits the means in such a table are over.

    Returns
    -------
    Published
        For the `published` of `benchmark` and `open_results`.

    Examples
    --------
    >>> tsviz.published("table1").resamples
    1
    """
    if isinstance(source, Published):
        return source
    if isinstance(source, dict):
        return Published(**source)
    if isinstance(source, str) and source in SOURCES:
        return table1() if source == "table1" else _bake_off(source, resamples)
    from tsviz.data.readers import tables, workbooks

    file = files_of(source)[0]
    content = content_of(file)
    table = tables.of_text(
        workbooks.sheet_as_text(content, None) if file.suffix == ".xlsx" else decode(content, None), Reading()
    )
    names = [k for k, column in enumerate(table.columns) if column.kind == "text"]
    datasets = table.text([*names, 0][0])
    accuracies = {}
    for column in table.columns if table.has_header and names else ():
        scores = {
            name: score for name, score in zip(datasets, column.numbers.tolist(), strict=True) if not math.isnan(score)
        }
        if scores and all(0 <= score <= 1 for score in scores.values()):
            accuracies[column.header] = scores
    if not accuracies or len(set(datasets)) < len(datasets):
        raise InputError(
            f"{file.path.name} needs a header of methods, a column that names each dataset once, "
            "and accuracies from 0 to 1."
        )
    return Published(file.path.stem, accuracies, resamples)


def published_tables(sources: Any, resamples: int) -> list[Published]:
    return [published(each, resamples) for each in (sources if isinstance(sources, list | tuple) else [sources])]
