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
from tsviz.data.options import Reading
from tsviz.data.raw import Raw, clean, combine
from tsviz.data.readers import arrays, tagged
from tsviz.data.readers.sources import SUFFIXES, File, content_of, files_of, is_files, name_of
from tsviz.data.readers.text import decode
from tsviz.errors import InputError

_SPLIT = re.compile(r"(?<![a-z])(train|test)(?:ing)?(?![a-z])", re.IGNORECASE)


def title(source: Any) -> str:
    name = PurePosixPath(file_name(source)).stem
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


def read(source: Any, options: Reading, labels: Any) -> Raw:
    if not is_files(source):
        return clean(_with_labels(arrays.read_memory(source, options), labels))
    with _naming(title(source) if isinstance(source, list | tuple) else name_of(source)):
        files = files_of(source)
    if len(files) == 1:
        raw = _read_file(files[0], options)
    elif pair := _pair(files):
        train, test = pair
        raw = train_and_test(_read_file(train, options), _read_file(test, options), str(train.path), str(test.path))
    else:
        raw = _file_a_series(files, options)
    if labels is None:
        return raw
    facts = dict(raw.facts)
    return dataclasses.replace(clean(_with_labels(raw, labels)), facts=facts)


def _with_labels(raw: Raw, labels: Any) -> Raw:
    if labels is not None:
        if np.ndim(labels) != 1:
            raise InputError("labels must list one class for each series. To name a column, use label.")
        raw.labels = list(labels)
    return raw


def train_and_test(train: Raw, test: Raw, train_name: str, test_name: str) -> Raw:
    differing = {fact for fact in ("layout", "label", "columns") if train.facts.get(fact) != test.facts.get(fact)}
    if differing and "columns" not in differing:
        raise InputError(
            f"{train_name} and {test_name} seem to be laid out differently. "
            "Name the layout and the class column (label)."
        )
    whole = combine([train, test], [train_name, test_name])
    whole.in_test = np.arange(len(whole.series)) >= len(train.series)
    stems = [PurePosixPath(name).stem for name in (train_name, test_name)]
    whole.named_as_in_archive = stems[0].endswith("_TRAIN") and stems[1].endswith("_TEST")
    return whole


def _read_file(file: File, options: Reading, one_series: bool = False) -> Raw:
    with _naming(str(file.path)):
        content = content_of(file)
        if file.suffix in (".ts", ".arff"):
            reader = tagged.read_ts if file.suffix == ".ts" else tagged.read_arff
            return clean(reader(decode(content, options.encoding), options))
        if file.suffix in (".npy", ".npz"):
            return clean(arrays.read_numpy(content, options, one_series))
        from tsviz.data.readers import parquet, tables, workbooks

        if file.suffix == ".parquet":
            return clean(tables.read_frame(parquet.parquet_as_frame(content), options, one_series), options)
        if file.suffix == ".xlsx":
            text, options = workbooks.sheet_as_text(content, options.sheet), options.but(separator="tab")
        else:
            text = decode(content, options.encoding)
        return clean(tables.read_text(text, file.path, options, one_series), options)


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


def _file_a_series(files: list[File], options: Reading) -> Raw:
    """Folders name the classes, and may sit inside or around folders named train and test."""
    require_within("series", len(files))
    folders = [[part for part in file.path.parent.parts if not _SPLIT.fullmatch(part)] for file in files]
    depth = max(map(len, folders))
    loose = [str(file.path) for file, parts in zip(files, folders, strict=True) if len(parts) < depth]
    if loose:
        raise InputError(f"{loose[0]} lies outside the class folders. Move it into one, or remove it.")
    parts = [_read_file(file, options, one_series=True) for file in files]
    for file, part in zip(files, parts, strict=True):
        if len(part.series) > 1:
            raise InputError(
                f"{file.path} holds many series, beside other files. Load it alone, or name a pair _TRAIN and _TEST."
            )
    whole = combine(parts, [str(file.path) for file in files])
    whole.names, whole.facts["layout"] = [file.path.stem for file in files], "one file a series"
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    if shared < depth and options.label is None:
        whole.labels, whole.facts["label"] = ["/".join(each[shared:]) for each in folders], "folder names"
    sides = [
        [found[1].lower() for part in file.path.parent.parts if (found := _SPLIT.fullmatch(part))] for file in files
    ]
    if all(sides) and len({side[-1] for side in sides}) == 2:
        whole.in_test = np.array([side[-1] == "test" for side in sides])
    return whole
