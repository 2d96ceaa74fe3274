"""Telling browsers apart, by a random secret in a cookie. It never appears in the address."""

import re
import secrets

import streamlit as st

from tsviz.ui import browser

_COOKIE = "tsviz_visitor"
_PATTERN = "[0-9a-f]{64}"
_LIFETIME_SECONDS = 30 * 86400


def _adopt(offered: object) -> None:
    if isinstance(offered, str) and re.fullmatch(_PATTERN, offered):
        st.session_state["visitor"] = offered


def secret() -> str:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = secrets.token_hex(32)
        _adopt(st.context.cookies.get(_COOKIE))
    return st.session_state["visitor"]


def remember() -> None:
    """Streamlit can read a cookie but not set one, so a script does."""
    data = {"cookie": _COOKIE, "pattern": _PATTERN, "secret": secret(), "seconds": _LIFETIME_SECONDS}
    browser.mount("visitor", "visitor", data, _adopt)
