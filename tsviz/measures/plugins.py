"""Users' own code: the entry points of installed packages, and the files in `TSVIZ_PLUGINS`."""

import os
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import xxhash

from tsviz.errors import InputError

_loaded: dict[Path, tuple[bytes, ModuleType]] = {}


@cache
def _load_entry_points() -> None:
    for entry in entry_points(group="tsviz.measures"):
        entry.load()


def _load_file(path: Path) -> ModuleType:
    """A file that was edited since it was loaded is run again."""
    if not (path.is_file() and path.suffix == ".py"):
        raise InputError(f"The plugin {path} is not a Python file. Check the path.")
    source = path.read_bytes()
    if path not in _loaded or _loaded[path][0] != source:
        name = f"tsviz_plugin_{xxhash.xxh3_64_hexdigest(os.fsencode(path))}"
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(path)
        try:
            # Not through an import, whose bytecode cache misses a small edit within the same second.
            exec(compile(source, path, "exec"), vars(module))
        except Exception as error:
            raise InputError(f"The plugin {path.name} failed to load: {type(error).__name__}: {error}") from error
        cloudpickle.register_pickle_by_value(module)  # other processes cannot import it by this name
        _loaded[path] = source, module
    return _loaded[path][1]


def load_plugins() -> list[ModuleType]:
    _load_entry_points()
    paths = filter(None, os.environ.get("TSVIZ_PLUGINS", "").split(os.pathsep))
    return [_load_file(Path(path).resolve()) for path in paths]


def plugin_object(name: str) -> Any:
    """What a plugin file defines under this name, or None. What it merely imports is not on offer."""
    for module in load_plugins():
        found = vars(module).get(name)
        imported = callable(found) and getattr(found, "__module__", None) != module.__name__
        if found is not None and not imported and not name.startswith("_"):
            return found
    return None


def loaded_sources() -> tuple[bytes, ...]:
    """Changes whenever a plugin file is run again."""
    return tuple(source for source, _ in _loaded.values())
