"""The choices that say how to read a file: arguments of `load`, flags, and controls in the app."""

from dataclasses import dataclass, field, fields
from typing import Any

from tsviz.errors import InputError, unknown

NONE = "none"


def _option(help: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=None, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. A column is its name, its number from 1, "first", "last" or "none"."""

    layout: str | None = _option(
        "One series a row, one a column, or one observation a row", ("rows", "columns", "long")
    )
    label: str | None = _option("The column that holds the class")
    id: str | None = _option("The column that names the series")
    time: str | None = _option("The column that holds the time")
    group: str | None = _option("A column, such as subject, whose groups stay on one side of the split")
    header: str | None = _option("Whether the first row holds column names", ("yes", "no"))
    separator: str | None = _option("What separates the cells", ("tab", "semicolon", "bar", "comma", "space"))
    decimal: str | None = _option("The decimal mark", ("point", "comma"))
    dates: str | None = _option("The order in a date such as 01/02/2024", ("day-first", "month-first"))
    encoding: str | None = _option("The text encoding, if it is not UTF-8, UTF-16 or Western Windows")
    sheet: str | None = _option("The sheet of a workbook, or the array of an .npz file")

    @staticmethod
    def of(given: dict[str, Any]) -> "ReadOptions":
        known = {each.name: each.metadata["choices"] for each in fields(ReadOptions)}
        spelled = {True: "yes", False: "no"}
        options = {}
        for name, value in given.items():
            if name not in known:
                raise unknown("option", name, known)
            if value is not None:
                options[name] = text = spelled[value] if isinstance(value, bool) else str(value)
                if known[name] and text not in known[name]:
                    raise InputError(f"{name} must be one of {', '.join(known[name])}, not {value!r}.")
        try:
            b"0".decode(options.get("encoding", "ascii"), "ignore")
        except (LookupError, ValueError) as error:
            raise InputError(
                f"There is no encoding {options['encoding']!r}. Name one such as cp1251 or shift_jis."
            ) from error
        return ReadOptions(**options)
