"""Where the app gets data: the catalogue, what it was started with, and each visitor's upload. All go by name only."""

import json
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from tsviz.classifiers.models import training_scale
from tsviz.data import Dataset, archive, load_named
from tsviz.data.questions import Question
from tsviz.errors import InputError
from tsviz.measures import Scale
from tsviz.ui import shelves, state
from tsviz.ui.shelves import OwnData

UPLOAD = "~upload"
OPENED = "~opened"
DERIVED = "~derived"
USUAL_EXAMPLE = "GunPoint"
_OWN_NAME = re.compile(f"({UPLOAD}|{DERIVED})(-[0-9a-f]{{8}})?|{OPENED}")
_UPLOAD_GONE = (
    "This upload is not here: it was made in another browser, it was removed, or the server has let it go. "
    "Upload the file on the Dataset page, or choose another dataset."
)
_DERIVED_GONE = "These groups or matches are no longer here. Choose their dataset, and make them again."
_OPENED_GONE = "This link is to a file that tsviz was started with, and now it was not. Choose another dataset."


class NotReady(InputError):
    """The visitor's own data is gone or unread. The remedy is on the Dataset page."""


def _opened_paths() -> list[str]:
    """Those of `tsviz --data`."""
    return json.loads(os.environ.get("TSVIZ_OPENED", "[]"))


def default_name(example: str = USUAL_EXAMPLE) -> str:
    return OPENED if _opened_paths() else example


def chosen_name(example: str = USUAL_EXAMPLE) -> str:
    return state.view().get("data", default_name(example))


def own_data() -> list[OwnData]:
    paths = _opened_paths()
    shelf = shelves.mine(create=bool(paths))
    if paths and not shelf.opened:
        shelf.opened = OwnData(OPENED, [Path(path) for path in paths])
    return [each for each in (shelf.upload, shelf.opened) if each]


def own(name: str) -> OwnData | None:
    return next((each for each in own_data() if each.name == name), None)


def keep_derived(data: Dataset, what: str) -> str:
    """Keep a dataset of groups or of matches, in place of any earlier one. Returns its name in the address."""
    name = f"{DERIVED}-{data.fingerprint[:8]}"
    shelves.mine(create=True).derived = {name: (data, what)}
    shelves.count(data)
    return name


def is_own(name: str) -> bool:
    """Whether it names somebody's own data, present or not."""
    return bool(_OWN_NAME.fullmatch(name))


def names() -> list[str]:
    """Own data that the address asks for is listed even if it is gone, so that nothing else takes its place."""
    asked = [chosen_name(), *state.view().get("datasets", "").split(",")]
    return list(
        dict.fromkeys(
            [*(each.name for each in own_data()), *shelves.mine().derived, *filter(is_own, asked), *archive.names()]
        )
    )


def describer() -> Callable[[str], str]:
    present = {*archive.on_disk(), *archive.recordings()}
    titles = {
        each.name: f"{file.name} ({'opened' if each.name == OPENED else 'upload'})"
        for each in own_data()
        for file in each.files[:1]
    } | {name: f"{data.name} ({what})" for name, (data, what) in shelves.mine().derived.items()}

    def describe(name: str) -> str:
        if is_own(name):
            return titles.get(name, "A missing upload" if name.startswith(UPLOAD) else "Missing data")
        return name if name in present else f"{name} (download)"

    return describe


def _size(data: Dataset) -> int:
    return data.collection.values.nbytes


@cached(LRUCache(512 << 20, getsizeof=_size), lock=threading.Lock())
def _read_named(name: str, _changed: Any) -> Dataset:
    return load_named(name)


def named(name: str, notice: Any = None) -> Dataset:
    def status(size: int) -> None:
        notice.info(f"Downloading {name}: {size / 1e6:.1f} MB so far.")

    name, folder = archive.fetch(name, status if notice else None)
    return _read_named(
        name, (folder, max((path.stat().st_mtime_ns for path in folder.iterdir() if path.exists()), default=0))
    )


def dataset(name: str, notice: Any = None) -> Dataset:
    if not is_own(name):
        return named(name, notice)
    if name.startswith(DERIVED):
        if name not in shelves.mine().derived:
            raise InputError(_DERIVED_GONE)
        return shelves.mine().derived[name][0]
    if not (files := own(name)):
        raise InputError(_OPENED_GONE) if name == OPENED else NotReady(_UPLOAD_GONE)
    outcome = files.outcome()
    if isinstance(outcome, Question):
        raise NotReady(f"{outcome.problem} Choose how to read it on the Dataset page.")
    if isinstance(outcome, InputError):
        raise NotReady(str(outcome))
    shelves.count(outcome)
    return outcome


def prepared(data: Dataset, steps: list[tuple[str, dict[str, Any]]]) -> Dataset:
    recent = shelves.recent("prepared", 2)
    if (key := (data, repr(steps))) not in recent:
        recent[key] = data.replay(steps)
        if data in shelves.mine().datasets:
            shelves.count(recent[key])
    return recent[key]


def scale_of(data: Dataset, steps: list[tuple[str, dict[str, Any]]]) -> Scale:
    """Of the prepared training split. The ordinary scale if preparing fails, which the page then reports."""
    recent = shelves.recent("scales", 2)
    if (key := (data, repr(steps))) not in recent:
        try:
            recent[key] = training_scale(prepared(data, steps))
        except InputError:
            return Scale()
    return recent[key]


def prepared_if_possible(data: Dataset, steps: list[tuple[str, dict[str, Any]]]) -> Dataset:
    """As it was loaded if preparing fails, which the page then reports."""
    with suppress(InputError):
        return prepared(data, steps)
    return data
