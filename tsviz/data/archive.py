"""The catalogue of named datasets: folders under `TSVIZ_DATA`, aeon's bundled sets, and the UCR archive."""

import importlib.util
import os
import runpy
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from tsviz.errors import unknown

_REGRESSION_SETS = ("CardanoSentiment", "Covid3Month")
EXAMPLE_RECORDING = "InternalBleeding"  # a pig's arterial blood pressure, from the UCR anomaly archive
# Long recordings that aeon bundles: each one's file, and how that is read.
_RECORDINGS = {
    EXAMPLE_RECORDING: (
        "KDD-TSAD_135/135_UCR_Anomaly_InternalBleeding16_TEST.csv",
        {"layout": "columns", "skip": ["timestamp", "is_anomaly"]},
    )
}


def _aeon_datasets() -> Path:
    """Found without importing aeon, which takes seconds."""
    spec = importlib.util.find_spec("aeon")
    assert spec and spec.origin, "aeon is a dependency"
    return Path(spec.origin).parent / "datasets"


@cache
def aeon_tables() -> dict[str, Any]:
    """aeon's lists of datasets and its table of Zenodo records, by their names there."""
    return runpy.run_path(str(_aeon_datasets() / "tsc_datasets.py"))


def ucr_names() -> tuple[str, ...]:
    return tuple(aeon_tables()["univariate"])


@cache
def _bundled() -> dict[str, Path]:
    folders = (path.parent for path in (_aeon_datasets() / "data").glob("*/*_TEST.ts"))
    return {folder.name: folder for folder in folders if folder.name not in _REGRESSION_SETS}


def recordings() -> dict[str, tuple[Path, dict[str, Any]]]:
    """Each bundled recording's file, and the options that it is read with."""
    return {name: (_aeon_datasets() / "data" / file, options) for name, (file, options) in _RECORDINGS.items()}


def downloads_folder() -> Path:
    return Path(os.environ.get("TSVIZ_CACHE_DIR") or user_cache_path("tsviz")) / "datasets"


def on_disk() -> dict[str, Path]:
    found = dict(_bundled())
    for parent in filter(None, (str(downloads_folder()), os.environ.get("TSVIZ_DATA"))):
        with suppress(OSError), os.scandir(os.path.expanduser(parent)) as entries:
            found |= {
                entry.name: Path(entry.path)
                for entry in entries
                if entry.is_dir() and not entry.name.startswith((".", "_"))
            }
    return dict(sorted(found.items(), key=lambda item: item[0].casefold()))


def names() -> list[str]:
    """Those on disk, then the rest of the archive."""
    return list(dict.fromkeys([*on_disk(), *recordings(), *sorted(ucr_names(), key=str.casefold)]))


def is_name(text: str) -> bool:
    """Whether `text` is meant as a dataset's name and not as a path."""
    return text in on_disk() or text.replace("_", "").replace("-", "").isalnum()


def fetch(name: str, status: Callable[[int], object] | None = None) -> tuple[str, Path]:
    """The dataset's proper name and its folder."""
    known = names()
    name = name if name in known else next((each for each in known if each.casefold() == name.casefold()), name)
    if name not in known:
        raise unknown("file or dataset", name, known)
    if folder := on_disk().get(name):
        return name, folder
    if name in recordings():
        return name, recordings()[name][0].parent
    from tsviz.data.zenodo import fetch_dataset  # late, as it brings the HTTP library

    return name, fetch_dataset(name, aeon_tables()["tsc_zenodo"][name], downloads_folder(), status or (lambda _: None))
