"""Weka's ARFF. Neither scipy's reader nor liac-arff takes all of its weights, tabs, dates and relations."""

import re
from typing import NamedTuple

from tsviz.conversion import CLASS_NAMES
from tsviz.data.limits import require_within
from tsviz.data.options import NONE, RANGE, Reading
from tsviz.data.questions import Answer, Question
from tsviz.data.raw import Raw
from tsviz.data.readers.tagged import attribute_at, numbers, padded, raw_of, sections
from tsviz.errors import InputError

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class _Attribute(NamedTuple):
    name: str
    kind: str  # "{" for a nominal one
    values: list[str]


def _tokens(line: str) -> list[str]:
    """Commas and white space separate alike."""
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attributes(tags: list[str]) -> list[_Attribute]:
    attributes = []
    nested = False
    for words in ([_unquoted(token) for token in _tokens(tag)] for tag in tags):
        if nested:
            nested = not words or words[0].lower() != "@end"
        elif len(words) > 2 and words[0].lower() == "@attribute":
            attributes.append(_Attribute(words[1], words[2].lower(), words[3:-1] if words[2] == "{" else []))
            nested = attributes[-1].kind == "relational"
    return attributes


def _cells(line: str, row: int, attributes: list[_Attribute]) -> list[str]:
    tokens = _tokens(line)
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":  # the instance's weight
        del tokens[-3:]
    if tokens[:1] == ["{"] and tokens[-1] == "}":  # sparse: what is not listed is 0, or the first nominal value
        listed = dict(zip(tokens[1:-1:2], map(_unquoted, tokens[2:-1:2]), strict=False))
        cells = [listed.pop(str(k), each.values[0] if each.values else "0") for k, each in enumerate(attributes)]
        if listed or len(tokens) % 2:
            raise InputError(f"Line {row} is not a list of attribute numbers from 0, each with a value. Correct it.")
        return cells
    if len(tokens) != len(attributes):
        raise InputError(
            f"Line {row} has {len(tokens)} values for {len(attributes)} attributes. "
            "Write ? for a gap, and quote text with spaces."
        )
    return list(map(_unquoted, tokens))


def read_arff(text: str, reading: Reading) -> Raw:
    tags, lines = sections(text, ("%",))
    attributes = _attributes(tags)
    require_within("values", len(lines) * len(attributes))
    names = [each.name for each in attributes]
    keys = [name for name in names if name.lower() in ("id", "index")]
    ids = [attribute_at(names, name) for name in reading.id or keys if name != NONE]
    skipped = set()
    for first, _, last in (each.partition(RANGE) for each in reading.skip or () if each != NONE):
        skipped |= {*range(attribute_at(names, first), attribute_at(names, last or first) + 1)}
    group = attribute_at(names, reading.group) if reading.group and reading.group != NONE else None
    free = {k: each for k, each in enumerate(attributes) if k not in {*ids, *skipped, group}}
    label = reading.label or _likely_label([*free.values()])
    label_at = None if label == NONE else attribute_at(names, label)
    free = {k: each for k, each in free.items() if k != label_at and each.name.lower() not in CLASS_NAMES}
    relations = [k for k, each in free.items() if each.kind == "relational"]
    points = relations or [k for k, each in free.items() if each.kind in ("numeric", "real", "integer")]
    if not points:
        raise InputError("It declares no numeric @attribute. Declare one for each point.")
    rows, series = [], []
    for row, line in lines.items():
        cells = _cells(line, row, attributes)
        rows.append({k: cells[k] for k in (*ids, group, label_at) if k is not None})
        # In the archive's relations, each line is a channel.
        channels = [part.split(",") for k in relations for part in cells[k].split("\n")] or [[cells[k] for k in points]]
        series.append(padded([numbers(channel, row, reading) for channel in channels]))
    labels, declared = (
        (None, []) if label_at is None else ([row[label_at] for row in rows], attributes[label_at].values)
    )
    raw = raw_of(lines, series, labels, declared, layout=".arff", label=label)
    raw.names = [" ".join(row[k] for k in ids) for row in rows] if ids else None
    raw.groups = None if group is None else [row[group] for row in rows]
    if unused := sorted({*range(len(names))} - {*points, *ids, group, label_at}):
        raw.notes.append(f"These attributes were left out: {', '.join(names[k] for k in unused)[:200]}.")
    return raw


def _likely_label(attributes: list[_Attribute]) -> str:
    named = [each.name for each in attributes if each.name.lower() in CLASS_NAMES]
    nominal, strings = ([each.name for each in attributes if each.kind == kind] for kind in ("{", "string"))
    found = named or nominal or strings or [NONE]
    if len(found) > 1 and found[-1] != attributes[-1].name:  # Weka takes the last attribute
        raise Question("Which attribute holds the class?", [Answer(name, {"label": name}) for name in found])
    return found[-1]
