"""A control for an argument of a study, with the label, range and default that the study declares."""

from collections.abc import Callable
from typing import Any

from tsviz.studies.registry import REGISTRY, defaults_of
from tsviz.ui import state

_MOST_SEGMENTS = 3
_LARGEST_NUMBER = 1000


def option(study: Callable[..., Any], name: str, most: int = _LARGEST_NUMBER) -> Any:
    """`most` narrows a number to what the data allows."""
    kind, declared = REGISTRY[study.__name__].options[name]
    default = defaults_of(study)[name]
    shown = declared.label, declared.address or name.replace("_", "-")
    hint = declared.help or None
    if kind is bool:
        return state.toggle(*shown, default, help=hint)
    if declared.choices:
        choices = list(declared.choices)
        titles = declared.choices.get
        if len(choices) <= _MOST_SEGMENTS:
            return state.segments(*shown, choices, default, format_func=titles, help=hint)
        return state.select(*shown, choices, default, format_func=titles, help=hint, width=180)
    if kind is str:
        return state.text(*shown, placeholder="None", help=hint, width=130)
    if declared.slider:
        return state.slider(*shown, *map(type(default), (default, *declared.slider)), help=hint, width=200)
    empty = {"placeholder": "Propose"} if default is None else {}
    return state.number(
        *shown,
        default,
        int(declared.low),
        int(min(declared.high, most)),
        help=hint,
        width=150 if empty else 125,
        **empty,
    )
