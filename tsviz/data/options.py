"""How a file is read. `load`'s arguments, the flags, the app's controls and a recipe all state this one value."""

import dataclasses
from dataclasses import dataclass, field, fields
from typing import Any

from tsviz.errors import InputError, unknown

NONE = "none"
RANGE = ".."


def _option(help: str, choices: tuple[str, ...] = (), several: bool = False) -> Any:
    return field(default=None, metadata={"help": help, "choices": choices, "several": several})


@dataclass(frozen=True)
class Reading:
    """None leaves a choice to the reader.

    A column is its name, its number from 1, "first", "last" or "none"; "A..B" is all from A to B. A column that has no
    other role holds values.
    """

    layout: str | None = _option(
        "One series a row, one a column, or one observation a row", ("rows", "columns", "long")
    )
    label: str | None = _option("The column that holds the class")
    id: tuple[str, ...] | None = _option("The columns that together name a series", several=True)
    time: tuple[str, ...] | None = _option("The column that holds the time, or the parts of a date", several=True)
    group: str | None = _option("A column, such as subject, whose groups stay on one side of the split")
    split: str | None = _option("The column that says train or test")
    channel: str | None = _option("The column that names the channel of each row's value")
    skip: tuple[str, ...] | None = _option("Columns to leave out; A..B is all from A to B", several=True)
    header: str | None = _option("Whether the table has column names: yes, no, or the number of their line")
    missing: tuple[str, ...] | None = _option("Further marks of a missing value, such as ERR or -999", several=True)
    empty: str | None = _option("What to do with a series that has no number", ("refuse", "drop"))
    repeated: str | None = _option(
        "What to do where a series has one time twice: keep the file's order, take one value, or start a new series",
        ("refuse", "keep", "first", "last", "mean", "restart"),
    )
    separator: str | None = _option("What separates the cells", ("tab", "semicolon", "bar", "comma", "space"))
    decimal: str | None = _option("The decimal mark", ("point", "comma"))
    dates: str | None = _option("The order in a date such as 01/02/2024", ("day-first", "month-first"))
    encoding: str | None = _option("The text encoding, if it is not UTF-8, UTF-16 or Western Windows")
    sheet: str | None = _option("The sheet of a workbook, or the array of an .npz or .mat file")
    time_axis: str | None = _option("Which axis of one series' array is time", ("0", "1", "-1", "-2", "2"))

    @staticmethod
    def of(given: dict[str, Any]) -> Reading:
        known = {each.name: each.metadata for each in fields(Reading)}
        options: dict[str, Any] = {}
        for name, value in given.items():
            if name not in known:
                raise unknown("option", name, known)
            if value is None:
                continue
            if known[name]["several"]:
                options[name] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
                continue
            options[name] = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            if (choices := known[name]["choices"]) and options[name] not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        if (header := options.get("header", "yes")) not in ("yes", "no") and not (header.isdecimal() and int(header)):
            raise InputError(f"header must be yes, no or the number of a line from 1, not {header!r}.")
        try:
            b"0".decode(options.get("encoding", "ascii"), "ignore")
        except (LookupError, ValueError) as error:
            raise InputError(
                f"There is no encoding {options['encoding']!r}. Name one such as cp1251 or shift_jis."
            ) from error
        return Reading(**options)

    def stated(self) -> dict[str, Any]:
        """As arguments of `load`."""
        options = {name: value for name, value in vars(self).items() if value is not None}
        several = {name: list(value) for name, value in options.items() if isinstance(value, tuple)}
        return options | {name: value[0] if len(value) == 1 else value for name, value in several.items()}

    def but(self, **changes: Any) -> Reading:
        return dataclasses.replace(self, **Reading.of(changes).given())

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}
