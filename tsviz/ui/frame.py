"""What every page shares: the menu, the sidebar, and the handling of bad input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from tsviz.engine.jit import on_compile
from tsviz.errors import InputError
from tsviz.studies import warm_up
from tsviz.ui import browser, sidebar, sources, state, text, visitor

_COMPILING = "Compiling for this processor. This takes a few seconds, once; later starts skip it."


def _menu(script: Path) -> None:
    root = script.parent if script.name == "app.py" else script.parent.parent
    pages = {"app.py": "Align"} | {
        f"pages/{path.name}": path.stem.partition("_")[2] for path in sorted(root.glob("pages/[0-9]*.py"))
    }
    with st.container(horizontal=True, gap="xsmall", key="menu"):
        for path, title in pages.items():
            st.page_link(path, label=title, query_params=state.view())


@contextmanager
def frame(script: str, title: str, purpose: str, views: Sequence[str] = ()) -> Iterator[tuple[Any, str]]:
    """A page without the sidebar. Gives the place for notices, and the chosen view."""
    warm_up.start()
    icon = str(Path(__file__).with_name("icon.svg"))
    st.set_page_config(page_title=f"{title} · tsviz", page_icon=icon, layout="wide")
    state.begin(title)
    st.html(f"<style>{browser.source('page.css')}</style>")
    browser.watch_width()
    visitor.remember()
    _menu(Path(script))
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
            st.page_link("pages/7_Dataset.py", label="Open the Dataset page", query_params=state.view())
    finally:
        on_compile.reset(token)
    notice.empty()
    state.write_url()


@contextmanager
def page(
    script: str, title: str, purpose: str, views: Sequence[str] = (), noise: bool = True
) -> Iterator[sidebar.Choices]:
    """Wraps a page's whole body. `purpose` says in one sentence what the page shows; `views` are its tabs.

    A page that adds noise itself turns `noise` off, and the sidebar then has no control for it.
    """
    with frame(script, title, purpose, views) as (notice, view):
        try:
            choices = sidebar.draw(notice, view, noise)
        except InputError as error:
            text.refuse(error)
            st.stop()
        state.write_url()
        if warm_up.first_screen_is_compiling():  # the page may wait for a kernel without compiling it itself
            notice.info(_COMPILING)
        yield choices


def open_in_align(choices: sidebar.Choices, pair: Sequence[int], measure: object = None) -> None:
    """A callback."""
    sidebar.include(measure, choices)
    state.put(x=choices.data.numbers[pair[0]], y=choices.data.numbers[pair[1]])
    state.forget(("align", "point").__contains__)
    state.go_to("app.py")
