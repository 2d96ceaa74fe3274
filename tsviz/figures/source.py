"""Every figure remembers what it was drawn from, so that exports can give the numbers and not the drawing."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import plotly.graph_objects as go

from tsviz.errors import InputError
from tsviz.figures.sheet import Sheet
from tsviz.figures.time_axes import speak_in_time


@dataclass(frozen=True)
class Source:
    figure: str  # its name in `tsviz.figures`
    result: Any
    options: dict[str, Any]  # all of them, with their defaults


def drawing[**Arguments](draw: Callable[Arguments, Sheet]) -> Callable[Arguments, go.Figure]:
    """Make a figure of a function that fills a sheet."""
    signature = inspect.signature(draw)

    @wraps(draw)
    def figure(*in_order: Arguments.args, **by_name: Arguments.kwargs) -> go.Figure:
        given = signature.bind(*in_order, **by_name)
        given.apply_defaults()
        result = given.arguments.pop("result")
        expected = draw.__annotations__["result"]
        if not isinstance(result, expected):
            raise InputError(f"The figure {draw.__name__} does not fit a {type(result).__name__}. Choose another.")
        drawn = speak_in_time(draw(*in_order, **by_name), result).figure()
        drawn._source = Source(draw.__name__, result, given.arguments)
        return drawn

    return figure


def sheet_of(figure: Callable[..., go.Figure], result: Any, **options: Any) -> Sheet:
    """A figure's panels and traces, without the cost of making it a Plotly figure."""
    return inspect.unwrap(figure)(result, **options)


def source_of(figure: go.Figure) -> Source | None:
    """None for a figure that is not ours, or is a copy of one."""
    return getattr(figure, "_source", None)
