"""Arrays, in memory or in .npy and .npz files. Pickles are never loaded."""

import io
import math
from typing import Any

import numpy as np

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.raw import Raw
from tsviz.data.readers.sources import open_zip, readable
from tsviz.errors import InputError, unknown
from tsviz.series import Collection, as_numbers, stack

_LABEL_NAMES = ("y", "label", "labels", "class", "classes", "target", "targets")


def _place(index: int) -> str:
    return f"Series {index}"


def read_memory(source: Any, options: Reading) -> Raw:
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        from tsviz.data.readers import tables

        return tables.read_frame(source, options)
    if isinstance(source, dict) or not np.iterable(source):
        raise InputError(
            f"A {type(source).__name__} cannot be loaded. "
            "Give a name, a path, an array, a list of series or a DataFrame."
        )
    if getattr(source, "ndim", 1) > 1 or not len(members := list(source)) or np.isscalar(members[0]):
        return _of_array(as_numbers(source, "The data").copy(), options)
    series = [np.atleast_2d(as_numbers(each, _place(index))) for index, each in enumerate(members)]
    if any(each.ndim > 2 for each in series):
        raise InputError("A series is 1-D, or (channels, time). Some have more dimensions.")
    return Raw(stack(series, _place), _place, facts={"layout": "array"})


def _of_array(array: np.ndarray, options: Reading) -> Raw:
    if not 1 <= array.ndim <= 3 or not array.size:
        raise InputError(f"The array has shape {array.shape}. Give (series, time) or (series, channels, time).")
    if options.layout == "columns":
        array = array.T if array.ndim < 3 else array.transpose(0, 2, 1)
    labels = None
    if options.label not in (None, NONE):
        if array.ndim != 2 or options.label not in ("first", "last"):
            raise InputError(
                "In an array, the class can be the first or last column of a 2-D array (label: first or last)."
            )
        labels, array = (array[:, 0], array[:, 1:]) if options.label == "first" else (array[:, -1], array[:, :-1])
    block = array.reshape(1, 1, -1) if array.ndim == 1 else array[:, None] if array.ndim == 2 else array
    return Raw(
        Collection.of_block(block), _place, None if labels is None else labels.tolist(), facts={"layout": "array"}
    )


def _npy(stream: Any) -> np.ndarray:
    with readable("a NumPy array"):
        formats = np.lib.format
        shape, _, dtype = (
            formats.read_array_header_1_0 if formats.read_magic(stream) == (1, 0) else formats.read_array_header_2_0
        )(stream)
        if dtype.hasobject:
            raise InputError(
                "It holds pickled objects, which could run code and are never loaded. "
                "Save numbers padded with NaN, and labels as text."
            )
        require_within("values", math.prod(shape) * max(1, dtype.itemsize // 8))
        stream.seek(0)
        return formats.read_array(stream, allow_pickle=False)


def read_numpy(content: bytes, options: Reading, one_series: bool) -> Raw:
    if content.startswith(b"PK"):
        return _read_npz(content, options)
    array = as_numbers(_npy(io.BytesIO(content)), "Its content")
    if one_series and array.ndim == 2:
        return _of_array((array if len(array) <= array.shape[1] else array.T)[None], Reading())
    if array.ndim == 2 and options.label is None and options.layout is None and array.shape[1] > 2:
        whole = (array == np.round(array)).all(axis=0)
        for side, column in ("first", 0), ("last", -1):
            if whole[column] and not whole[1:-1].any() and np.ptp(array[:, column]):
                raw = _of_array(array, Reading(label=side))
                raw.facts["label"] = side
                return raw
    return _of_array(array, options)


def _read_npz(content: bytes, options: Reading) -> Raw:
    """Series and labels under the usual names, such as X and y, or X_train, y_train, X_test and y_test."""
    archive = open_zip(content)
    with readable("an .npz archive"):
        arrays = {name.removesuffix(".npy"): _npy(archive.open(name)) for name in archive.namelist()}
    if options.sheet is not None and options.sheet not in arrays:
        raise unknown("array", options.sheet, arrays)
    split = options.sheet is None and all(any(side in name.lower() for name in arrays) for side in ("train", "test"))
    parts = [
        _npz_part({name: array for name, array in arrays.items() if side in name.lower()}, side, options)
        for side in (("train", "test") if split else ("",))
    ]
    if not split:
        return parts[0]
    train, test = parts
    if (train.labels is None) != (test.labels is None):
        raise InputError("Only one of its two splits has labels. Give both or neither.")
    labels = None if train.labels is None else [*train.labels, *(test.labels or ())]
    series = stack([*train.series, *test.series], _place)
    return Raw(series, _place, labels, in_test=np.arange(len(series)) >= len(train.series), facts=train.facts)


def _npz_part(arrays: dict[str, np.ndarray], side: str, options: Reading) -> Raw:
    blocks = (
        [options.sheet]
        if options.sheet
        else [name for name, array in arrays.items() if array.ndim > 1 or len(arrays) == 1]
    )
    if len(blocks) != 1:
        raise InputError(
            f"It is unclear which of its arrays ({', '.join(list(arrays)[:8])}) holds the series. Name it (sheet)."
        )
    raw = _of_array(as_numbers(arrays[blocks[0]], f"Its array {blocks[0]}"), Reading(layout=options.layout))
    fitting = [name for name, array in arrays.items() if name != blocks[0] and array.size == len(raw.series)]
    named = [
        name
        for name in arrays
        if name.lower().replace(side, "").strip("_") in ([options.label.lower()] if options.label else _LABEL_NAMES)
    ]
    if options.label == NONE or not (named or fitting or options.label):
        return raw
    if not named and (options.label or len(fitting) > 1):
        raise InputError(
            f"It is unclear which of its arrays ({', '.join(list(arrays)[:8])}) holds the classes. Name it (label)."
        )
    name = (named or fitting)[0]
    if arrays[name].size != len(raw.series):
        raise InputError(
            f"Its array {name} has {arrays[name].size} labels for {len(raw.series)} series. Give one label a series."
        )
    with readable("labels"):
        raw.labels, raw.facts["label"] = arrays[name].astype(str).ravel().tolist(), name
    return raw
