"""Where a file could be read in several ways, or only with an option, the error carries the answers."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsviz.errors import InputError

ROLES = ("value", "label", "id", "time", "group", "split", "channel", "skip")


@dataclass(frozen=True)
class Answer:
    meaning: str  # in words, such as "3 series of 8 channels"
    options: dict[str, Any]  # of `load`, to add to those that were given


def as_arguments(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def as_flags(options: dict[str, Any]) -> str:
    pairs = [
        (name, each) for name, value in options.items() for each in (value if isinstance(value, list) else [value])
    ]
    return " ".join(f"--{name.replace('_', '-')}={shlex.quote(str(value))}" for name, value in pairs)


class Question(InputError):
    """Its first argument says what is unclear or wrong. The likeliest answer comes first."""

    def __init__(self, problem: str, answers: Sequence[Answer]) -> None:
        super().__init__(problem, list(answers))

    @property
    def problem(self) -> str:
        return self.args[0]

    @property
    def answers(self) -> list[Answer]:
        return self.args[1]

    def worded(self, written: Callable[[dict[str, Any]], str]) -> str:
        return "\n".join([self.problem, *(f"  {each.meaning}: {written(each.options)}" for each in self.answers)])

    def __str__(self) -> str:
        return self.worded(as_arguments)


@dataclass(frozen=True)
class Preview:
    """A table's first rows as text, and how it was read, or most likely would be."""

    names: list[str]  # each tells its column from all others, so it can be given as an option
    rows: list[list[str]]
    layout: str
    columns: Mapping[str, Sequence[int]]  # by role; the others hold values

    @property
    def roles(self) -> list[str]:
        """One of ROLES for each column. A part of the id that is also the class or the group shows as that."""
        by_column = {k: role for role in ROLES[1:] for k in self.columns[role] if role != "id"}
        return [by_column.get(k, "id" if k in self.columns["id"] else "value") for k in range(len(self.names))]

    @property
    def options(self) -> dict[str, Any]:
        """Of `load`, stating this reading in full."""
        return {"layout": self.layout} | options_for(self.names, self.columns)

    def without_classes(self) -> dict[str, Any]:
        if not self.columns["label"] or self.columns["label"][0] in self.columns["id"]:
            return self.options | {"label": "none"}
        return self.with_role(self.columns["label"][0], "skip")

    def with_role(self, column: int, role: str) -> dict[str, Any]:
        """The options for the same reading, but for one column. A role that only one can have moves to it."""
        stays_in_id = role in ("label", "group") and self.layout == "long"
        columns = {
            name: [k for k in found if k != column or (name == "id" and stays_in_id)]
            for name, found in self.columns.items()
        }
        if role in ("label", "group", "split", "channel"):
            columns["skip"] += [k for k in columns[role] if k not in columns["id"]]
            columns[role] = []
        if role != "value":
            columns[role] = sorted([*columns[role], column])
        cleared = dict.fromkeys(("group", "split", "channel"), "none")
        return {"layout": self.layout} | cleared | options_for(self.names, columns)


def options_for(names: list[str], columns: Mapping[str, Sequence[int]]) -> dict[str, Any]:
    """Roles by column number as options. Those that every table has are stated even where they are "none"."""
    options: dict[str, Any] = {}
    for role, found in columns.items():
        listed = _in_ranges(names, sorted(found)) if role == "skip" else [names[k] for k in found]
        if listed or role in ("label", "id", "time", "skip"):
            options[role] = listed if len(listed) > 1 else listed[0] if listed else "none"
    return options


def _in_ranges(names: list[str], columns: list[int]) -> list[str]:
    runs: list[list[int]] = []
    for column in columns:
        if runs and runs[-1][-1] == column - 1:
            runs[-1].append(column)
        else:
            runs.append([column])
    return [
        text
        for run in runs
        for text in ([f"{names[run[0]]}..{names[run[-1]]}"] if run[2:] else [names[k] for k in run])
    ]
