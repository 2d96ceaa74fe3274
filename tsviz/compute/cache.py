"""Results by content, in memory and on disk, each bounded. A fault here costs time, never a result.

diskcache and joblib's Memory both unpickle what they find, which would let whoever can write to the folder run code.
"""

import io
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import xxhash
from cachetools import LRUCache
from platformdirs import user_cache_path

from tsviz.errors import InputError
from tsviz.files import write_whole
from tsviz.version import CODE_DIGEST

Arrays = Sequence[np.ndarray]
MEMORY_BYTES = 256 << 20
_SUFFIX = ".result"


def _bytes(arrays: Arrays) -> int:
    return sum(array.nbytes + 512 for array in arrays)


_memory: LRUCache[tuple[Path, str], Arrays] = LRUCache(MEMORY_BYTES, getsizeof=_bytes)
_lock = threading.Lock()
_unswept: dict[Path, int] = {}
_bypassed = ContextVar("bypassed", default=False)


if hasattr(os, "register_at_fork"):  # or a child could inherit the lock while another thread holds it
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def folder() -> Path:
    return Path(os.environ.get("TSVIZ_CACHE_DIR") or user_cache_path("tsviz")) / "results"


def disk_limit() -> int:
    text = os.environ.get("TSVIZ_CACHE_MB") or "1024"
    if not text.isdecimal():
        raise InputError(f"TSVIZ_CACHE_MB must be a whole number of megabytes, not {text!r}.")
    return int(text) << 20


@contextmanager
def bypassed() -> Iterator[None]:
    """Compute everything afresh in this thread."""
    token = _bypassed.set(True)
    try:
        yield
    finally:
        _bypassed.reset(token)


def remember(key: Sequence[object], compute: Callable[[], Arrays], on_disk: bool = True) -> Arrays:
    """The arrays stored under `key` for this version of the code, computed if need be. The caller owns them."""
    limit = disk_limit()
    place = folder()
    if not limit or _bypassed.get():
        return compute()
    name = xxhash.xxh3_128_hexdigest(repr((CODE_DIGEST, *key)).encode())
    with _lock:
        arrays = _memory.get((place, name))
    if arrays is None:
        path = place / (name + _SUFFIX)
        if not on_disk or (arrays := _read(path)) is None:
            arrays = compute()
            if on_disk and _bytes(arrays) <= min(limit, MEMORY_BYTES) // 4:
                _write(path, arrays, limit)
        if _bytes(arrays) > MEMORY_BYTES // 4:
            return arrays
        with _lock:
            _memory[place, name] = arrays
    return [array.copy() for array in arrays]


def _read(path: Path) -> Arrays | None:
    with suppress(OSError):
        content = path.read_bytes()
        if xxhash.xxh3_128_digest(memoryview(content)[:-16]) == content[-16:]:
            stream = io.BytesIO(content)
            arrays = []
            while stream.tell() < len(content) - 16:
                arrays.append(np.load(stream))
            with suppress(OSError):
                os.utime(path)
            return arrays
    return None


def _write(path: Path, arrays: Arrays, limit: int) -> None:
    stream = io.BytesIO()
    for array in arrays:
        np.save(stream, array)
    stream.write(xxhash.xxh3_128_digest(stream.getvalue()))
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, stream.getvalue())
        # Listing the folder is slow, so it is done at the first write and then each 32nd of the limit.
        _unswept[path.parent] = _unswept.get(path.parent, limit) + stream.tell()
        if _unswept[path.parent] > limit // 32:
            _unswept[path.parent] = 0
            _shrink(limit - limit // 32)


def _entries() -> list[tuple[float, int, str]]:
    entries = []
    with suppress(OSError), os.scandir(folder()) as listing:
        for entry in listing:
            if entry.name.endswith((_SUFFIX, ".part")):
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    return entries


def _shrink(room: int) -> None:
    for _, size, path in sorted(_entries(), reverse=True):
        room -= max(size, 4096)
        if room < 0:
            with suppress(OSError):
                os.unlink(path)


def usage() -> tuple[int, int]:
    """The number of results on disk, and their bytes."""
    entries = _entries()
    return len(entries), sum(size for _, size, _ in entries)


def clear() -> None:
    with _lock:
        _memory.clear()
    _shrink(0)
