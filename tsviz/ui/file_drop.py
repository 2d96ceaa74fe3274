"""An uploader that hands its files over, and keeps none itself."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tsviz.ui import shelves, text
from tsviz.ui.shelves import HeldFile, Shelf


def _uploads(key: str) -> list[UploadedFile]:
    """Without those already released, which a browser names again if it reruns the page before the uploader is gone."""
    given = st.session_state.get(key)
    return [file for file in (given if isinstance(given, list) else [given]) if isinstance(file, UploadedFile)]


def _release(uploads: list[UploadedFile]) -> None:
    """Streamlit would keep its copy for as long as the tab is open, outside any limit."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in uploads:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def file_drop(label: str, name: str, keep: Callable[[Shelf, list[HeldFile]], object], **options: Any) -> None:
    """`keep` puts the files on the visitor's shelf. A new, empty uploader then takes this one's place."""
    drops = st.session_state.setdefault("drops", {})
    key = f"drop-{name}-{drops.get(name, 0)}"

    def dropped() -> None:
        uploads = _uploads(key)
        shelf = shelves.mine(create=True)
        files = [HeldFile(file.name, file.getvalue()) for file in uploads]
        if shelf.file_bytes() + sum(file.size for file in files) > shelves.MOST_FILE_BYTES:
            st.session_state["too much for"] = name
        elif files:
            keep(shelf, files)
        # Only now, since a rerun can cut this function short, and the next one must still find the files.
        drops[name] = drops.get(name, 0) + 1
        _release(uploads)
        shelves.make_room()

    st.file_uploader(text.literal(label), key=key, on_change=dropped, **options)
    if st.session_state.get("too much for") == name:
        del st.session_state["too much for"]
        text.refuse(f"That would be over {shelves.MOST_FILE_BYTES >> 20} MB of files. Remove some, or upload a part.")


def joined(held: list[Any], added: list[HeldFile]) -> list[Any]:
    """A file takes the place of one with its name."""
    return list({file.name: file for file in [*held, *added]}.values())


def remove_button(name: str, key: str, remove: Callable[[], None]) -> None:
    st.button(text.literal(f"Remove {name}"), key=f"remove.{key}", on_click=remove, icon=":material/close:")
