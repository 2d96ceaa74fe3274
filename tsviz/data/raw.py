"""Series as a reader found them, and the cleaning that all formats share."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.questions import Answer, Preview, Question
from tsviz.errors import InputError
from tsviz.results import is_missing
from tsviz.series import MAX_RECORDING, MAX_VALUE, Collection, consecutive_indices, offsets_of
from tsviz.times import Times
from tsviz.wording import counted

_USUAL_MARKS = {sign * value for sign in (-1, 1) for value in (99.9, 99.99, 999, 999.9, 9999, 9999.9, 99999, 32767)} | {
    -99
}
UNEVEN = "The spacing in time is uneven; without an even grid, points are compared in their order, as if it were even."

MOST_LABELS = 100
# A column of words that changes along the series: each series' codes, one a point, and the words that they stand for.
Marks = tuple[list[np.ndarray], np.ndarray]


@dataclass
class Raw:
    series: Collection  # NaN marks padding and gaps
    place: Callable[[int], str]  # where series s is in the file, for messages
    labels: Sequence[Any] | None = None
    names: Sequence[Any] | None = None
    groups: Sequence[Any] | None = None
    in_test: np.ndarray | None = None
    channels: Sequence[str] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    reading: Reading | None = None  # in full, where the reader had choices to make
    preview: Preview | None = None
    times: Times | None = None
    marks: dict[str, Marks] = field(default_factory=dict)
    named_as_in_archive: bool = False  # read from a pair of files such as Wine_TRAIN and Wine_TEST

    def outline(self) -> str:
        """Such as "12 series of 6 points in 2 channels, 2 classes"."""
        lengths, channels = self.series.lengths, self.series.channels
        points = (
            counted(lengths.max(), "point") if self.series.length else f"{lengths.min():,} to {lengths.max():,} points"
        )
        classes = f", {counted(len(set(self.labels)), 'class', 'classes')}" if self.labels is not None else ""
        return f"{len(lengths):,} series of {points}{f' in {channels} channels' if channels > 1 else ''}{classes}"


def clean(raw: Raw, reading: Reading | None = None) -> Raw:
    """Trim padding, fill gaps, and refuse what cannot be a series."""
    series = raw.series
    require_within("series", len(series))
    if not len(series):
        raise InputError("It holds no series.")
    if raw.labels is not None and len(raw.labels) != len(series):
        raise InputError(f"There are {len(raw.labels)} labels for {len(series)} series. Give one label a series.")
    reading = reading or Reading()
    raw.facts = raw.facts | {count: raw.facts.get(count, 0) for count in ("padding trimmed", "gaps filled")}
    _blank_marks(raw, reading)
    if not (series.lengths.all() and series.values.min() >= -MAX_VALUE and series.values.max() <= MAX_VALUE):
        _refuse_huge(raw)
        _settle_empty_series(raw, reading)
        _trim_and_fill(raw)
    if raw.series.lengths.max() > MAX_RECORDING:
        longest = int(raw.series.lengths.argmax())
        raise InputError(
            f"{raw.place(longest)} has {raw.series.lengths[longest]:,} points; the limit is {MAX_RECORDING:,}. "
            "Cut it into parts."
        )
    if raw.labels is not None:
        raw.labels = ["" if is_missing(label) else str(label).strip() for label in raw.labels]
        if "" in raw.labels:
            problem = f"{raw.place(raw.labels.index(''))} has no class. Give it one, or remove it."
            without = [Answer("Read all without classes", raw.preview.without_classes())] if raw.preview else []
            raise _question(raw, problem, without)
    return raw


def _question(raw: Raw, problem: str, answers: list[Answer]) -> Question:
    question = Question(problem, answers)
    question.preview = raw.preview
    return question


def _blank_marks(raw: Raw, reading: Reading) -> None:
    """Numbers that stand for a gap. One of the usual ones, far from all other values, is asked about."""
    values = raw.series.values
    if reading.missing is None and raw.preview and values.size:
        for extreme in {np.fmin.reduce(values, None), np.fmax.reduce(values, None)} & _USUAL_MARKS:
            others = values[(values != extreme) & ~np.isnan(values)]
            if others.size and np.abs(others - extreme).min() > 2 * np.ptp(others):
                answers = [
                    Answer("It marks a gap", {"missing": f"{extreme:g}"}),
                    Answer("It is a value", {"missing": NONE}),
                ]
                raise _question(raw, f"{extreme:g} lies far from all other values, and may mark a gap.", answers)
    marks = [float(mark) for mark in reading.missing or () if re.fullmatch(r"[+-]?\d+\.?\d*([eE][+-]?\d+)?", mark)]
    if marks and (found := np.isin(values, marks)).any():
        values[found] = np.nan
        raw.notes.append(
            f"Read as gaps: {counted(int(found.sum()), 'value')} of {' or '.join(f'{mark:g}' for mark in marks)}."
        )


def _settle_empty_series(raw: Raw, reading: Reading) -> None:
    series = raw.series
    known = np.pad(np.cumsum(~np.isnan(series.values), axis=1), ((0, 0), (1, 0)))[:, series.offsets]
    is_empty = np.diff(known).T == 0
    if not is_empty.any():
        return
    index, channel = np.argwhere(is_empty)[0]
    kept = np.flatnonzero(~is_empty.any(axis=1))
    if reading.empty != "drop" or not len(kept):
        name = raw.channels[channel] if raw.channels else channel + 1
        problem = f"{raw.place(index)} has no numbers{f' in channel {name}' if series.channels > 1 else ''}."
        leave = [Answer(f"Leave out {len(series) - len(kept):,} such series", {"empty": "drop"})]
        raise _question(raw, f"{problem} Remove it or fill it in.", leave if len(kept) else [])
    raw.notes.append(
        f"Left out {len(series) - len(kept):,} series with no numbers, the first being: {raw.place(index)}."
    )
    place = raw.place
    raw.series = series.take(kept)
    raw.place = lambda index: place(kept[index])
    raw.labels, raw.names, raw.groups = (
        each and [each[k] for k in kept.tolist()] for each in (raw.labels, raw.names, raw.groups)
    )
    raw.in_test = None if raw.in_test is None else raw.in_test[kept]
    raw.times = raw.times and raw.times.take(kept)
    raw.marks = {name: ([codes[k] for k in kept], words) for name, (codes, words) in raw.marks.items()}


def _refuse_huge(raw: Raw) -> None:
    huge = np.argwhere((raw.series.values > MAX_VALUE) | (raw.series.values < -MAX_VALUE))
    if len(huge):
        channel, point = huge[0]
        index = int(np.searchsorted(raw.series.offsets, point, "right")) - 1
        raise InputError(
            f"{raw.place(index)} has {raw.series.values[channel, point]} at position "
            f"{point - raw.series.offsets[index]}. "
            f"Values must lie within ±{MAX_VALUE:g}; leave the cell empty to have it interpolated."
        )


def _trim_and_fill(raw: Raw) -> None:
    series = raw.series
    present = ~np.isnan(series.values)
    known = np.flatnonzero(present.any(axis=0))
    lengths = known[np.searchsorted(known, series.offsets[1:]) - 1] + 1 - series.offsets[:-1]
    trimmed = Collection(
        series.values.take(consecutive_indices(series.offsets[:-1], lengths), axis=1), offsets_of(lengths)
    )
    gaps = np.isnan(trimmed.values)
    for index, channel in np.argwhere(trimmed.reduce(np.logical_or, gaps).T):
        values = trimmed.values[channel, trimmed.offsets[index] : trimmed.offsets[index + 1]]
        missing = np.isnan(values)
        values[missing] = np.interp(np.flatnonzero(missing), np.flatnonzero(~missing), values[~missing])
    raw.series = trimmed
    raw.facts |= {"padding trimmed": int(series.values.size - trimmed.values.size), "gaps filled": int(gaps.sum())}


def combine(parts: Sequence[Raw], names: Sequence[str]) -> Raw:
    """Cleaned parts as one, in order. Channels with the same names are matched by name."""
    first = parts[0]
    series = []
    for part, name in zip(parts, names, strict=True):
        mine, theirs = ([channel.casefold() for channel in each.channels] for each in (part, first))
        by_name = len(mine) > 1 and len(theirs) > 1
        if part.series.channels != first.series.channels or (by_name and sorted(mine) != sorted(theirs)):
            raise InputError(
                f"{name} has other channels than {names[0]}: {_channels(part)} against {_channels(first)}. "
                "Give all the same."
            )
        if (part.labels is None) != (first.labels is None):
            raise InputError(
                f"Only one of {names[0]} and {name} seems to have classes. "
                "Name the class column (label), or give both one."
            )
        series.append(
            part.series.values[[mine.index(channel) for channel in theirs]]
            if by_name and mine != theirs
            else part.series.values
        )
    lengths = np.concatenate([part.series.lengths for part in parts])
    require_within("series", len(lengths))
    whole = Raw(
        Collection(np.ascontiguousarray(np.hstack(series)), offsets_of(lengths)), first.place, channels=first.channels
    )
    for attribute in "labels", "names", "groups":
        if all(getattr(part, attribute) is not None for part in parts):
            setattr(whole, attribute, [each for part in parts for each in getattr(part, attribute)])
    whole.times = Times.joined([part.times for part in parts])
    whole.facts = first.facts | {
        count: sum(part.facts[count] for part in parts) for count in ("padding trimmed", "gaps filled")
    }
    whole.notes = list(dict.fromkeys(note for part in parts for note in part.notes))[:10]
    return whole


def _channels(raw: Raw) -> str:
    return ", ".join(raw.channels) or str(raw.series.channels)


def _plain_number(label: str) -> str:
    """1, 1.0 and 1.0000000e+00 are one class. Codes such as 007, 1.10 and 2E5 are spelled as given."""
    if re.fullmatch(r"[+-]?(0|[1-9]\d{0,28})\.0*|[+-]?\d(\.\d+)?[eE][+-]0\d|\+[1-9]\d*", label):
        return format(Decimal(label).normalize() + 0, "f")
    return label


def class_labels(labels: Sequence[str], notes: list[str]) -> np.ndarray:
    spelled = {label: _plain_number(unicodedata.normalize("NFC", label)) for label in dict.fromkeys(labels)}
    by_case: dict[str, set[str]] = {}
    for label in spelled.values():
        by_case.setdefault(label.casefold(), set()).add(label)
    if alike := [" and ".join(sorted(group)) for group in by_case.values() if len(group) > 1]:
        notes.append(f"Some classes differ only in case and are kept apart: {'; '.join(alike[:5])}.")
    if len(longest := max(spelled, key=len)) > 200:
        raise InputError(
            f"The class {longest[:40]!r}... is over 200 characters long. Check which column holds the class (label)."
        )
    return np.array([spelled[label] for label in labels])
