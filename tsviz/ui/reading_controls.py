"""The controls that state a reading: each column's role, and the other options of `load`."""

import dataclasses
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.data.options import Reading
from tsviz.data.questions import ROLES, Preview
from tsviz.errors import InputError
from tsviz.ui import browser, sidebar, sources, state, text
from tsviz.ui.shelves import OwnData

_COLUMN_PIXELS = 100
_CONTROL_PIXELS = 155
_ROWS_SHOWN = 8
_AUTOMATIC = "Automatic"
_RENAMING_COLUMNS = "header", "separator", "sheet"
_SPLIT_DEFAULTS = {"test_size": 0.3, "seed": 0}
_SUGGESTED = {
    "header": ("yes", "no"),
    "label": ("none",),
    "encoding": ("utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "shift_jis", "gb18030", "big5", "euc_kr"),
}
_OF_TABLES = {"layout", "header", "missing", "empty", "repeated", "dates"}
_OF_TEXT_TABLES = _OF_TABLES | {"separator", "decimal", "encoding"}
_OF_ARRAYS = {"time_axis", "missing", "empty"}
_OF_TAGGED_TEXT = {"encoding", "missing", "empty"}
_OPTIONS_BY_SUFFIX = {
    ".xlsx": _OF_TABLES | {"sheet"},
    ".parquet": _OF_TABLES - {"header"},
    ".npy": _OF_ARRAYS,
    ".npz": _OF_ARRAYS | {"sheet", "label"},
    ".mat": _OF_ARRAYS | {"sheet", "label"},
    ".arff": _OF_TAGGED_TEXT | {"label"},
    ".ts": _OF_TAGGED_TEXT,
    ".tsf": _OF_TAGGED_TEXT | {"label"},
}


def change(changes: dict[str, Any]) -> None:
    """A callback. An emptied option goes back to automatic."""
    if own := sources.own(sources.chosen_name()):
        own.options = {name: value for name, value in (own.options | changes).items() if value not in (None, "", [])}
        sidebar.use_dataset(own.name)  # the series and channels that were chosen may be others now


def _change_one(name: str, value: Any) -> None:
    outdated = dict.fromkeys(ROLES) if name in _RENAMING_COLUMNS else {}
    change(outdated | {name: None if value in (_AUTOMATIC, _SPLIT_DEFAULTS.get(name)) else value})


def _change_role(preview: Preview, column: int, role: str) -> None:
    change(preview.with_role(column, role))


def _column(preview: Preview, column: int) -> None:
    name, role = preview.names[column], preview.roles[column]
    with st.container(key=f"column-{column}-is-{role}", gap="xsmall"):
        state.widget_for(
            st.selectbox,
            text.literal(f"Role of {name}"),
            f"role {column}",
            role,
            partial(_change_role, preview, column),
            options=ROLES,
            label_visibility="collapsed",
        )
        cells = [name, *(row[column] if column < len(row) else "" for row in preview.rows[:_ROWS_SHOWN])]
        st.text("\n".join(" ".join(cell[:60].split()) or "\u00a0" for cell in cells), width="stretch")


def roles(preview: Preview, share: float) -> None:
    """The table's first rows, in this share of the page. Of a wide table, some columns and always the last."""
    total = len(preview.names)
    fitting = max(3, int(browser.width() * share) // _COLUMN_PIXELS)
    shown = list(range(total))
    table = st.container(horizontal=True, wrap=False, gap="xsmall", key="roles")
    if total > fitting:
        with st.container(horizontal=True, vertical_alignment="center"):
            first = state.read_number("first-column", 1, 1, total - 1)
            limits: dict[str, Any] = {"min_value": 1, "max_value": total - 1, "step": fitting - 1}
            label = "First column shown"
            state.control(
                st.number_input, label, "first-column", first, width=140, label_visibility="collapsed", **limits
            )
            start = min(first - 1, total - fitting)
            shown = [*range(start, start + fitting - 1), total - 1]
            st.caption(f"Columns {start + 1:,} to {shown[-2] + 1:,}, and the last of {total:,}")
    with table:
        for column in shown:
            _column(preview, column)


def _offered(own: OwnData, outcome: Dataset | InputError) -> set[str]:
    """The options that mean something for these files. A table's roles are set above its columns."""
    suffixes = {PurePath(file.name.lower().removesuffix(".gz")).suffix for file in own.files}
    offered = set().union(*(_OPTIONS_BY_SUFFIX.get(suffix, _OF_TEXT_TABLES) for suffix in suffixes))
    if outcome.preview:
        return offered | (own.options.keys() - set(ROLES))
    if offered >= _OF_TABLES and isinstance(outcome, Dataset):  # many tables, of one series each
        offered |= {"time", "skip"}
    return offered | own.options.keys()


def _as_list(value: Any) -> list[str]:
    return [] if value is None else [str(each) for each in (value if isinstance(value, list | tuple) else [value])]


def _option(option: dataclasses.Field[Any], stated: Any, found: Any) -> None:
    values = _as_list(stated)
    choices = option.metadata["choices"]
    several = option.metadata["several"]
    way_back = [_AUTOMATIC] if values and not several else []
    widget: Any = st.multiselect if several else st.selectbox
    state.widget_for(
        widget,
        option.name.replace("_", " ").capitalize(),
        f"read {option.name}",
        values if several else next(iter(values), None),
        partial(_change_one, option.name),
        options=list(dict.fromkeys([*way_back, *choices, *_SUGGESTED.get(option.name, ()), *values])),
        accept_new_options=not choices,
        placeholder=f"Found: {', '.join(_as_list(found))}" if _as_list(found) else _AUTOMATIC,
        help=option.metadata["help"],
        width=_CONTROL_PIXELS,
        **({"select_all": False} if several else {}),
    )


def _split_option(own: OwnData, label: str, name: str, **limits: Any) -> None:
    value = own.options.get(name, _SPLIT_DEFAULTS[name])
    changed = partial(_change_one, name)
    state.widget_for(st.number_input, label, f"read {name}", value, changed, width=_CONTROL_PIXELS, **limits)


def options(own: OwnData, outcome: Dataset | InputError) -> None:
    found = outcome.facts | outcome.origin if isinstance(outcome, Dataset) else {}
    found = found | (outcome.preview.options if outcome.preview else {})
    offered = _offered(own, outcome)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option in dataclasses.fields(Reading):
            if option.name in offered:
                _option(option, own.options.get(option.name), found.get(option.name))
        if "test_size" in found:  # otherwise the files give the split
            _split_option(own, "Test share", "test_size", min_value=0.05, max_value=0.95, step=0.05)
            _split_option(own, "Seed of the split", "seed", min_value=0, step=1)
        if own.options:
            st.button("Back to automatic", on_click=change, args=(dict.fromkeys(own.options),))
