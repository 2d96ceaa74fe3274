"""The view: every choice that is not at its default, as text.

It starts from the URL and is written back to it, so choices survive a page switch and a link restores
them. Controls read the view, and fall back to their default on anything that does not fit.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_LONGEST = 20_000


def begin(page: str) -> None:
    """Start a run of a page. The address counts on arrival and after Back or Forward; otherwise it may lag behind."""
    context = get_script_run_ctx()
    if "view" not in st.session_state or (context and context.is_history_navigation):
        st.session_state["view"] = {name: text[:_LONGEST] for name, text in list(st.query_params.items())[:200]}
        st.session_state["address"] = dict(view())
        st.session_state["view changed"] = False
    elif st.session_state["page"] != page:
        st.session_state["view changed"] = True
    if st.session_state.get("page") != page:
        st.session_state["stay"] = stay() + 1
        st.session_state.setdefault("callbacks", {}).clear()
    st.session_state["page"] = page
    if destination := st.session_state.pop("go to", None):
        st.switch_page(destination, query_params=view())


def view() -> dict[str, str]:
    return st.session_state["view"]


def stay() -> int:
    """A number that changes when the visitor goes to another page."""
    return st.session_state.get("stay", 0)


def go_to(page: str) -> None:
    """From a callback, which cannot switch pages itself."""
    st.session_state["go to"] = page


def write_url() -> None:
    """The address follows only the user's changes, so that each is one step of the browser's history.

    It is sent in every run, and the browser ignores one that it has. What the browser has cannot be known here: after
    quick clicks `st.query_params` lags behind, and Streamlit forgets a Back that a click overtakes.
    """
    if st.session_state.pop("view changed", False):
        st.session_state["address"] = dict(view())
    st.query_params.from_dict(st.session_state["address"])


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(str(each).replace("%", "%25").replace(",", "%2C") for each in value)
    return str(int(value) if isinstance(value, bool) else "" if value is None else value)


def put(**values: Any) -> None:
    view().update({name: _as_text(value) for name, value in values.items()})
    st.session_state["view changed"] = True


def forget(unwanted: Callable[[str], bool]) -> None:
    for name in list(filter(unwanted, view())):
        del view()[name]
        st.session_state["view changed"] = True


def read[Value](name: str, default: Value, parse: Callable[[str], Value]) -> Value:
    try:
        value = parse(view()[name])
    except KeyError, ValueError:
        value = default
    if value == default:
        view().pop(name, None)
    return value


def _starting_at(widget: Callable[..., Any], value: Any, options: dict[str, Any]) -> dict[str, Any]:
    if widget is st.selectbox:
        return {"index": None if value is None else list(options["options"]).index(value)}
    return {"default" if widget in (st.multiselect, st.segmented_control) else "value": value}


def widget_for[Value](
    widget: Callable[..., Any], label: str, name: str, value: Value, changed: Callable[[Any], object], /, **options: Any
) -> None:
    """Draw a widget that shows `value`, and that calls `changed` only for what the user does to it.

    A value is never written into a widget. After quick clicks the browser would still send the one before, which
    would count as the user's choice. A widget that shows something else is replaced by a new one.
    """
    known = st.session_state.setdefault("widgets", {})
    generation, looks_before, first_value = known.get(name, (0, None, None))
    choices = [options.get("format_func", str)(each) for each in options.get("options", ())]
    looks = st.session_state["page"], label, choices, options.get("min_value"), options.get("max_value")
    if looks != looks_before or st.session_state.get(f"control.{name}.{generation}", ...) != value:
        generation = generation + 1
        first_value = value
        known[name] = generation, looks, first_value
    key = f"control.{name}.{generation}"
    # Streamlit keeps the callback of every widget that there ever was, so that one must not hold on to a dataset.
    st.session_state["callbacks"][name] = changed

    def on_change() -> None:
        # The browser goes on sending a replaced widget's value for a moment, which Streamlit takes for a change.
        if key in st.session_state and (known[name][0] == generation or st.session_state[key] != value):
            st.session_state["callbacks"].get(name, lambda _: None)(st.session_state[key])

    widget(label, key=key, on_change=on_change, **_starting_at(widget, first_value, options), **options)


def control[Value](
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Value,
    role: str = "",
    /,
    then: Callable[[], object] | None = None,
    **options: Any,
) -> Value:
    """Draw a widget for a choice of the view. A second widget for the same choice has a `role`."""

    def changed(chosen: Any) -> None:
        put(**{name: chosen})
        if then:
            then()

    widget_for(widget, label, f"{name} {role}".strip(), value, changed, **options)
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


def text(label: str, name: str, **options: Any) -> str:
    return control(
        st.text_input, label, name, read(name, "", lambda given: given[:80]), max_chars=80, **options
    ).strip()


def read_span(name: str, most: int) -> tuple[int, int] | None:
    """A first point and an end."""

    def parse(given: str) -> tuple[int, int] | None:
        first, end = map(int, given.split(","))
        return (first, end) if 0 <= first < end <= most else None

    return read(name, None, parse)


def _one_of[Value](name: str, choices: Sequence[Value], default: Value | None) -> Value:
    return read(name, choices[0] if default is None else default, {str(each): each for each in choices}.__getitem__)


def select[Value](
    label: str, name: str, choices: Sequence[Value], default: Value | None = None, **options: Any
) -> Value:
    return control(st.selectbox, label, name, _one_of(name, choices, default), options=choices, **options)


def segments(label: str, name: str, choices: Sequence[str], default: str | None = None, **options: Any) -> str:
    """For the app's own words only: these labels are Markdown."""
    return control(
        st.segmented_control, label, name, _one_of(name, choices, default), options=choices, required=True, **options
    )


def read_several[Value](name: str, choices: Sequence[Value], default: list[Value]) -> list[Value]:
    known = {_as_text([each]): each for each in choices}

    def parse(text: str) -> list[Value]:
        """One that is no longer on offer does not take the others with it."""
        found = [known[each] for each in dict.fromkeys(text.split(",")) if each in known]
        return found if found or not text else default

    return read(name, default, parse)


def several[Value](
    label: str, name: str, choices: Sequence[Value], default: list[Value], **options: Any
) -> list[Value]:
    options |= {"options": choices, "select_all": False}
    return control(st.multiselect, label, name, read_several(name, choices, default), **options)
