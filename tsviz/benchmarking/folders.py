"""Reading a results folder as one table, whatever runs have added to it."""

import dataclasses
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path

from tsviz.benchmarking.published import PublishedLike, published_tables
from tsviz.benchmarking.ranking import Benchmark
from tsviz.benchmarking.store import Cell, Splits, Store
from tsviz.errors import InputError
from tsviz.version import __version__


def default_folder() -> Path:
    return Path(os.environ.get("TSVIZ_RESULTS") or user_data_path("tsviz") / "results") / __version__


def open_results(
    folder: str | os.PathLike[str],
    published: Sequence[PublishedLike] = (),
    mix: bool = False,
    post_hoc: str = "wilcoxon",
) -> Benchmark:
    """Everything in a results folder, without the data. A dataset that lacks some resamples counts as unfinished.

    A dataset that was run in several ways, such as normalised or with another seed, has a row for each, and
    counts once in the ranks.

    Parameters
    ----------
    folder : path
        As given to `benchmark` as `results`.
    published : list of Published or str
        Published tables that join the comparison, such as "table1".
    mix : bool
        Allow single splits beside means over resamples.
    post_hoc : {"wilcoxon", "nemenyi"}
        The test that follows Friedman's.

    Returns
    -------
    Benchmark

    Examples
    --------
    >>> result = tsviz.benchmark(["GunPoint", "ArrowHead"], ["euclidean", "dtw"], results="runs")
    >>> len(tsviz.open_results("runs").cells)
    4
    """
    store = Store(Path(folder))
    recorded = store.splits()
    if not (cells := _under_one_label_a_method(_with_exact_fingerprints(store.cells(), recorded))):
        raise InputError(f"{folder} holds no benchmark results. Check the path.")
    rows = _rows(cells, recorded)
    resamples = max(row.resamples for row in rows)
    methods = list(dict.fromkeys(cell.method for cell in cells))
    return Benchmark(cells, rows, [], published_tables(published, resamples), resamples, methods, mix, post_hoc)


def _with_exact_fingerprints(cells: list[Cell], recorded: list[Splits]) -> list[Cell]:
    """A cell of format 1 joins the split that a later run recorded, if its rough fingerprint fits only one."""
    exact = defaultdict(set)
    for splits in recorded:
        for rough, fingerprint in zip(splits.rough_fingerprints, splits.fingerprints, strict=False):
            exact[splits.dataset, rough].add(fingerprint)
    return [
        dataclasses.replace(cell, fingerprint=min(fits))
        if len(fits := exact[cell.dataset, cell.fingerprint]) == 1
        else cell
        for cell in cells
    ]


def _alike(labels: dict[tuple[str, str], str]) -> list[tuple[str, str]]:
    counts = Counter(labels.values())
    return [key for key, label in labels.items() if counts[label] > 1]


def _under_one_label_a_method(cells: list[Cell]) -> list[Cell]:
    """A method's label depends on what it was run beside, so methods are told apart by what they compute."""
    literal_specs = defaultdict(set)
    for cell in cells:
        literal_specs[cell.spec].add(cell.literal_spec)
    columns = defaultdict(list)
    for cell in cells:
        # A method that follows the scale, but only ever met one, is the same as its literal form.
        spec = cell.literal_spec if len(literal_specs[cell.spec]) == 1 else cell.spec
        columns[spec, cell.edition].append(cell)
    labels = {
        key: min((re.sub(r" #\d+$", "", cell.method) for cell in column), key=len) for key, column in columns.items()
    }
    labels |= {key: columns[key][0].spec for key in _alike(labels)}
    labels |= {key: f"{labels[key]} [{key[1] or 'first edition'}]" for key in _alike(labels)}
    latest = {
        (key, cell.dataset, cell.fingerprint): dataclasses.replace(cell, method=labels[key])
        for key, column in columns.items()
        for cell in sorted(column, key=lambda cell: cell.code is not None)
    }
    return list(latest.values())


def _rows(cells: list[Cell], recorded: list[Splits]) -> list[Splits]:
    scored = {(cell.dataset, cell.fingerprint) for cell in cells}
    begun = [each for each in recorded if any((each.dataset, split) in scored for split in each.fingerprints)]
    continued = {
        (each.dataset, *each.fingerprints[:count]) for each in begun for count in range(len(each.fingerprints))
    }
    rows = [each for each in begun if (each.dataset, *each.fingerprints) not in continued]
    known = {(each.dataset, fingerprint) for each in rows for fingerprint in each.fingerprints}
    unrecorded = defaultdict(list)
    for cell in cells:
        if (cell.dataset, cell.fingerprint) not in known:
            unrecorded[cell.dataset].append(cell)
    for dataset, own in unrecorded.items():
        fingerprints = sorted({cell.fingerprint for cell in own})
        resamples = len({cell.resample for cell in own})
        # Without a record, nothing says which resamples belong together, so they all make one mean.
        together = [fingerprints] if resamples > 1 else [[each] for each in fingerprints]
        rows += [Splits(dataset, each, resamples) for each in together]
    return rows
