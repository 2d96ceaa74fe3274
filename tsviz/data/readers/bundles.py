"""What a set of files amounts to: one table, a train and test pair, or one file a series."""

import dataclasses
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.raw import Raw, clean, combine
from tsviz.data.readers import arff, array_files, arrays, companions, tagged
from tsviz.data.readers.sources import SUFFIXES, File, content_of, files_of, is_files, name_of
from tsviz.data.readers.text import decode
from tsviz.errors import InputError

_SPLIT = re.compile(r"(?<![a-z])(train|test)(?:ing)?(?![a-z])", re.IGNORECASE)
_TAGGED = {".ts": tagged.read_ts, ".tsf": tagged.read_tsf, ".arff": arff.read_arff}
_ARRAYS = {".npy": array_files.numpy_arrays, ".npz": array_files.numpy_arrays, ".mat": array_files.matlab_arrays}


def title(source: Any) -> str:
    name = PurePosixPath(file_name(source).removesuffix(".gz")).stem
    return _SPLIT.sub("", name).strip("_- .") or name


def file_name(source: Any) -> str:
    return name_of(source[0] if isinstance(source, list | tuple) else source) if is_files(source) else "data"


def address(source: Any) -> Any:
    """What a recipe records so that the source can be found again; None for data in memory."""
    if not is_files(source):
        return None
    if isinstance(source, list | tuple):
        return [address(each) for each in source] if len(source) > 1 else address(source[0])
    return name_of(source) if isinstance(source, io.IOBase) else os.fspath(source)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not error.args[0].startswith(f"{name}: "):
            error.args = (f"{name}: {error.args[0]}", *error.args[1:])
        raise


def read(source: Any, reading: Reading, labels: Any) -> Raw:
    if not is_files(source):
        return clean(_with_labels(arrays.read_memory(source, reading), labels), reading)
    with _naming(title(source) if isinstance(source, list | tuple) else name_of(source)):
        files = files_of(source)
    notes: list[str] = []
    if not (pair := _pair(files)):
        files = companions.without_prose(files, notes)
    if pair:
        train = _read_file(pair[0], reading)
        test = _read_file(pair[1], reading_for_test(train, reading) if pair[0].suffix == pair[1].suffix else reading)
        raw = train_and_test(train, test, str(pair[0].path), str(pair[1].path))
    else:
        raw = _read_file(files[0], reading) if len(files) == 1 else _file_a_series(files, reading)
    raw.notes += notes
    if labels is None:
        return raw
    facts = dict(raw.facts)
    return dataclasses.replace(clean(_with_labels(raw, labels), reading), facts=facts)


def _with_labels(raw: Raw, labels: Any) -> Raw:
    if labels is not None:
        if np.ndim(labels) != 1:
            raise InputError("labels must list one class for each series. To name a column, use label.")
        raw.labels = list(labels)
    return raw


def reading_for_test(train: Raw, given: Reading) -> Reading:
    """The columns have the roles that they have in training, but the file may be written in another way."""
    own = {name: getattr(given, name) for name in ("header", "encoding", "separator", "decimal")}
    return dataclasses.replace(train.reading or given, **own)


def train_and_test(train: Raw, test: Raw, train_name: str, test_name: str) -> Raw:
    whole = combine([train, test], [train_name, test_name])
    whole.in_test = np.arange(len(whole.series)) >= len(train.series)
    whole.reading, whole.preview = train.reading, train.preview
    stems = [PurePosixPath(name).stem for name in (train_name, test_name)]
    whole.named_as_in_archive = stems[0].endswith("_TRAIN") and stems[1].endswith("_TEST")
    return whole


