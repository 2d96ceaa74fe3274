"""The archive's own formats, .ts and .arff: @ tags, then one series a line."""

import csv
import re
from collections.abc import Iterator

import numpy as np

from tsviz.data.limits import require_within
from tsviz.data.options import NONE, Reading
from tsviz.data.raw import UNEVEN, Raw
from tsviz.data.readers.sources import readable
from tsviz.data.readers.text import number
from tsviz.errors import InputError
from tsviz.series import stack

Line = tuple[int, str]
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)


def _sections(text: str, comments: tuple[str, ...]) -> tuple[list[str], list[Line]]:
    require_within("series", text.count("\n") // 2)
    require_within("values", text.count(","))
    lines: Iterator[Line] = ((row, line.strip()) for row, line in enumerate(text.split("\n"), 1))
    lines = ((row, line) for row, line in lines if line and not line.startswith(comments))
    tags: list[str] = []
    for _, line in lines:
        if line.lower().split()[0] == "@data":
            return tags, list(lines)
        tags.append(line)
    raise InputError("It has no @data line. Add one above the series, or give the file the ending of its real format.")


def _numbers(cells: list[str], row: int) -> np.ndarray:
    try:
        return np.array(cells, float)
    except ValueError:
        values = [number(cell) for cell in cells]
    if None in values:
        raise InputError(
            f"Line {row} has {cells[values.index(None)].strip()[:40]!r} where a number belongs. "
            "Correct it, or write ? for a gap."
        )
    return np.array(values)


def _channels(channels: list[np.ndarray]) -> np.ndarray:
    series = np.full((len(channels), max(map(len, channels), default=0)), np.nan)
    for target, channel in zip(series, channels, strict=True):
        target[: len(channel)] = channel
    return series


def _raw(lines: list[Line], series: list[np.ndarray], labels: list[str] | None, options: Reading, kind: str) -> Raw:
    def place(index: int) -> str:
        return f"Line {lines[index][0]}"

    labels = None if labels is None or options.label == NONE else ["" if label == "?" else label for label in labels]
    return Raw(stack(series, place), place, labels, facts={"layout": kind, "label": NONE if labels is None else "last"})


def read_ts(text: str, options: Reading) -> Raw:
    tags, lines = _sections(text, ("#", "%"))
    declared = {words[0]: words[1:] for words in (tag.lower().split() for tag in tags)}
    stamped, classes, target = (
        declared.get(tag, [])[:1] == ["true"] for tag in ("@timestamps", "@classlabel", "@targetlabel")
    )
    if not (classes or target or "@classlabel" in declared) and any(":" in line for _, line in lines[:1]):
        raise InputError(
            "It has no @classLabel line, so the last field could be a class or a channel. "
            "Add '@classLabel true' or 'false'."
        )
    notes: set[str] = set()
    series, labels = [], []
    for row, line in lines:
        if classes or target:
            end = line.rfind("):") + 1 if stamped else _label_colon(line, declared.get("@classlabel", []))
            if end <= 0:
                raise InputError(f"Line {row} has no class after a colon. Add one, or declare '@classLabel false'.")
            labels.append(line[end + 1 :].strip())
            line = line[:end]
        if stamped:
            series.append(_channels([_stamped(part, row, notes) for part in re.split(r"(?<=\))\s*:", line)]))
        else:
            series.append(_channels([_numbers(part.split(","), row) for part in line.split(":")]))
    raw = _raw(lines, series, labels if classes else None, options, ".ts")
    raw.notes = [*notes, *["Its targets are for regression, and were left out."] * target]
    return raw


def _label_colon(line: str, declared: list[str]) -> int:
    """A declared class may itself hold a colon."""
    return next(
        (len(line) - len(label) - 1 for label in declared if ":" in label and line.lower().endswith(":" + label)),
        line.rfind(":"),
    )


def _stamped(channel: str, row: int, notes: set[str]) -> np.ndarray:
    pairs = [pair.rpartition(",") for pair in re.findall(r"\(([^()]*)\)", channel)]
    if not pairs or not len(pairs) == channel.count("(") == channel.count(")"):
        raise InputError(f"Line {row} is not a list of (time,value) pairs. Correct it, or declare '@timeStamps false'.")
    stamps = [stamp.strip() for stamp, _, _ in pairs]
    with readable(f"times on line {row}"):
        times = (
            np.array(stamps, float)
            if number(stamps[0]) is not None
            else np.array(stamps, "datetime64[us]").astype(float)
        )
    order = np.argsort(times, kind="stable")
    if len(times) > 2 and not np.allclose(steps := np.diff(times[order]), steps[0], rtol=0.01, atol=0):
        notes.add(UNEVEN)
    return _numbers([value for _, _, value in pairs], row)[order]


def read_arff(text: str, options: Reading) -> Raw:
    tags, lines = _sections(text, ("%",))
    attributes, nested = [], False
    for tag in tags:
        if (found := _ATTRIBUTE.match(tag)) and not nested:
            attributes.append((found[1].strip("'\"").lower(), found[2].lower()))
        nested = not tag.lower().startswith("@end") and (
            nested or bool(found and found[2].lower().startswith("relational"))
        )
    label_at, value_columns = _arff_roles(attributes, options)
    series, labels = [], []
    for row, line in lines:
        if line.startswith("{"):
            raise InputError(f"Line {row} is in sparse ARFF, which is not read. Save it as dense ARFF or CSV.")
        cells = _arff_cells(line)
        if len(cells) != len(attributes):
            raise InputError(
                f"Line {row} has {len(cells)} values for {len(attributes)} attributes. Pad a short series with ?."
            )
        labels.append("" if label_at is None else cells[label_at].strip())
        if attributes[value_columns[0]][1].startswith("relational"):
            series.append(_channels([_numbers(part.split(","), row) for part in cells[value_columns[0]].split("\n")]))
        else:
            series.append(_numbers([cells[column] for column in value_columns], row)[None])
    return _raw(lines, series, None if label_at is None else labels, options, ".arff")


def _arff_cells(line: str) -> list[str]:
    quote = re.search("['\"]", line)
    if not quote:
        return line.split(",")
    with readable("ARFF"):
        csv.field_size_limit(1 << 30)
        return next(
            csv.reader([line.replace("\\n", "\\\n")], quotechar=quote[0], escapechar="\\", skipinitialspace=True)
        )


def _arff_roles(attributes: list[tuple[str, str]], options: Reading) -> tuple[int | None, list[int]]:
    names = [name for name, _ in attributes]
    numeric = [
        k for k, (_, kind) in enumerate(attributes) if kind.startswith(("numeric", "real", "integer", "relational"))
    ]
    named = [k for k, name in enumerate(names) if name in ((options.label or "").lower(), "class", "label", "target")]
    others = sorted(set(range(len(names))) - {*numeric} - {k for k, name in enumerate(names) if name == "id"})
    label_at = (named or others or [None])[-1]  # type: ignore[list-item]
    values = [k for k in numeric if k != label_at and names[k] not in ("id", "index")]
    if not values:
        raise InputError("It declares no numeric @attribute. Declare one for each point.")
    return label_at, values
