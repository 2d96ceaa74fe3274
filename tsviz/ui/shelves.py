"""What each browser has brought, kept in memory within one limit for all of them."""

import io
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakSet

import streamlit as st
from cachetools import LRUCache

from tsviz.data import Dataset, load
from tsviz.errors import InputError
from tsviz.ui import visitor

MOST_BYTES = 2 << 30
MOST_FILE_BYTES = 512 << 20  # of one browser
_LEAST_BYTES = 1 << 20  # what even an empty shelf counts as, so that their number is bounded too


class HeldFile(io.BytesIO):
    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = name
        self.size = len(content)


@dataclass(eq=False)
class OwnData:
    """An upload, or what the app was started with, and how this visitor has it read."""

    name: str  # in the address
    files: list[HeldFile | Path]
    options: dict[str, Any] = field(default_factory=dict)
    _read: tuple[Any, Dataset | InputError] | None = None

    @property
    def source(self) -> Any:
        """As `load` takes it."""
        return self.files[0] if len(self.files) == 1 else self.files

    def read_with(self, options: dict[str, Any]) -> Dataset | InputError:
        try:
            return load(self.source, **options)
        except InputError as error:
            error.__cause__ = error.__context__ = None  # their frames would keep the whole table in memory
            return error.with_traceback(None)

    def outcome(self) -> Dataset | InputError:
        edited = [file.stat().st_mtime_ns for file in self.files if isinstance(file, Path) and file.exists()]
        wanted = (list(self.files), edited, dict(self.options))
        read = self._read
        if read is None or read[0] != wanted:
            self._read = read = wanted, self.read_with(self.options)
        return read[1]


@dataclass(eq=False)
class _Tab:
    caches: dict[str, LRUCache[Any, Any]] = field(default_factory=dict)


@dataclass(eq=False)
class Shelf:
    upload: OwnData | None = None
    opened: OwnData | None = None
    recipe: HeldFile | None = None
    recipe_data: list[HeldFile] = field(default_factory=list)
    published_table: HeldFile | None = None
    model: HeldFile | None = None
    to_label: OwnData | None = None
    derived: dict[str, tuple[Dataset, str]] = field(default_factory=dict)  # groups or matches, and which of them
    datasets: WeakSet[Dataset] = field(default_factory=WeakSet)  # read or prepared from these files, and still in use
    tabs: WeakSet[_Tab] = field(default_factory=WeakSet)

    def file_bytes(self) -> int:
        data = [file for own in (self.upload, self.to_label) if own for file in own.files]
        files = [*data, self.recipe, *self.recipe_data, self.published_table, self.model]
        return sum(file.size for file in files if isinstance(file, HeldFile))

    def size(self) -> int:
        values = {id(data.collection): data.collection.values.nbytes for data in self.datasets}
        return max(_LEAST_BYTES, self.file_bytes() + sum(values.values()))

    def forget_results(self) -> None:
        """They hold the datasets that they came from."""
        for tab in list(self.tabs):
            tab.caches = {}


_shelves: OrderedDict[str, Shelf] = OrderedDict()  # the longest unused first
_lock = threading.RLock()


def _tab() -> _Tab:
    return st.session_state.setdefault("tab", _Tab())


def recent(name: str, size: int) -> LRUCache[Any, Any]:
    """A cache of this tab's. It is emptied when the visitor's files go."""
    return _tab().caches.setdefault(name, LRUCache(size))


def mine(create: bool = False) -> Shelf:
    """Without `create`, a visitor who has brought nothing gets an empty shelf that is not kept."""
    secret = visitor.secret()
    tab = _tab()
    with _lock:
        if secret not in _shelves and not create:
            return Shelf()
        shelf = _shelves.setdefault(secret, Shelf())
        _shelves.move_to_end(secret)
        shelf.tabs.add(tab)
        return shelf


def make_room() -> None:
    """After a shelf has grown, drop those that went unused for longest."""
    with _lock:
        total = sum(shelf.size() for shelf in _shelves.values())
        while total > MOST_BYTES and len(_shelves) > 1:
            _, dropped = _shelves.popitem(last=False)
            total -= dropped.size()
            dropped.forget_results()


def count(data: Dataset) -> None:
    """Count a dataset made from the visitor's files towards the limit, for as long as anything holds it."""
    with _lock:
        if data not in (datasets := mine().datasets):
            datasets.add(data)
            make_room()
