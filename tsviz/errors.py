"""The one error that bad input raises."""

import difflib
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show to a user.

    Examples
    --------
    >>> try:
    ...     tsviz.DTW(window=2)
    ... except tsviz.InputError as error:
    ...     print(error)
    DTW's window must be a number from 0 to 1, not 2.
    """

    preview: Any = None  # of the table at fault, where changing its columns' roles may be the remedy


def unknown(what: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest alternatives."""
    names = [str(each) for each in known]
    if not names:
        return InputError(f"There is no {what} {name!r}, nor any other: leave it out.")
    options = names if len(names) <= 20 else difflib.get_close_matches(str(name), names, n=4, cutoff=0)
    return InputError(
        f"There is no {what} {name!r}. {'Choose from' if options is names else 'Nearest'}: {', '.join(options)}."
    )


def require_known(what: str, names: Iterable[object], known: Collection[object]) -> None:
    for name in names:
        if name not in known:
            raise unknown(what, name, known)


def require_whole(name: str, value: object, at_least: int = 0) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < at_least:
        raise InputError(f"{name} must be a whole number, {at_least} or more, not {value!r}.")


def within_memory[**Arguments, Returned](function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Input within the stated limits can still be too much for a small machine."""

    @wraps(function)
    def guarded(*in_order: Arguments.args, **by_name: Arguments.kwargs) -> Returned:
        try:
            return function(*in_order, **by_name)
        except MemoryError as error:
            raise InputError(
                "This ran out of memory. Use fewer series (sample) or fewer points (resample), or close other programs."
            ) from error

    return guarded
