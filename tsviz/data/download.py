"""Downloading an archive dataset through aeon, so that only a whole one is ever kept.

aeon has no time limit, checksum or way to cancel, so it runs in a process of its own: this module.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tsviz.errors import InputError

STALL_SECONDS = 60.0
_ZENODO = "https://zenodo.org"


def download(name: str, parent: Path, status: Callable[[int], object] | None = None) -> Path:
    """`status` gets the bytes so far, a few times a second, and may raise to cancel."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=parent, prefix=".") as partial:
            _run_worker(name, Path(partial), status)
            if not (parent / name).exists():  # another process may have been quicker
                (Path(partial) / name).rename(parent / name)
    except OSError as error:
        if not (parent / name).exists():
            raise InputError(
                f"{name} could not be downloaded ({error.strerror or error}); to supply it by hand, put "
                f"{name}_TRAIN.tsv and {name}_TEST.tsv in a folder named {name} inside the "
                "folder that TSVIZ_DATA points to."
            ) from error
    return parent / name


def _run_worker(name: str, folder: Path, status: Callable[[int], object] | None) -> None:
    command = [sys.executable, "-P", "-m", __name__, name, str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as worker:
        try:
            size, grown = 0, time.monotonic()
            while worker.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(0.2)
                if (now := sum(path.stat().st_size for path in folder.glob("*/*"))) != size:
                    size, grown = now, time.monotonic()
                if time.monotonic() - grown > STALL_SECONDS:
                    raise OSError("the server stopped answering")
                if status:
                    status(size)
        finally:
            worker.kill()
        if worker.returncode:
            raise OSError(worker.communicate()[0].strip() or "the downloader failed")


def _fetch_and_verify(name: str, folder: Path) -> None:
    import urllib.request

    from aeon.datasets import load_classification
    from aeon.datasets.tsc_datasets import tsc_zenodo

    class Mirror(urllib.request.BaseHandler):
        handler_order = 0

        def https_request(self, request: Any) -> Any:
            request.full_url = request.full_url.replace(_ZENODO, os.environ.get("TSVIZ_MIRROR") or _ZENODO, 1)
            return request

    urllib.request.install_opener(urllib.request.build_opener(Mirror))
    with suppress(Exception):  # aeon also parses the files, and may fail on good ones; the checksums decide
        load_classification(name, extract_path=str(folder))
    with urllib.request.urlopen(f"{_ZENODO}/api/records/{tsc_zenodo[name]}", timeout=30) as response:
        checksums = {entry["key"]: entry["checksum"].partition(":") for entry in json.load(response)["files"]}
    for file_name in {f"{name}_TRAIN.ts", f"{name}_TEST.ts", *checksums}:
        path = folder / name / file_name
        if (
            not path.is_file()
            or hashlib.new(checksums[file_name][0], path.read_bytes()).hexdigest() != checksums[file_name][2]
        ):
            raise ValueError(f"{file_name} did not arrive whole")


if __name__ == "__main__":
    try:
        _fetch_and_verify(sys.argv[1], Path(sys.argv[2]))
    except (OSError, ValueError) as failure:
        print("the archive cannot be reached" if isinstance(failure, OSError) else failure)
        sys.exit(1)
