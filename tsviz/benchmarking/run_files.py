"""A benchmark run of the app as a file: what was asked for, and all that it has so far."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsviz.benchmarking.ranking import Benchmark, Failure
from tsviz.benchmarking.store import FORMAT, Cell, Splits
from tsviz.errors import InputError
from tsviz.files import make_folder, write_whole

_REQUEST = ".run.json"
_RESULT = ".outcome.json"


@dataclass(frozen=True)
class Request:
    """All that it takes to start a run, or to resume it."""

    sources: list[str]
    steps: list[Any]  # the preparation of each dataset
    arguments: dict[str, Any]  # of `benchmark`, as in a recipe
    upload: str | None  # the fingerprint of the visitor's own data, if that is among the sources


@dataclass(frozen=True)
class Run:
    request: Request
    title: str
    started: float  # seconds since 1970
    finished: bool = False


def save_run(folder: Path, name: str, run: Run, outcome: Benchmark) -> None:
    """The outcome has a file of its own, so that listing runs stays quick."""
    make_folder(folder)
    parts: dict[str, Any] = {
        part: [vars(each) for each in getattr(outcome, part)] for part in ("cells", "splits", "failures")
    }
    parts |= {"resamples": outcome.resamples, "methods": outcome.methods, "inputs": outcome.inputs}
    for suffix, fields in (_RESULT, parts), (_REQUEST, dataclasses.asdict(run)):
        write_whole(folder / (name + suffix), json.dumps({"format": FORMAT, **fields}).encode())


def _fields(path: Path) -> dict[str, Any]:
    fields = json.loads(path.read_bytes())
    if fields.pop("format") != FORMAT:
        raise ValueError("another format")
    return fields


def stored_runs(folder: Path) -> dict[str, Run]:
    """By name. One that is damaged, or from a later release, is not listed."""
    runs = {}
    for path in folder.glob("*" + _REQUEST):
        try:
            fields = _fields(path)
            runs[path.name.removesuffix(_REQUEST)] = Run(Request(**fields.pop("request")), **fields)
        except OSError, ValueError, TypeError, KeyError, AttributeError:
            continue
    return runs


def stored_outcome(folder: Path, name: str) -> Benchmark:
    try:
        fields = _fields(folder / (name + _RESULT))
        for part, kind in ("cells", Cell), ("splits", Splits), ("failures", Failure):
            fields[part] = [kind(**each) for each in fields[part]]
        return Benchmark(published=[], **fields)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError("This run's file is damaged. Run it again: its finished cells are stored apart.") from error
