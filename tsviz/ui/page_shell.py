"""What every page shares: the menu, the sidebar, and the handling of bad input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.data.dataset import NoClasses
from tsviz.engine.jit import on_compile
from tsviz.errors import InputError
from tsviz.studies import warm_up
from tsviz.ui import browser, pickers, sidebar, sources, state, text, visitor

_COMPILING = "Compiling for this processor. This takes a few seconds, once; later starts skip it."
MENU = {
    "Start here": ("Dataset", "Align", "Anatomy"),
    "Without classes": ("Embedding", "Cluster", "Outliers", "Search"),
    "With classes": ("Classify", "Tune", "Noise", "Label"),
    "For a paper": ("Benchmark", "Recipe"),
}


def script_of(title: str) -> str:
    return "app.py" if title == "Align" else f"pages/{title}.py"


def _menu() -> None:
    with st.container(horizontal=True, gap="small", key="menu"):
        for purpose, titles in MENU.items():
            with st.container(gap=None, width="content"):
                st.caption(purpose)
                with st.container(horizontal=True, gap=None):
                    for title in titles:
                        link_to(title, title)


def link_to(title: str, label: str) -> None:
    st.page_link(script_of(title), label=label, query_params=state.view())


@contextmanager
def page_without_sidebar(title: str, purpose: str, views: Sequence[str] = ()) -> Iterator[tuple[Any, str]]:
    """A page without the sidebar. Gives the place for notices, and the chosen view."""
    warm_up.start()
    icon = str(Path(__file__).with_name("icon.svg"))
    st.set_page_config(page_title=f"{title} · tsviz", page_icon=icon, layout="wide")
    state.begin(title)
    st.html(f"<style>{browser.source('page.css')}</style>")
    browser.watch_width()
    visitor.remember()
    _menu()
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.title(title, anchor=False, width="content")
        st.caption(purpose)
        view = state.segments("View", title.lower(), views, label_visibility="collapsed") if views else ""
    notice = st.empty()
    token = on_compile.set(lambda: notice.info(_COMPILING))
    try:
        yield notice, view
    except InputError as error:
        text.refuse(error)
        if isinstance(error, sources.NotReady) and title != "Dataset":
            link_to("Dataset", "Open the Dataset page")
        if isinstance(error, NoClasses):
            link_to("Cluster", "Find groups on the Cluster page, and use them as classes")
    finally:
        on_compile.reset(token)
    notice.empty()
    state.write_url()


def _offer_to_cut(recording: Dataset) -> None:
    st.info("This is one series, and this page compares several. Cut it into pieces, or search it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.cut_button(recording)
        link_to("Dataset", "See the recording, and other ways to cut it")
        link_to("Search", "Search it")


@contextmanager
def page(
    title: str,
    purpose: str,
    views: Sequence[str] = (),
    noise: bool = True,
    example: str = sources.USUAL_EXAMPLE,
    compares_series: bool = True,
) -> Iterator[sidebar.Choices]:
    """Wraps a page's whole body. `purpose` says in one sentence what the page shows; `views` are its tabs.

    A page that adds noise itself turns `noise` off, and the sidebar then has no control for it. `example` is
    shown until a dataset is chosen. One that `compares_series` offers to cut a lone recording into some.
    """
    with page_without_sidebar(title, purpose, views) as (notice, view):
        try:
            choices = sidebar.draw(notice, view, noise, example)
        except InputError as error:
            text.refuse(error)
            st.stop()
        state.write_url()
        if warm_up.first_screen_is_compiling():  # the page may wait for a kernel without compiling it itself
            notice.info(_COMPILING)
        if compares_series and choices.is_lone_recording:
            _offer_to_cut(choices.clean)
        yield choices


def open_in_align(choices: sidebar.Choices, pair: Sequence[int], measure: object = None) -> None:
    """A callback."""
    sidebar.include(measure, choices)
    state.put(x=choices.data.numbers[pair[0]], y=choices.data.numbers[pair[1]])
    state.forget(("align", "point").__contains__)
    state.go_to(script_of("Align"))
