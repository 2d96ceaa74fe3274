"""Naming the groups of a clustering, and turning them into the classes of a dataset."""

import json
from functools import partial

import numpy as np
import streamlit as st

from tsviz.series import digest_of
from tsviz.studies.cluster import Clustering
from tsviz.ui import sidebar, sources, state
from tsviz.ui.page_shell import script_of

MOST_NAMED = 24
_LONGEST_NAME = 60


def _mark(result: Clustering) -> str:
    """Names belong to one clustering. Another's groups have the same numbers, and must not get them."""
    return digest_of(result.labels.astype("<i8"), result.data.numbers.astype("<i8"))[:8]


def names_of(result: Clustering) -> list[str]:
    """One for each group, blank if it has none."""
    try:
        mark, *names = map(str, json.loads(state.view()["names"]))
    except KeyError, TypeError, ValueError, RecursionError:
        return [""] * result.k
    return (
        [name[:_LONGEST_NAME] for name in names] if (mark, len(names)) == (_mark(result), result.k) else [""] * result.k
    )


def _rename(result: Clustering, group: int, name: str) -> None:
    names = names_of(result)
    names[group] = name
    state.put(names=json.dumps([_mark(result), *names], ensure_ascii=False, separators=(",", ":")))


def _use_as_classes(result: Clustering, choices: sidebar.Choices) -> None:
    labels = np.array(result.group_names(names_of(result)))[result.labels]
    sidebar.use_dataset(sources.keep_derived(choices.clean.with_classes(labels.tolist()), "groups"))
    state.forget(("normalise", "names").__contains__)  # the new dataset has been through its preparation
    state.go_to(script_of("Classify"))


def controls(result: Clustering, choices: sidebar.Choices) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for group, name in enumerate(names_of(result)[:MOST_NAMED]):
            options = {"max_chars": _LONGEST_NAME, "placeholder": str(group), "width": 160}
            state.widget_for(
                st.text_input,
                f"Name of group {group}",
                f"name {group}",
                name,
                partial(_rename, result, group),
                **options,
            )
        hint = "Classify, Tune and Label then work on them. Groups of one name become one class."
        st.button("Use as classes", on_click=_use_as_classes, args=(result, choices), help=hint, type="primary")
