"""Streamlit renders Markdown nearly everywhere, so anything that may hold a user's words passes through here."""

import re

import streamlit as st


def literal(text: object) -> str:
    """Punctuation is escaped, and a word joiner splits what Streamlit would still turn into a link, arrow or emoji."""
    text = re.sub(
        r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[<>-])(?=[->=])", "\u2060", " ".join(str(text).split())
    )
    return re.sub(r"[!#$&*<>\[\\\]_`|~]|^[-+]|(?<=^\d)[.)](?= )", r"\\\g<0>", text)


def say(text: object) -> None:
    st.markdown(literal(text))


def note(text: object) -> None:
    st.caption(literal(text))


def warn(text: object) -> None:
    st.warning(literal(text))


def refuse(text: object) -> None:
    st.error(literal(text))
