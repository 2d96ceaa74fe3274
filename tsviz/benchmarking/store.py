"""A results folder: one small, versioned, self-describing file for each finished cell of a benchmark."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path

import xxhash

from tsviz.errors import InputError
from tsviz.files import write_whole
from tsviz.version import __version__

FORMAT = 1
_SUFFIX = ".cell.json"


@dataclass(frozen=True)
class Cell:
    dataset: str
    fingerprint: str  # of the data with this cell's split
    method: str
    spec: str
    resample: int
    accuracy: float
    seconds: float
    learned: str | None = None
    tsviz: str = __version__


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, dataset: str, fingerprint: str, spec: str, resample: int) -> Path:
        return self.folder / (
            xxhash.xxh3_128_hexdigest(json.dumps([dataset, fingerprint, spec, resample]).encode()) + _SUFFIX
        )

    def create(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make the results folder {self.folder}: {error.strerror}. Choose another."
            ) from error

    def put(self, cell: Cell) -> None:
        content = json.dumps({"format": FORMAT, **dataclasses.asdict(cell)}, indent=1).encode()
        write_whole(self._path(cell.dataset, cell.fingerprint, cell.spec, cell.resample), content, durable=True)

    def get(self, dataset: str, fingerprint: str, spec: str, resample: int) -> Cell | None:
        """None if the cell is missing or damaged, and so has to be computed."""
        return _read(self._path(dataset, fingerprint, spec, resample))

    def cells(self) -> list[Cell]:
        found = {path: _read(path) for path in sorted(self.folder.glob("*" + _SUFFIX))}
        if not found:
            raise InputError(f"{self.folder} holds no benchmark results. Check the path.")
        if damaged := [path.name for path, cell in found.items() if cell is None]:
            raise InputError(
                f"{damaged[0]} in {self.folder} is damaged. Run the benchmark again to recompute that cell."
            )
        return sorted(filter(None, found.values()), key=lambda cell: (cell.dataset, cell.method, cell.resample))


def _read(path: Path) -> Cell | None:
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format")) == FORMAT:
            cell = Cell(**fields)
            return cell if 0 <= cell.accuracy <= 1 and cell.seconds >= 0 else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None
    raise InputError(f"{path.name} has results format {version}, and this tsviz reads format {FORMAT}. Upgrade tsviz.")
