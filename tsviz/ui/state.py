"""The view: every choice that is not at its default, as text.

It starts from the URL and is written back to it, so choices survive a page switch and a link restores
them. Controls read the view, and fall back to their default on anything that does not fit.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")
_LONGEST = 4000


def view() -> dict[str, str]:
    if "view" not in st.session_state:
        st.session_state["view"] = {name: text[:_LONGEST] for name, text in list(st.query_params.items())[:200]}
    return st.session_state["view"]


def write_url() -> None:
    if st.query_params.to_dict() != view():
        st.query_params.from_dict(view())


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(str(each).replace("%", "%25").replace(",", "%2C") for each in value)
    return str(int(value) if isinstance(value, bool) else "" if value is None else value)


def put(**values: Any) -> None:
    view().update({name: _as_text(value) for name, value in values.items()})


def forget(unwanted: Callable[[str], bool]) -> None:
    for name in list(filter(unwanted, view())):
        del view()[name]


def read(name: str, default: Value, parse: Callable[[str], Value]) -> Value:
    try:
        value = parse(view()[name])
    except (KeyError, ValueError):
        value = default
    if value == default:
        view().pop(name, None)
    return value


def control(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Value,
    /,
    then: Callable[[], object] | None = None,
    **options: Any,
) -> Value:
    """Draw a widget that shows `value`, and that writes to the view when it is changed."""
    key = f"control.{name}"

    def changed() -> None:
        if key in st.session_state:
            put(**{name: st.session_state[key]})
            if then:
                then()

    st.session_state[key] = value
    widget(label, key=key, on_change=changed, **options)
    return value


def read_number(name: str, default: Any, low: float, high: float) -> Any:
    def parse(text: str) -> Any:
        value = type(low)(text)
        if not (low <= value <= high and math.isfinite(value)):
            raise ValueError(text)
        return value

    return read(name, default, parse)


def slider(label: str, name: str, default: Any, low: Any, high: Any, step: Any = None, **options: Any) -> Any:
    value = read_number(name, default, low, high)
    return (
        control(st.slider, label, name, value, min_value=low, max_value=high, step=step, **options)
        if low < high
        else value
    )


def number(label: str, name: str, default: int | None, low: int, high: int, **options: Any) -> Any:
    """With None as its default, the field may be left empty."""
    options |= {"value": None} if default is None else {}
    return control(
        st.number_input,
        label,
        name,
        read_number(name, default, low, high),
        min_value=low,
        max_value=high,
        step=1,
        **options,
    )


def toggle(label: str, name: str, default: bool = False, **options: Any) -> bool:
    return control(st.toggle, label, name, read(name, default, {"0": False, "1": True}.__getitem__), **options)


def _one_of(name: str, choices: Sequence[Value], default: Value | None) -> Value:
    return read(name, choices[0] if default is None else default, {str(each): each for each in choices}.__getitem__)


def select(label: str, name: str, choices: Sequence[Value], default: Value | None = None, **options: Any) -> Value:
    return control(st.selectbox, label, name, _one_of(name, choices, default), options=choices, **options)


def segments(label: str, name: str, choices: Sequence[str], default: str | None = None, **options: Any) -> str:
    """For the app's own words only: these labels are Markdown."""
    return control(
        st.segmented_control, label, name, _one_of(name, choices, default), options=choices, required=True, **options
    )


def read_several(name: str, choices: Sequence[Value], default: list[Value]) -> list[Value]:
    known = {_as_text([each]): each for each in choices}
    return read(name, default, lambda text: [known[each] for each in dict.fromkeys(text.split(",")) if text])


def several(label: str, name: str, choices: Sequence[Value], default: list[Value], **options: Any) -> list[Value]:
    options |= {"options": choices, "select_all": False}
    return control(st.multiselect, label, name, read_several(name, choices, default), **options)
