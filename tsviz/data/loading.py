"""`load`: from a name, files or arrays to a Dataset."""

import dataclasses
import os
from collections.abc import Callable, Iterator, Sequence, ValuesView
from pathlib import Path
from typing import IO, Any

import numpy as np

from tsviz.conversion import ManySeries, is_dated
from tsviz.data import archive, splits
from tsviz.data.dataset import Dataset
from tsviz.data.options import Reading
from tsviz.data.raw import Raw, class_labels
from tsviz.data.readers import bundles
from tsviz.errors import InputError, require_whole, within_memory
from tsviz.times import Times

type File = str | os.PathLike[str] | IO[bytes]
type Source = File | Sequence[File] | ManySeries  # text may also be the name of a dataset
type DataLike = Dataset | Source


@within_memory
def load(
    source: Source,
    test: Source | None = None,
    *,
    name: str | None = None,
    labels: Sequence[object] | np.ndarray | None = None,
    test_labels: Sequence[object] | np.ndarray | None = None,
    channels: Sequence[int | str] | None = None,
    even: bool = False,
    cut: int | str | None = None,
    step: int | str | None = None,
    resample: int | None = None,
    normalise: bool = False,
    test_size: float = 0.3,
    seed: int = 0,
    **options: str | int | float | Sequence[str | int | float] | None,
) -> Dataset:
    """Read series from the archive, from files, or from arrays. docs/data.md has the formats and limits.

    Parameters
    ----------
    source : str, path, open file, list of those, array-like or DataFrame
        A dataset's name, a file, folder or zip, or the series themselves.
    test : like source, optional
        A second source, which holds the test split.
    name : str, optional
        What results call the data.
    labels : array-like, optional
        The class of each series, for arrays.
    test_labels : array-like, optional
        Likewise for `test`.
    channels : list of int or str, optional
        The channels to keep.
    even : bool
        Interpolate to equal steps in time; see `Dataset.on_even_grid`.
    cut : int or str, optional
        Cut recordings into pieces; see `Dataset.cut`.
    step : int or str, optional
        How far apart the pieces start.
    resample : int, optional
        Stretch every series to this length.
    normalise : bool
        Give each channel of each series mean 0 and deviation 1.
    test_size : float
        The share of each class that is drawn for testing, if the files have no split.
    seed : int
        Of that draw.
    **options : str or list of str
        How a file is read, where the reader should not decide: layout, label, id, time, group, split, channel, skip,
        header, missing, empty, repeated, separator, decimal, dates, encoding, sheet and time_axis.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> tsviz.load("GunPoint")
    <Dataset GunPoint: 50 training and 150 test series, 2 classes>
    >>> tsviz.load([[0, 1, 2], [2, 1, 0]], labels=["up", "down"]).classes
    ['down', 'up']
    """
    reading = Reading.of(options)
    require_whole("seed", seed)
    if not (isinstance(test_size, float) and 0 < test_size < 1):
        raise InputError(f"test_size must be a share between 0 and 1, not {test_size!r}.")
    if not (name is None or (isinstance(name, str) and name.strip())):
        raise InputError(f"name must be some text, not {name!r}.")
    if isinstance(source, str) and not os.path.exists(source) and archive.is_name(source):
        if test is not None or labels is not None or reading != Reading():
            raise InputError(
                f"{source} is an archive dataset, with its own classes and split. "
                "Leave out the options for reading files."
            )
        data = load_named(source)
    else:
        raw = bundles.read(source, reading, labels)
        raw.times = raw.times or _times_of_index(source, raw)
        if test is not None:
            test_raw = bundles.read(test, bundles.reading_for_test(raw, reading), test_labels)
            raw = bundles.train_and_test(raw, test_raw, bundles.file_name(source), bundles.file_name(test))
        origin = {"source": bundles.address(source), **({} if test is None else {"test": bundles.address(test)})}
        origin |= (raw.reading or reading).stated()
        for option, given in ("labels", labels), ("test_labels", test_labels):
            origin |= {} if given is None else {option: [str(label) for label in given]}
        origin |= {"test_size": test_size, "seed": int(seed)} if raw.in_test is None else {}
        data = _dataset(bundles.title(source), raw, origin, test_size, seed)
        if raw.named_as_in_archive and data.name in archive.ucr_names() and labels is None and reading == Reading():
            data = _as_the_archives(data)
    if name is not None:
        # Published figures are found by name, so another name must not bring another dataset's.
        kept = data.archive_fingerprint if name == data.name else None
        data = dataclasses.replace(data, name=name, origin=data.origin | {"name": name}, archive_fingerprint=kept)
    data = data if channels is None else data.with_channels(channels)
    data = data.on_even_grid() if even else data
    if cut is None and step is not None:
        raise InputError("step is how far apart pieces start, so it needs cut. Give both.")
    data = data if cut is None else data.cut(cut, step)
    data = data if resample is None else data.resampled(resample)
    return data.normalised() if normalise else data


