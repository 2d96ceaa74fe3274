"""Tables: readings are proposed and weighed against the data. If none clearly wins, the user is asked."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import pandas as pd

from tsviz.data.options import NONE, Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.raw import Raw, clean
from tsviz.data.readers.tables.applying import apply
from tsviz.data.readers.tables.evidence import CLEAR_LEAD, named_like_points, weight
from tsviz.data.readers.tables.plans import Plan
from tsviz.data.readers.tables.proposals import proposals
from tsviz.data.readers.tables.table import Table, of_frame, of_text
from tsviz.errors import InputError

__all__ = ["Table", "of_text", "read_frame", "read_text"]
_MOST_ANSWERS = 5
_WORTH_OFFERING = 5  # points behind the best
_MEANINGS = {"rows": "One series a row", "columns": "One series a column", "long": "One observation a row"}


def read_text(text: str, path: PurePosixPath, reading: Reading, one_series: bool = False, source: bytes = b"") -> Raw:
    """With `one_series`, the file is one of many that each hold a series."""
    archive_file = bool(re.search("_(TRAIN|TEST)$", path.stem))

    def read(reading: Reading) -> Raw:
        table = of_text(text, reading, archive_file, source)
        table.class_first = archive_file or path.suffix in (".tsv", ".txt")
        table.archive_file = archive_file
        return _read(table, reading, one_series)

    return _with_working_answers(read, reading)


def read_frame(frame: pd.DataFrame, reading: Reading, one_series: bool = False) -> Raw:
    return _with_working_answers(lambda reading: _read(of_frame(frame, reading), reading, one_series), reading)


def _read(table: Table, reading: Reading, one_series: bool) -> Raw:
    plans = proposals(table, reading)
    if one_series and len(table) > 1 and not reading.layout:
        as_rows = [
            plan
            for plan in plans
            if plan.layout == "rows" and (named_like_points(plan) > 4 or len(plan.values) > max(3, len(table)))
        ]
        plans = plans if as_rows else proposals(table, reading.but(layout="long", id=reading.id or NONE, label=NONE))
    if not plans:
        raise InputError(
            "It has no column of numbers for the values. Check its separator, decimal mark and columns' roles."
        )
    weights = {plan: weight(plan) for plan in plans} if len(plans) > 1 else {plans[0]: 0.0}
    best, *others = sorted(plans, key=weights.__getitem__, reverse=True)
    lost = [
        table.names[k]
        for k in best.skip
        if table.columns[k].hint == "label" and not (reading.label or reading.skip or best.label or one_series)
    ]
    try:
        if lost or (others and weights[best] - weights[others[0]] < CLEAR_LEAD):
            offered = [plan for plan in (best, *others) if weights[best] - weights[plan] < _WORTH_OFFERING][
                :_MOST_ANSWERS
            ]
            problem = (
                f"{lost[0]} changes within a series, so it cannot be its class."
                if lost
                else "It can be read in several ways."
            )
            raise Question(problem, [Answer(_meaning(plan), plan.options()) for plan in offered])
        return apply(best, reading)
    except InputError as error:
        error.preview = best.preview()
        raise


def _meaning(plan: Plan) -> str:
    roles = {"named by": plan.id, "in order of": plan.time, "classes from": plan.label}
    parts = [
        f"{words} {' and '.join(plan.table.names[k] for k in columns)}" for words, columns in roles.items() if columns
    ]
    return ", ".join([_MEANINGS[plan.layout], *parts])


def _tried(read: Callable[[Reading], Raw], reading: Reading, answer: Answer) -> Answer:
    """With what it gives. If it leads to a question about a detail, it takes that one's first answer too."""
    reading = reading.but(**answer.options)
    try:
        return Answer(f"{answer.meaning} ({clean(read(reading), reading).outline()})", answer.options)
    except Question as question:
        for detail in question.answers:
            if detail.options.keys().isdisjoint(answer.options):
                return _tried(
                    read, reading, Answer(f"{answer.meaning}. {detail.meaning}", answer.options | detail.options)
                )
        raise


def _with_working_answers(read: Callable[[Reading], Raw], reading: Reading) -> Raw:
    """An answer is only offered after it has been seen to work."""
    try:
        return read(reading)
    except Question as question:
        working, dead_ends = [], []
        for answer in question.answers:
            try:
                working.append(_tried(read, reading, answer))
            except InputError as error:
                dead_ends.append(error)
        if dead_ends and not working and not isinstance(dead_ends[0], Question):
            raise dead_ends[0] from None
        question.args = question.problem, working
        raise
