"""The scripts that run in the browser. They draw, follow the pointer and set a cookie; users' text is only data."""

import base64
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from tsviz.figures.layout import FULL_WIDTH

_WIDTH_STEP = 50


@cache
def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def mount(script: str, key: str, data: dict[str, Any], on_event: Callable[[Any], object] | None = None) -> None:
    """Run a script with this data. `on_event` gets what it sends back, before the page runs again."""
    key = f"script-{key}"

    def handle() -> None:
        if on_event and (event := st.session_state[key].get("event")) is not None:
            on_event(event)

    component = st.components.v2.component(f"tsviz_{script}", js=source("overlay.js") + source(f"{script}.js"))
    component(key=key, data=data | {"key": key}, on_event_change=handle)


def packed(values: Any, dtype: str = "<f4") -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype).data).decode()


def width() -> int:
    """The room that this visitor's window leaves for a figure, in pixels."""
    return st.session_state.get("width", FULL_WIDTH)


def is_wide() -> bool:
    """Whether there is room for things side by side."""
    return width() > 700


def watch_width() -> None:
    def remember(pixels: Any) -> None:
        st.session_state["width"] = min(FULL_WIDTH, max(200, int(pixels)))

    mount("width", "width", {"width": width(), "most": FULL_WIDTH, "step": _WIDTH_STEP}, remember)
