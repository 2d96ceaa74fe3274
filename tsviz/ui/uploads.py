"""The visitor's upload: seeing it, adding to it and removing it."""

import hashlib
from functools import partial

import streamlit as st
import xxhash

from tsviz.ui import shelves, sidebar, sources, state, text, visitor
from tsviz.ui.file_drop import file_drop, joined, remove_button
from tsviz.ui.shelves import HeldFile, OwnData, Shelf
from tsviz.wording import counted

_MOST_LISTED = 6


def _name_for(first: HeldFile) -> str:
    """Each upload has its own, so a link never shows another in its place. The same file revives its old links."""
    digest = hashlib.sha256(visitor.secret().encode() + xxhash.xxh3_128_digest(first.getvalue()))
    return f"{sources.UPLOAD}-{digest.hexdigest()[:8]}"


def _add(shelf: Shelf, files: list[HeldFile]) -> None:
    shelf.upload = shelf.upload or OwnData(_name_for(files[0]), [])
    shelf.upload.files = joined(shelf.upload.files, files)
    shelf.forget_results()
    sidebar.use_dataset(shelf.upload.name)


def _remove(names: list[str]) -> None:
    shelf = shelves.mine()
    if upload := shelf.upload:
        upload.files = [file for file in upload.files if file.name not in names]
        shelf.derived = {}  # it may hold these files' series
        shelf.forget_results()
        if not upload.files:
            shelf.upload = None
            state.forget(lambda choice: choice == "datasets" and upload.name in state.view()[choice])
            if sources.chosen_name() == upload.name:
                sidebar.use_dataset(sources.default_name())


def uploader() -> None:
    upload = shelves.mine().upload
    if not upload:
        label = "Your own data: a table, a train and test pair, or a zip. Only this browser gets to see it."
        file_drop(label, "data", _add, accept_multiple_files=True)
        return
    names = [file.name for file in upload.files]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Add a file, such as the test split. For other data, remove this first."
        file_drop(label, "data", _add, accept_multiple_files=True, width=430)
        if sources.chosen_name() != upload.name:
            st.button("Show your upload", on_click=sidebar.use_dataset, args=(upload.name,), type="primary")
        for place, name in enumerate(names[:_MOST_LISTED]):
            remove_button(name, f"upload.{place}", partial(_remove, [name]))
        if len(names) > 1:
            remove_button(f"all {counted(len(names), 'file')}", "upload", partial(_remove, names))
    if others := names[_MOST_LISTED:]:
        with st.expander(counted(len(others), "more file")):
            text.note(", ".join(others))
