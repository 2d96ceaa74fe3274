"""Where a file could be read in several ways, or only with an option, the error carries the answers."""

import shlex
from collections.abc import Callable, Sequence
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
    roles: list[str]  # one of ROLES for each column
    options: dict[str, Any]  # of `load`, stating this reading in full

    def with_role(self, column: int, role: str) -> dict[str, Any]:
        """The options for the same reading, but for one column. A role that only one can have moves to it."""
        single = role in ("label", "group", "split", "channel")
        roles = ["skip" if single and each == role else each for each in self.roles]
        roles[column] = role
        return self.options | options_for_roles(self.names, roles, self.options.get("group"))


def options_for_roles(names: list[str], roles: list[str], group: str | None = None) -> dict[str, Any]:
    """`group` may name a column that is also part of the id."""
    columns = {role: [k for k, each in enumerate(roles) if each == role] for role in ROLES[1:]}
    options: dict[str, Any] = {}
    for role, found in columns.items():
        listed = _in_ranges(names, found) if role == "skip" else [names[k] for k in found]
        options[role] = listed if len(listed) > 1 else listed[0] if listed else "none"
    shared = options["group"] == "none" and group in [names[k] for k in columns["id"]]
    return options | ({"group": group} if shared else {})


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
