"""What every page shares: the menu, the sidebar, and the handling of bad input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from tsviz.engine.jit import on_compile
from tsviz.errors import InputError
from tsviz.ui import sidebar, state, text

_COMPILING = "Compiling for this processor. This takes a few seconds, once; later starts skip it."
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 0.6rem 2rem 3rem; max-width: 1700px }
[data-testid="stHeader"] { background: transparent; pointer-events: none }
[data-testid="stHeader"] div { pointer-events: none !important }
[data-testid="stHeader"] button { pointer-events: auto !important }
[data-testid="stSidebarHeader"] { height: 1.2rem; margin: 0.6rem 0 -1.6rem }
[data-testid="stVerticalBlock"] { gap: 0.65rem }
[data-testid="stPageLink"] a { padding: 0 0.55rem }
.st-key-menu { border-bottom: 1px solid rgba(125, 132, 141, 0.3); padding: 0.3rem 2rem 0.6rem 0.6rem }
h1 { font-size: 1.5rem !important; padding: 0.3rem 0 1rem !important }
h3 { font-size: 1.1rem !important; padding: 0.4rem 0 0.9rem !important }
</style>"""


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
    icon = str(Path(__file__).with_name("icon.svg"))
    st.set_page_config(page_title=f"{title} · tsviz", page_icon=icon, layout="wide")
    st.html(_STYLE)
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
    finally:
        on_compile.reset(token)
    notice.empty()
    state.write_url()


@contextmanager
def page(script: str, title: str, purpose: str, views: Sequence[str] = ()) -> Iterator[sidebar.Choices]:
    """Wraps a page's whole body. `purpose` says in one sentence what the page shows; `views` are its tabs."""
    with frame(script, title, purpose, views) as (notice, view):
        try:
            choices = sidebar.draw(notice, view)
        except InputError as error:
            text.refuse(error)
            st.stop()
        state.write_url()
        yield choices


def open_in_align(choices: sidebar.Choices, pair: tuple[int, int], measure: object = None) -> None:
    sidebar.include(measure, choices)
    state.put(x=pair[0], y=pair[1], align="Side by side")
    st.switch_page("app.py", query_params=state.view())
