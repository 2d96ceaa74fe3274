"""Where the app gets data: the catalogue, by name only, and each visitor's own upload. Never a path."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache, cached

from tsviz.classifiers.base import training_scale
from tsviz.data import Dataset, archive, load, load_named
from tsviz.errors import InputError
from tsviz.measures import Scale

UPLOAD = "~upload"


@dataclass
class Upload:
    """Lives in one visitor's session, and nowhere else."""

    files: list[io.BytesIO]
    options: dict[str, Any] = field(default_factory=dict)
    _read: tuple[dict[str, Any], Dataset | InputError] | None = None

    def outcome(self) -> Dataset | InputError:
        if self._read is None or self._read[0] != self.options:
            try:
                self._read = dict(self.options), load(self.files, **self.options)
            except InputError as error:
                self._read = dict(self.options), error.with_traceback(None)
        return self._read[1]


def upload() -> Upload | None:
    return st.session_state.get("upload")


def names() -> list[str]:
    return [UPLOAD] * (upload() is not None) + archive.names()


def describer() -> Callable[[str], str]:
    present = archive.on_disk()
    return lambda name: "Your upload" if name == UPLOAD else name if name in present else f"{name} (download)"


def _size(data: Dataset) -> int:
    return data.collection.values.nbytes


@cached(LRUCache(512 << 20, getsizeof=_size), lock=threading.Lock())
def _read_named(name: str, _changed: Any) -> Dataset:
    return load_named(name)


def named(name: str, notice: Any = None) -> Dataset:
    def status(size: int) -> None:
        notice.info(f"Downloading {name}: {size / 1e6:.1f} MB so far.")

    name, folder = archive.fetch(name, status if notice else None)
    return _read_named(
        name, (folder, max((path.stat().st_mtime_ns for path in folder.iterdir() if path.exists()), default=0))
    )


def dataset(name: str, notice: Any = None) -> Dataset:
    if name != UPLOAD:
        return named(name, notice)
    files = upload()
    outcome = files.outcome() if files else InputError("There is no upload. Add your file on the Dataset page.")
    if isinstance(outcome, InputError):
        raise outcome.with_traceback(None)
    return outcome


def prepared(data: Dataset, steps: list[tuple[str, dict[str, Any]]]) -> Dataset:
    recent = st.session_state.setdefault("prepared", LRUCache(2))
    if (key := (data, repr(steps))) not in recent:
        recent[key] = data.replay(steps)
    return recent[key]


def scale_of(data: Dataset, steps: list[tuple[str, dict[str, Any]]]) -> Scale:
    """Of the prepared training split. The ordinary scale if preparing fails, which the page then reports."""
    recent = st.session_state.setdefault("scales", LRUCache(2))
    if (key := (data, repr(steps))) not in recent:
        try:
            recent[key] = training_scale(prepared(data, steps))
        except InputError:
            return Scale()
    return recent[key]


def for_recipe(options: dict[str, Any]) -> Dataset:
    """A recipe's source is a name in the catalogue, or else stands for the visitor's upload."""
    source, files = options.pop("source"), upload()
    if not options and source in archive.names():
        return named(source)
    if files is None:
        raise InputError(
            f"This recipe was made from {source or 'data in memory'}. "
            "Upload that data on the Dataset page, then come back."
        )
    options.pop("test", None)
    return load(files.files, **options)
