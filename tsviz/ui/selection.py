"""The series that the user has selected. They are kept in the address, by their own numbers."""

import base64
import zlib

import numpy as np

from tsviz.data import Dataset
from tsviz.ui import state

_MOST_SPELLED_OUT = 30
_PACKED = "z"
_MOST_BYTES = 1 << 20


def _parse(text: str) -> list[int]:
    if not text.startswith(_PACKED):
        return [int(each) for each in text.split(",")]
    try:
        gaps = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text[1:]), _MOST_BYTES)
    except zlib.error as error:
        raise ValueError(text) from error
    return np.frombuffer(gaps, "<u4").cumsum().tolist()


def selected(data: Dataset) -> list[int]:
    """Their places in `data`, in the order in which they were picked."""
    places = {number: place for place, number in enumerate(data.numbers.tolist())}
    numbers: list[int] = state.read("selected", [], _parse)
    return [places[number] for number in dict.fromkeys(numbers) if number in places]


def select(data: Dataset, series: np.ndarray, add: bool) -> None:
    """Adding a single series that is already selected takes it away."""
    before = selected(data) if add else []
    picked = series.tolist()
    if len(picked) == 1 and picked[0] in before:
        before.remove(picked.pop())
    numbers = data.numbers[list(dict.fromkeys([*before, *picked]))]
    if not len(numbers):
        state.forget("selected".__eq__)
    elif len(numbers) <= _MOST_SPELLED_OUT:
        state.put(selected=numbers.tolist())
    else:
        gaps = np.diff(np.sort(numbers), prepend=0).astype("<u4")
        state.put(selected=_PACKED + base64.urlsafe_b64encode(zlib.compress(gaps.tobytes())).decode())