def _read_file(file: File, reading: Reading, one_series: bool = False) -> Raw:
    notes: list[str] = []
    with _naming(str(file.path)):
        content = content_of(file)
        if file.suffix in _TAGGED:
            raw = _TAGGED[file.suffix](decode(content, reading.encoding, notes), reading)
        elif file.suffix in _ARRAYS:
            raw = arrays.read_arrays(_ARRAYS[file.suffix](content), reading, one_series, file.suffix == ".mat")
        else:
            from tsviz.data.readers import parquet, tables, workbooks

            if file.suffix == ".parquet":
                raw = tables.read_frame(parquet.parquet_as_frame(content), reading, one_series)
            elif file.suffix == ".xlsx":
                text = workbooks.sheet_as_text(content, reading.sheet)
                raw = tables.read_text(text, file.path, reading.but(separator="tab"), one_series)
            else:
                raw = tables.read_text(
                    decode(content, reading.encoding, notes), file.path, reading, one_series, content
                )
        raw.notes += notes
        return clean(raw, reading)


def _pair(files: list[File]) -> tuple[File, File] | None:
    """The archive's folders hold one pair in several formats, and variants with longer names."""
    sides: dict[tuple[str, str], dict[str, File]] = {}
    for file in files:
        if found := list(_SPLIT.finditer(file.path.stem)):
            rest = file.path.stem[: found[-1].start()] + file.path.stem[found[-1].end() :]
            shared = str(file.path.parent / (rest.strip("_- .") or "_"))
            sides.setdefault((shared, file.suffix), {})[found[-1][1].lower()] = file
    pairs = sorted(
        (key for key in sides if len(sides[key]) == 2), key=lambda key: (len(key[0]), [*SUFFIXES, key[1]].index(key[1]))
    )
    if not pairs:
        both = {found.lower(): file for file in files for found in _SPLIT.findall(str(file.path))[-1:]}
        return (both["train"], both["test"]) if len(both) == len(files) == 2 else None
    stem = pairs[0][0]
    if others := [name for name, _ in pairs if not re.fullmatch(re.escape(stem) + r"(_eq|_nmv|Dimension\d+)*", name)]:
        if all(re.search(r"\d$", name) for name, _ in pairs) and len(pairs) * 2 > len(files) // 2 and len(files) > 4:
            return None  # numbered recordings, such as a/train_1.csv and a/test_1.csv
        raise InputError(f"There are several train and test pairs, such as {stem} and {others[0]}. Load one of them.")
    return sides[pairs[0]]["train"], sides[pairs[0]]["test"]


def _file_a_series(files: list[File], reading: Reading) -> Raw:
    """Folders name the classes, and may sit inside or around folders named train and test."""
    require_within("series", len(files))
    table = companions.label_table(files)
    labels = None
    files = [file for file in files if file is not table]
    if table and reading.label != NONE:
        with _naming(str(table.path)):
            labels = companions.classes_of(files, table, reading)
            reading = dataclasses.replace(reading, label=None)
    folders = [[part for part in file.path.parent.parts if not _SPLIT.fullmatch(part)] for file in files]
    depth = max(map(len, folders))
    loose = [str(file.path) for file, parts in zip(files, folders, strict=True) if len(parts) < depth]
    if loose:
        raise InputError(f"{loose[0]} lies outside the class folders. Move it into one, or remove it.")
    parts = [_read_file(file, reading, one_series=True) for file in files]
    for file, part in zip(files, parts, strict=True):
        if len(part.series) > 1:
            raise InputError(
                f"{file.path} holds many series, beside other files. Load it alone, or name a pair _TRAIN and _TEST."
            )
    whole = combine(parts, [str(file.path) for file in files])
    whole.names, whole.facts["layout"] = [file.path.stem for file in files], "one file a series"
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    if table and labels:
        whole.labels, whole.facts["label"] = labels, str(table.path)
    elif shared < depth and reading.label is None:
        whole.labels, whole.facts["label"] = ["/".join(each[shared:]) for each in folders], "folder names"
    sides = [
        [found[1].lower() for part in file.path.parent.parts if (found := _SPLIT.fullmatch(part))] for file in files
    ]
    if all(sides) and len({side[-1] for side in sides}) == 2:
        whole.in_test = np.array([side[-1] == "test" for side in sides])
    return whole
