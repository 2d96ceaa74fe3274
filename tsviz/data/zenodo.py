"""Fetching an archive dataset from its Zenodo record, so that only a whole, verified one is ever seen."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tsviz.data.download import ZENODO, DownloadError, RefusedError, download
from tsviz.errors import InputError
from tsviz.files import make_folder, write_whole


@dataclass(frozen=True)
class _ListedFile:
    name: str
    url: str
    md5: str

    def matches(self, content: bytes) -> bool:
        return hashlib.md5(content, usedforsecurity=False).hexdigest() == self.md5


def fetch_dataset(name: str, record: int, parent: Path, status: Callable[[int], object]) -> Path:
    """The new folder in `parent`. `status` gets the bytes so far, a few times a second, and may raise to cancel."""
    make_folder(parent)
    contents: dict[str, bytes] = {}

    def report(size: int) -> None:
        status(size + sum(map(len, contents.values())))

    try:
        # The checksums come first, so that nothing is fetched which could not then be verified.
        for file in _train_and_test(name, record, lambda _: report(0)):
            contents[file.name] = _verified(file, parent / f".{file.name}", report)
    except DownloadError as error:
        raise InputError(
            f"{name} could not be downloaded: {error.cause}. {error.remedy}. To supply it by hand, put "
            f"{name}_TRAIN.tsv and {name}_TEST.tsv in a folder named {name} inside the "
            "folder that TSVIZ_DATA points to."
        ) from error
    _write_folder(parent / name, contents)
    for file_name in contents:
        with suppress(OSError):  # another process may have removed it, or have it open
            (parent / f".{file_name}").unlink()
    return parent / name


def _train_and_test(name: str, record: int, status: Callable[[int], object]) -> list[_ListedFile]:
    """A record also holds variants, of equal length or with gaps filled, which are not wanted."""
    try:
        reply = download(f"{ZENODO}/api/records/{record}", status)
    except RefusedError as error:
        raise DownloadError(
            f"when asked for the checksums, {error.cause}", "Try again later, or set TSVIZ_MIRROR to a mirror"
        ) from error
    try:
        entries = {entry["key"]: entry for entry in json.loads(reply)["files"]}
        return [
            _ListedFile(key, str(entries[key]["links"]["self"]), str(entries[key]["checksum"]).removeprefix("md5:"))
            for key in (f"{name}_TRAIN.ts", f"{name}_TEST.ts")
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise DownloadError(
            "the reply does not list its TRAIN and TEST files", "Sign in if your network asks for that, and try again"
        ) from error


def _verified(file: _ListedFile, kept: Path, status: Callable[[int], object]) -> bytes:
    """A file that arrived whole waits in `kept`, so a failure of the other one does not cost it."""
    with suppress(OSError):
        if file.matches(content := kept.read_bytes()):
            return content
    content = download(file.url, status)
    if not file.matches(content):
        raise DownloadError(f"{file.name} does not match its checksum", "Try again, on another network if it recurs")
    write_whole(kept, content)
    return content


def _write_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """It is filled under a hidden name and then renamed, so the catalogue never lists half of it."""
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as hidden:
            filled = Path(hidden) / folder.name
            filled.mkdir()
            for file_name, content in contents.items():
                write_whole(filled / file_name, content, durable=True)
            filled.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # if it is, another process was quicker
            raise InputError(
                f"Cannot write {folder}: {error.strerror}. Set TSVIZ_CACHE_DIR to another folder."
            ) from error
