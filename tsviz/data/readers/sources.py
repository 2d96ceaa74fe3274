"""Files, folders, zips and uploads, all as named bytes. Nothing is ever unpacked to disk."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from tsviz.data.limits import LIMITS, require_within
from tsviz.errors import InputError

# In order of preference, where one dataset comes in several.
SUFFIXES = (".tsv", ".ts", ".csv", ".txt", ".arff", ".tsf", ".parquet", ".npz", ".npy", ".mat", ".xlsx", ".dat")


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@contextmanager
def readable(kind: str) -> Iterator[None]:
    """Libraries raise anything at all on damaged bytes."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        detail = (str(error).splitlines() or [type(error).__name__])[0][:120]
        raise InputError(
            f"It cannot be read as {kind} ({detail}). Check that it is whole, or save it again."
        ) from error


def open_zip(content: bytes) -> zipfile.ZipFile:
    with readable("a zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(content))
    require_within("files", len(archive.infolist()))
    require_within("bytes when unpacked", sum(member.file_size for member in archive.infolist()))
    return archive


def content_of(file: File) -> bytes:
    require_within("bytes", file.size)
    with readable("a file"):
        content = file.read()
    if not content:
        raise InputError("The file is empty.")
    return content


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # never more than it declared


def _gunzipped(file: File) -> File:
    if file.suffix != ".gz":
        return file
    with readable("a gzip file"), gzip.open(io.BytesIO(content_of(file))) as stream:
        size = stream.seek(LIMITS["bytes when unpacked"] + 1)  # counts, and keeps nothing
    require_within("bytes when unpacked", size)
    return File(file.path.with_suffix(""), size, lambda: gzip.decompress(file.read()))


def _data_files(files: list[File]) -> list[File]:
    """Without what systems and authors leave beside data, and in natural order."""
    kept = [
        file
        for file in files
        if not any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in file.path.parts)
        and file.path.stem.lower() not in ("readme", "license", "licence")
    ]
    known = [file for file in kept if PurePosixPath(file.path.name.lower().removesuffix(".gz")).suffix in SUFFIXES]
    bare = [file for file in kept if file.path.name and not file.suffix]
    kept, size = [], 0
    for file in known + bare if len(bare) > len(known) else known:  # a few without an ending are not the data
        kept.append(_gunzipped(file))
        require_within("bytes when unpacked", size := size + kept[-1].size)
    if not kept:
        raise InputError(f"It holds no data file. These are read: {', '.join(SUFFIXES)}.")
    return sorted(kept, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file.path)))


def _on_disk(path: Path, name: str) -> File:
    if not path.is_file():
        raise InputError("There is no such file or folder. Check the path.")
    return File(PurePosixPath(name), path.stat().st_size, path.read_bytes)


def _folder(root: Path) -> list[File]:
    files = []
    for folder, children, names in os.walk(root):
        children[:] = [child for child in children if not child.startswith(".")]
        paths = [Path(folder, name) for name in names]
        files += [_on_disk(path, path.relative_to(root).as_posix()) for path in paths if path.is_file()]
        require_within("files", len(files))
    return _data_files(files)


def is_files(source: Any) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and all(isinstance(each, str | os.PathLike | io.IOBase) for each in source)
    return isinstance(source, str | os.PathLike | io.IOBase)


def name_of(source: Any) -> str:
    return os.path.basename(
        str(getattr(source, "name", "data.csv")) if isinstance(source, io.IOBase) else os.path.abspath(source)
    )


def single_file(source: Any) -> File:
    """A path or an open file as it is, whatever its ending."""
    if isinstance(source, io.IOBase):
        content = source.getvalue() if hasattr(source, "getvalue") else source.read()
        content = content.encode() if isinstance(content, str) else content
        return File(PurePosixPath(name_of(source)), len(content), lambda: content)
    with readable("a path"):
        path = Path(source).expanduser()
        return _on_disk(path, path.name)


def files_of(source: Any) -> list[File]:
    if isinstance(source, list | tuple):
        return [file for each in source for file in files_of(each)]
    with readable("a path"):
        if not isinstance(source, io.IOBase) and (path := Path(source).expanduser()).is_dir():
            return _folder(path)
    file = single_file(source)
    if file.suffix != ".zip":
        return [_gunzipped(file)]
    archive = open_zip(content_of(file))
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    return _data_files(
        [
            File(PurePosixPath(each.filename.replace("\\", "/")), each.file_size, partial(_member, archive, each))
            for each in members
        ]
    )
