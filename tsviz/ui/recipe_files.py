"""A recipe and the files that it needs, kept on the visitor's shelf."""

from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import streamlit as st

from tsviz.data import Dataset, archive, load
from tsviz.errors import InputError
from tsviz.recipes import Recipe
from tsviz.ui import shelves, sources, text
from tsviz.ui.file_drop import file_drop, joined, remove_button
from tsviz.ui.shelves import HeldFile, Shelf
from tsviz.wording import listed


class FilesNeeded(InputError):
    """The recipe's data is not among the visitor's files."""


def _keep_recipe(shelf: Shelf, files: list[HeldFile]) -> None:
    shelf.recipe = files[0]
    shelf.recipe_data = []


def _keep_data(shelf: Shelf, files: list[HeldFile]) -> None:
    shelf.recipe_data = joined(shelf.recipe_data, files)


def _remove_recipe() -> None:
    shelf = shelves.mine()
    shelf.recipe = None
    shelf.recipe_data = []


def _remove_data(name: str) -> None:
    shelf = shelves.mine()
    shelf.recipe_data = [file for file in shelf.recipe_data if file.name != name]


def held_recipe() -> Recipe | None:
    file_drop("A recipe file, with the settings of one figure", "recipe", _keep_recipe, type=["json"])
    shelf = shelves.mine()
    if not (recipe := shelf.recipe):
        return None
    with st.container(horizontal=True):
        remove_button(recipe.name, "recipe", _remove_recipe)
        for place, file in enumerate(shelf.recipe_data):
            remove_button(file.name, f"recipe.{place}", partial(_remove_data, file.name))
    return Recipe.read(recipe)


def _file_names(recorded: Any) -> list[str]:
    """Only the last part of a path, whichever system wrote it: a recipe never points into this server."""
    paths = recorded if isinstance(recorded, list) else [recorded]
    return [PureWindowsPath(path).name for path in paths if path is not None]


def _at_hand() -> dict[str, HeldFile | Path]:
    """By name. A zip also stands for the folder that it is named after."""
    files = [*(file for own in sources.own_data() for file in own.files), *shelves.mine().recipe_data]
    return {name: file for file in files for name in (file.name.removesuffix(".zip"), file.name)}


def dataset_for(options: dict[str, Any]) -> Dataset:
    """A recipe's source is a name in the catalogue, or else is looked for among the visitor's files."""
    source = options.pop("source")
    if not options and source in archive.names():
        return sources.named(source)
    train = _file_names(source)
    test = _file_names(options.pop("test", None))
    at_hand = _at_hand()
    given = shelves.mine().recipe_data
    missing = [name for name in train + test if name not in at_hand]
    if train and not missing:
        return load([at_hand[name] for name in train], [at_hand[name] for name in test] or None, **options)
    if given and st.session_state.get("stand-ins") == [file.name for file in given]:
        return load(given, **options)
    if not train:
        raise FilesNeeded("This recipe was made from data in memory. Give that data as a file.")
    folders = "" if all("." in name for name in missing) else " Give a folder as a zip of the same name."
    raise FilesNeeded(f"This recipe needs {listed(missing)}.{folders}")


def ask_for(needed: FilesNeeded) -> None:
    st.info(text.literal(f"{needed} The recipe is kept while you fetch it."))
    file_drop("The recipe's data", "recipe-data", _keep_data, accept_multiple_files=True)
    if names := [file.name for file in shelves.mine().recipe_data]:
        label = text.literal(f"Use {listed(names)} as the data")
        st.button(label, on_click=st.session_state.__setitem__, args=("stand-ins", names))