def _times_of_index(source: Any, raw: Raw) -> Times | None:
    """If the source is a pandas object whose series run along its dated index."""
    if is_dated(source) and raw.series.lengths.max() == len(source):
        return Times.of_index(source.index, len(raw.series))
    return None


def load_named(name: str, status: Callable[[int], object] | None = None) -> Dataset:
    """A dataset of the catalogue, downloaded if need be. Unlike `load`, this never takes a name for a path."""
    name, folder = archive.fetch(name, status)
    path, options = (folder, {}) if name in archive.on_disk() else archive.recordings().get(name, (folder, {}))
    raw = bundles.read(Path(path), Reading.of(options), None)
    data = _dataset(name, raw, {"source": name}, 0.3, 0)
    return _as_the_archives(data) if raw.named_as_in_archive else data


def _as_the_archives(data: Dataset) -> Dataset:
    return dataclasses.replace(data, archive_fingerprint=data.fingerprint)


def as_dataset(source: DataLike) -> Dataset:
    """A dataset as it is, and anything else as `load` reads it."""
    if not isinstance(source, Dataset):
        return load(source)
    source.collection.require_finite(source.name)  # its values may have been edited in place
    return source


def as_sources(sources: Any) -> list[Any]:
    """A list of datasets, names or paths stands for several. Anything else, such as a list of series, is one."""
    several = isinstance(sources, list | tuple | Iterator | ValuesView)
    sources = list(sources) if several else sources
    return sources if several and all(isinstance(each, Dataset | str | os.PathLike) for each in sources) else [sources]


def plain_channel_names(count: int) -> tuple[str, ...]:
    return ("value",) if count == 1 else tuple(f"channel {k}" for k in range(count))


def _dataset(name: str, raw: Raw, origin: dict[str, Any], test_size: float, seed: int) -> Dataset:
    labels = None if raw.labels is None else class_labels(raw.labels, raw.notes)
    names, groups = (
        None if each is None else np.array([str(item)[:80] for item in each]) for each in (raw.names, raw.groups)
    )
    if origin.get("group", "none") != "none" and (groups is None or raw.in_test is not None):
        cause = (
            "these files come with their own split" if raw.in_test is not None else "this layout has no column for it"
        )
        raise InputError(f"The series cannot be split by group: {cause}. Leave out group.")
    if raw.in_test is not None:
        in_test = raw.in_test
        split = "as given"
    elif groups is not None:
        in_test = splits.grouped_test(labels, groups, test_size, seed)
        split = f"grouped by {origin['group']}, seed {seed}"
    else:
        in_test = splits.stratified_test(labels, len(raw.series), test_size, seed)
        split = f"stratified, seed {seed}"
    channels = tuple(raw.channels)
    if len(set(channels)) != raw.series.channels:
        channels = plain_channel_names(raw.series.channels)
    return Dataset(
        name,
        raw.series,
        labels,
        in_test,
        channels,
        names,
        groups,
        raw.facts | {"split": split},
        tuple(raw.notes),
        origin,
        preview=raw.preview,
        times=raw.times,
        marks=raw.marks,
    )
