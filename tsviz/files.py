"""Writing files so that a crash never leaves half of one."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from tsviz.errors import InputError


def write_whole(path: Path, content: bytes | Iterable[bytes], durable: bool = False) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose a folder that exists and has room.") from error
    finally:
        if os.path.exists(partial):
            partial.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}. Choose another.") from error
