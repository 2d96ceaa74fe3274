"""Files of @ tags and then one series a line: .ts and .tsf, and what ARFF shares with them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tsviz.conversion import CLASS_NAMES
from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.raw import UNEVEN, Raw
from tsviz.data.readers.sources import readable
from tsviz.data.readers.text import number
from tsviz.errors import InputError, unknown
from tsviz.series import stack
from tsviz.times import Times
from tsviz.wording import counted

Lines = dict[int, str]  # by their number in the file
_FARTHEST_DATE = 2.5e11  # seconds from 1970 to about the year 9999
_TSF_STEPS = {
    "4_seconds": (4, "s"),
    "minutely": (1, "m"),
    "10_minutes": (10, "m"),
    "half_hourly": (30, "m"),
    "hourly": (1, "h"),
    "daily": (1, "D"),
    "weekly": (7, "D"),
    "monthly": (1, "M"),
    "quarterly": (3, "M"),
    "yearly": (12, "M"),
}


def sections(text: str, comments: tuple[str, ...]) -> tuple[list[str], Lines]:
    require_within("series", text.count("\n") // 2)
    require_within("values", text.count(","))
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    lines = ((row, line) for row, line in stripped if line and not line.startswith(comments))
    tags: list[str] = []
    for _, line in lines:
        if re.match(r"@data\b", line, re.IGNORECASE):
            return tags, dict(lines)
        tags.append(line)
    raise InputError("It has no @data line. Add one above the series, or give the file the ending of its real format.")


def numbers(cells: list[str], row: int, reading: Reading) -> np.ndarray:
    try:
        return np.array(cells, float)
    except ValueError:
        values = [np.nan if cell.strip() in (reading.missing or ()) else number(cell) for cell in cells]
    if None in values:
        cell = cells[values.index(None)].strip()[:40]
        raise InputError(f"Line {row} has {cell!r} where a number belongs. Correct it, or write ? for a gap.")
    return np.array(values)


def padded(channels: list[np.ndarray]) -> np.ndarray:
    longest = max(map(len, channels))
    require_within("values", longest * len(channels))
    return np.array([np.append(each, np.full(longest - len(each), np.nan)) for each in channels])


def raw_of(
    lines: Lines, series: list[np.ndarray], labels: list[str] | None, declared: Sequence[str], **facts: Any
) -> Raw:
    """`declared` are the classes that the header lists, if any."""
    places = [f"Line {row}" for row in lines]
    known = {spelling for each in declared for spelling in (each.casefold(), number(each))} - {None}
    for place, label in zip(places, labels or (), strict=False):
        words = label.casefold().split()  # a .ts header cannot tell one class of two words from two classes
        if known and label != "?" and not ({label.casefold(), number(label)} & known or known.issuperset(words)):
            raise InputError(f"{place} has the class {label[:40]!r}, which the header does not list. Correct either.")
    labels = None if labels is None else ["" if label == "?" else label for label in labels]
    return Raw(stack(series, places.__getitem__), places.__getitem__, labels, facts=facts)


def attribute_at(names: list[str], wanted: str) -> int:
    """By name, by number from 1, or as first or last."""
    places = {"first": 0, "last": len(names) - 1} if names else {}
    places |= {str(k + 1): k for k in range(len(names))} | {name.casefold(): k for k, name in enumerate(names)}
    if wanted.casefold() not in places:
        raise unknown("attribute", wanted, names)
    return places[wanted.casefold()]


def read_tsf(text: str, reading: Reading) -> Raw:
    tags, lines = sections(text, ("#",))
    names = [found[1] for tag in tags if (found := re.match(r"@attribute\s+(\S+)", tag, re.IGNORECASE))]
    label = reading.label or next((name for name in names if name.lower() in CLASS_NAMES), NONE)
    records = {row: line.split(":") for row, line in lines.items()}
    if wrong := [row for row, fields in records.items() if len(fields) != len(names) + 1]:
        raise InputError(f"Line {wrong[0]} needs a field and a colon for each @attribute, then its values. Correct it.")

    def column(name: str) -> list[str]:
        position = attribute_at(names, name)
        return [fields[position].strip() for fields in records.values()]

    series = [numbers(fields[-1].split(","), row, reading)[None] for row, fields in records.items()]
    raw = raw_of(lines, series, None if label == NONE else column(label), (), layout=".tsf", label=label)
    if ids := [column(name) for name in reading.id or names[:1] if name != NONE]:
        raw.names = [" ".join(parts) for parts in zip(*ids, strict=True)]
    raw.groups = column(reading.group) if reading.group and reading.group != NONE else None
    frequency = next((tag.split()[-1].lower() for tag in tags if tag.lower().startswith("@frequency")), "")
    if "start_timestamp" in names and frequency in _TSF_STEPS:
        with readable("start_timestamp"):
            starts = zip(column("start_timestamp"), raw.series.lengths, strict=True)
            raw.times = Times.joined([_tsf_times(start, frequency, length) for start, length in starts])
    return raw


def _tsf_times(start: str, frequency: str, count: int) -> Times:
    """`start` is written as 2024-01-31 23-59-00."""
    day, _, clock = start.partition(" ")
    first = np.datetime64(f"{day}T{clock.replace('-', ':') or '00'}", "s")
    size, unit = _TSF_STEPS[frequency]
    whole_units = first.astype(f"datetime64[{unit}]")
    moments = (whole_units + size * np.arange(count)).astype("datetime64[s]") + (first - whole_units)
    return Times(moments.astype(float), np.zeros(1, np.intp), "date")


def read_ts(text: str, reading: Reading) -> Raw:
    tags, lines = sections(text, ("#", "%"))
    header = {words[0]: words[1:] for words in (tag.lower().split() for tag in tags)}
    flags = {tag for tag, words in header.items() if words[:1] == ["true"]}
    counts = {
        tag: int(words[0]) for tag, words in header.items() if words and re.fullmatch(r"[1-9][0-9]{0,9}", words[0])
    }
    labelled = bool(flags & {"@classlabel", "@targetlabel"})
    declared = header.get("@classlabel", [])[1:]
    if not (labelled or "@classlabel" in header or "@targetlabel" in header) and ":" in next(iter(lines.values()), ""):
        raise InputError("Its last field could be a class or a channel. Add '@classLabel true' or 'false' above @data.")
    channels = 1 if "@univariate" in flags else counts.get("@dimensions", counts.get("@dimension"))
    notes = ["Its targets are for regression, and were left out."] if "@targetlabel" in flags else []
    series, labels, clocks = [], [], []
    for row, line in lines.items():
        if labelled:
            ends = [len(line) - len(each) - 1 for each in declared if ":" in each and line.lower().endswith(":" + each)]
            end = line.rfind("):") + 1 if "@timestamps" in flags else min(ends, default=line.rfind(":"))
            if end <= 0:
                raise InputError(f"Line {row} has no class after a colon. Add one, or declare '@classLabel false'.")
            labels.append(line[end + 1 :].strip())
            line = line[:end]
        if "@timestamps" in flags:
            values, clock = _aligned(line, row, reading, notes)
            series.append(values)
            clocks.append(clock)
        else:
            series.append(padded([numbers(part.split(","), row, reading) for part in line.split(":")]))
        if channels and len(series[-1]) != channels:
            raise InputError(
                f"Line {row} has {counted(len(series[-1]), 'channel')}; the header says {channels}. Correct either."
            )
    classes = "@classlabel" in flags and reading.label != NONE
    raw = raw_of(lines, series, labels if classes else None, declared, layout=".ts", label="last" if classes else NONE)
    length = counts.get("@serieslength", raw.series.lengths[0])
    lengths = raw.series.lengths
    if "@equallength" in flags and len(odd := np.flatnonzero(lengths != length)):
        notes.append(f"{raw.place(odd[0])} has length {lengths[odd[0]]}, but by its header all should have {length}.")
    raw.times = Times.joined(clocks) if clocks else None
    raw.notes = list(dict.fromkeys(notes))
    return raw


def _aligned(line: str, row: int, reading: Reading, notes: list[str]) -> tuple[np.ndarray, Times]:
    """Channels of (time,value) pairs, on all the times that any of them has."""
    times, values = [], []
    for channel in re.split(r"(?<=\))\s*:", line):
        pairs = [pair.rpartition(",") for pair in re.findall(r"\(([^()]*)\)", channel)]
        if not pairs or re.sub(r"\([^()]*\)", "", channel).strip(", \t"):
            raise InputError(f"Line {row} is not a list of (time,value) pairs. Correct it, or set '@timeStamps false'.")
        stamps = [stamp.strip() for stamp, _, _ in pairs]
        with readable(f"times on line {row}"):
            are_dates = number(stamps[0]) is None
            times.append(
                np.array(stamps, "datetime64[us]").astype(float) / 1e6 if are_dates else np.array(stamps, float)
            )
        if not np.isfinite(times[-1]).all() or (are_dates and np.abs(times[-1]).max() > _FARTHEST_DATE):
            raise InputError(f"Line {row} has a time that is missing or out of range. Correct it.")
        if len(np.unique(times[-1])) < len(pairs):
            raise InputError(f"Line {row} has one time twice in a channel. Remove one of the two.")
        values.append(numbers([value for _, _, value in pairs], row, reading))
    moments = np.unique(np.concatenate(times))
    if len(moments) > 2 and not np.allclose(steps := np.diff(moments), steps[0], rtol=0.01, atol=0):
        notes.append(UNEVEN)
    require_within("values", len(times) * len(moments))
    series = np.full((len(times), len(moments)), np.nan)
    for target, when, known in zip(series, times, values, strict=True):
        target[np.searchsorted(moments, when)] = known
    return series, Times(moments, np.zeros(1, np.intp), "date" if are_dates else "number")
