"""Uploading files, and correcting how they are read."""

import dataclasses
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.data.options import NONE, Reading
from tsviz.data.readers.sources import SUFFIXES
from tsviz.ui import sidebar, sources, state, text

_ENCODINGS = ("utf_8", "utf_16", "cp1250", "cp1251", "cp1252", "cp932", "gb18030", "big5", "euc_kr", "mac_roman")
_MOST_COLUMNS = 100


def _keep_files() -> None:
    st.session_state.pop("upload", None)
    if files := st.session_state.get("files"):
        st.session_state["upload"] = sources.Upload(list(files))
        sidebar.use_dataset(sources.UPLOAD)
    elif state.view().get("data") == sources.UPLOAD:
        sidebar.use_dataset("GunPoint")


def uploader() -> None:
    st.file_uploader(
        "Your own data: a table, a train and test pair, or a zip. It stays in your session.",
        [suffix[1:] for suffix in (*SUFFIXES, ".zip")],
        accept_multiple_files=True,
        key="files",
        on_change=_keep_files,
    )
    upload = sources.upload()
    if upload and state.view().get("data") == sources.UPLOAD:
        outcome = upload.outcome()
        with st.expander("Correct how it is read", expanded=not isinstance(outcome, Dataset) or bool(upload.options)):
            _corrections(upload, outcome.facts.get("columns", ()) if isinstance(outcome, Dataset) else ())


def _corrections(upload: sources.Upload, columns: Any) -> None:
    def control(widget: Any, label: str, name: str, default: Any = None, **options: Any) -> None:
        def changed(chosen: Any) -> None:
            upload.options = {key: value for key, value in (upload.options | {name: chosen}).items() if value}

        state.widget_for(
            widget, label, f"read {name}", upload.options.get(name, default), changed, width=150, **options
        )

    listed = (
        columns if len(columns) <= _MOST_COLUMNS else [*columns[: _MOST_COLUMNS // 2], *columns[-_MOST_COLUMNS // 2 :]]
    )
    with st.container(horizontal=True):
        for field in dataclasses.fields(Reading):
            shared = {"placeholder": "Automatic", "help": field.metadata["help"]}
            if field.name == "sheet":
                if any(file.name.lower().endswith((".xlsx", ".npz")) for file in upload.files):
                    control(st.text_input, "Sheet or array", "sheet", "", **shared)
                continue
            choices = field.metadata["choices"] or (
                _ENCODINGS if field.name == "encoding" else [NONE, *(listed or ["first", "last"])]
            )
            choices = list(dict.fromkeys([*choices, *filter(None, [upload.options.get(field.name)])]))
            control(st.selectbox, field.name.capitalize(), field.name, options=choices, **shared)
        control(
            st.number_input,
            "Test share",
            "test_size",
            0.3,
            min_value=0.05,
            max_value=0.95,
            step=0.05,
            help="Held out where the files give no split",
        )
        control(st.number_input, "Seed of the split", "seed", 0, min_value=0, step=1)


def reading(data: Dataset) -> None:
    """How the data was read and prepared."""
    summary = data.summary()
    facts = [
        f"{name}: {summary[name]}"
        for name in ("layout", "label", "id", "time", "gaps filled", "padding trimmed", "split")
        if name in summary
    ]
    channels = [f"channels: {', '.join(data.channels[:20])}"] * (len(data.channels) > 1)
    text.note(" · ".join([*facts, *channels, f"preparation: {', '.join(summary['preparation']) or 'none'}"]))
    if data.notes:
        st.info("  \n".join(map(text.literal, data.notes)))
