"""A results folder: a small versioned file for each finished cell, and one for each dataset's splits."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from tsviz.errors import InputError
from tsviz.files import make_folder, write_whole
from tsviz.migrations import cell_from_format_1
from tsviz.version import __version__

FORMAT = 2
_CELL = ".cell.json"
_SPLITS = ".splits.json"


@dataclass(frozen=True)
class Cell:
    """One method's score on one split of one dataset."""

    dataset: str
    fingerprint: str  # of the data with this cell's split
    resample: int
    method: str  # its label in the run
    spec: str
    literal_spec: str
    edition: str
    code: str | None  # a digest of all the code that ran; None if that is not known
    accuracy: float = 0.0
    seconds: float = 0.0
    learned: str | None = None
    tsviz: str = __version__

    def __post_init__(self) -> None:
        if not (0 <= self.accuracy <= 1 and self.seconds >= 0):
            raise ValueError("not a score")


@dataclass(frozen=True)
class Splits:
    """A dataset as one run prepared and resampled it: one row of a benchmark's table."""

    dataset: str
    fingerprints: list[str]  # of each split, the given one first
    resamples: int
    preparation: str = ""
    seed: int = 0
    as_published: bool | None = None  # it is the archive's dataset, unchanged; None if that is not known
    rough_fingerprints: list[str] = dataclasses.field(default_factory=list)  # by which cells of format 1 find it


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def create(self) -> None:
        make_folder(self.folder)

    def _path(self, item: Cell | Splits) -> Path:
        if isinstance(item, Cell):
            key = [item.dataset, item.fingerprint, item.spec, item.edition]
            suffix = _CELL
        else:
            key = [item.dataset, *item.fingerprints]
            suffix = _SPLITS
        return self.folder / (xxhash.xxh3_128_hexdigest(json.dumps(key).encode()) + suffix)

    def put(self, item: Cell | Splits) -> None:
        content = json.dumps({"format": FORMAT, **dataclasses.asdict(item)}, indent=1).encode()
        write_whole(self._path(item), content, durable=True)

    def finished(self, wanted: Cell) -> Cell | None:
        """The stored score for this cell, if it is whole and the very same code made it."""
        stored = _read(self._path(wanted), Cell)
        if stored and wanted.code and (stored.code, stored.tsviz) == (wanted.code, wanted.tsviz):
            return dataclasses.replace(stored, method=wanted.method, resample=wanted.resample)
        return None

    def _all(self, suffix: str, kind: type) -> list[Any]:
        found = {path: _read(path, kind) for path in sorted(self.folder.glob("*" + suffix))}
        if damaged := [path.name for path, item in found.items() if item is None]:
            raise InputError(f"{damaged[0]} in {self.folder} is damaged. Remove it, and run the benchmark again.")
        return list(found.values())

    def cells(self) -> list[Cell]:
        return sorted(self._all(_CELL, Cell), key=lambda cell: (cell.dataset, cell.method, cell.resample))

    def splits(self) -> list[Splits]:
        return self._all(_SPLITS, Splits)


def _read(path: Path, kind: type) -> Any:
    """None if the file is missing or damaged."""
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format")) in range(1, FORMAT + 1):
            return kind(**(cell_from_format_1(fields) if version == 1 else fields))
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None
    raise InputError(f"{path.name} has results format {version}, and this tsviz reads up to {FORMAT}. Upgrade tsviz.")
