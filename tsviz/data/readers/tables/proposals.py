"""Every reading of a table that is worth weighing. What the user stated holds in all of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product, takewhile

import numpy as np

from tsviz.data.options import Reading
from tsviz.data.questions import ROLES
from tsviz.data.readers.tables.evidence import FEW_SERIES, SAMPLE_ROWS, counts_evenly, repeated_share, stands_out
from tsviz.data.readers.tables.names import date_part
from tsviz.data.readers.tables.plans import Columns, Plan, class_codes, in_blocks, series_of, unsteady_rows
from tsviz.data.readers.tables.table import Table
from tsviz.data.readers.tables.times import is_clock

_MOST_KEYS = 6  # leading columns that may name a series without being called an id
_SIDE = 30  # roles other than values are looked for only this near a wide table's sides
_OF_CLASSES = ("label", "likely label")
_OF_TIME = ("time", "date part")


def _least_points(family: str) -> int:
    """How many columns of a family make it likely that they are points. x1 and x2 alone may be two channels."""
    return 2 if family in ("t", "", "date") else 3


class _Proposer:
    def __init__(self, table: Table, reading: Reading) -> None:
        self.table = table
        self.columns = table.columns
        self.stated = {role: tuple(table.find(given)) for role in ROLES[1:] if (given := getattr(reading, role))}
        taken = {k for columns in self.stated.values() for k in columns}
        free = [k for k in range(len(self.columns)) if k not in taken]
        self.sides = sorted({*free[:_SIDE], *free[-_SIDE:]})
        splits = [
            k
            for k in self.hinted("split")
            if {text[:4].lower() for text in self.columns[k].words[1]} <= {"trai", "test", ""}
        ]
        self.stated.setdefault("split", () if self.stated.get("group") else tuple(splits[:1]))
        self.sides = [k for k in self.sides if k not in self.stated["split"] and not self.is_index(k)]
        self.numeric = [k for k in free if self.columns[k].kind in ("number", "empty") and not self.is_index(k)]
        self.texts = [k for k in self.sides if self.columns[k].kind in ("text", "stamp")]

    def hinted(self, *hints: str) -> list[int]:
        return [k for k in self.sides if self.columns[k].hint in hints]

    def is_index(self, place: int) -> bool:
        """It is named as, and does, no more than number the rows."""
        column = self.columns[place]
        return not place and self.table.has_header and (column.hint == "index" or not column.header) and column.is_whole

    def choices(self, role: str, found: list[Columns]) -> list[Columns]:
        return [self.stated[role]] if role in self.stated else list(dict.fromkeys(found))

    def plan(self, layout: str, values: list[int], **roles: Columns) -> Plan:
        """Whatever is neither among `values` nor has a role is skipped."""
        roles = {role: columns for role, columns in (self.stated | roles).items() if role != "skip"}
        used = {*values, *(k for columns in roles.values() for k in columns)}
        return Plan(self.table, layout, skip=tuple(k for k in range(len(self.columns)) if k not in used), **roles)

    def measured(self, *others: int) -> list[int]:
        """The columns of numbers that are not there to order or to name the rows."""
        ids = [k for k in self.hinted("id") if self.columns[k].is_whole]
        first = self.columns[0]
        numbers_the_rows = (
            first.is_whole and not first.family and len(self.table) > 5 and (np.diff(first.numbers) == 1).all()
        )
        numbering = [0] if others and numbers_the_rows else []
        aside = {*others, *ids, *numbering, *self.hinted("label", *_OF_TIME)}
        return [k for k in self.numeric if k not in aside] or [k for k in self.numeric if k not in others]

    def blocks_of_points(self) -> list[list[int]]:
        """A column named like its neighbours is one of them. Families of one size may be channels."""
        families = defaultdict(list)
        for k in self.numeric:
            families[self.columns[k].family].append(k)
        large = [each for name, each in families.items() if name is not None and len(each) >= _least_points(name)]
        if not large or 2 * sum(map(len, large)) < len(self.numeric):
            return [self.measured()]
        large = [each for each in large if each is large[0] or not self.is_rescaled(each, large[0])]
        together = [sorted(k for each in large for k in each)]
        return together if len(set(map(len, large))) == 1 else together + large

    def is_rescaled(self, copy: list[int], original: list[int]) -> bool:
        if len(copy) != len(original):
            return False
        both = [np.array([self.columns[k].numbers[:200] for k in each]) for each in (copy, original)]
        one, other = (each - each.mean(axis=0) for each in both)
        sizes = np.linalg.norm(one, axis=0) * np.linalg.norm(other, axis=0)
        return bool(np.median((one * other).sum(axis=0) - 0.995 * sizes) > 0)  # nearly perfect correlation

    def may_be_class(self, place: int, points: list[int]) -> bool:
        column = self.columns[place]
        if column.hint in _OF_CLASSES or column.kind == "text":
            return True
        if column.hint or not (column.holds_words or column.is_whole):
            return False
        few = column.distinct <= max(2, len(self.table) / 2) or (self.table.class_first and not place)
        if column.holds_words and (few or len(self.table) <= FEW_SERIES):
            return True
        has_no_gaps = column.codes.min() >= 0
        return column.is_whole and has_no_gaps and (few or stands_out(self.table, points))

    def rows(self) -> Iterator[Plan]:
        for block in filter(None, self.blocks_of_points()):
            first = self.columns[block[0]]
            sides = sorted(set(self.sides) - set(block))
            may_name = first.family is None and first.is_whole and len(self.table) > 2 and first.is_unique and block[1:]
            for points in (
                [block, block[1:]] if may_name and not self.table.archive_file and "id" not in self.stated else [block]
            ):
                names = [
                    k for k in (*sides, block[0]) if k in self.texts or (k < points[0] and self.columns[k].is_whole)
                ]
                unique = [k for k in names if self.columns[k].is_unique and self.columns[k].hint != "label"]
                named = [k for k in self.hinted("id") if self.columns[k].distinct > 1 or k in unique]
                ends = [points[0], points[-1]] if points[1:] else []
                for label in self.choices("label", [(), *((k,) for k in sides + ends if self.may_be_class(k, points))]):
                    key = [k for k in named if k not in label] or [k for k in unique if k not in label][:1]
                    values = [k for k in points if k not in label]
                    yield self.plan("rows", values, label=label, id=self.choices("id", [tuple(key)])[0])

    def times(self) -> list[Columns]:
        """A column that is named or written as a time is one. One that counts, restarts or rises may be."""
        stamps = [k for k in self.texts if self.columns[k].kind == "stamp"]
        dates, clocks = ([k for k in stamps if is_clock(self.columns[k]) == wanted][:1] for wanted in (False, True))
        sizes = {k: date_part(self.columns[k].header) for k in self.hinted("date part") if self.columns[k].is_whole}
        parts = sorted(sizes, key=sizes.__getitem__)
        named = [k for k in self.hinted("time") if k in self.numeric][:1]
        if dates:
            finer = clocks or [k for k in parts if sizes[k] >= date_part("hour")] or named
            return self.choices(
                "time", [(*dates, *(finer if self.columns[dates[0]].distinct < len(self.table) else ()))]
            )
        if sure := (parts + clocks if parts[1:] else clocks or named or parts):
            after = [
                k
                for k in self.numeric[:-1]
                if k == sure[-1] + 1 and counts_evenly(self.columns[k].numbers, restarts=True)
            ]
            finer = after if after and repeated_share(self.table, (), tuple(sure)) else []
            return self.choices("time", [tuple(sure), (*sure, *finer)])
        leading = [k for k in self.numeric[:-1][:_MOST_KEYS] if self.columns[k].hint != "id"]
        counters = [k for k in leading if counts_evenly(self.columns[k].numbers, restarts=True)][:3]
        rising = [
            k for k in leading[:3] if len(self.table) > 7 and (np.diff(self.columns[k].numbers[:SAMPLE_ROWS]) > 0).all()
        ]
        return self.choices("time", [(), *((k,) for k in counters + rising[:1])])

    def in_columns(self) -> Iterator[Plan]:
        for time in self.times():
            values = [k for k in self.measured(*time) if self.columns[k].header or self.columns[k].kind != "empty"]
            yield self.plan("columns", values, time=time)

    def keys(self, time: Columns) -> list[Columns]:
        """A column that repeats in runs is a key, and so is one that tells apart the rows of one time."""
        possible = [k for k in self.sides if k in self.texts or self.columns[k].hint or k < _MOST_KEYS]
        possible = [k for k in possible if k not in time and self.columns[k].hint not in _OF_TIME]
        possible = [k for k in possible if k in self.texts or self.columns[k].holds_words or self.columns[k].is_whole]
        repeating = [k for k in possible if 1 < self.columns[k].distinct < len(self.table)]
        repeating = [k for k in repeating if self.columns[k].hint == "id" or self.columns[k].codes.min() >= 0]
        named = [k for k in possible if self.columns[k].hint == "id" and (time or k in repeating)]
        named += self.stated.get("group", ())
        leading = takewhile(lambda k: k in possible or k in time, self.sides[:_MOST_KEYS])
        plain = [k for k in leading if k in repeating and self.columns[k].hint is None]
        bases = [[*named, *plain[:count]] for count in range(len(plain) + 1)]
        extras = [*repeating[: 2 * _MOST_KEYS], *self.stated.get("label", ()), *self.stated["split"]]
        found = [
            *bases,
            *([*base, k] for base in bases for k in extras),
            [*named, *(k for k in repeating if k in self.texts)],
        ]
        return self.choices("id", [self.fewest(key) for key in {tuple(sorted(set(each))): None for each in found}])

    def fewest(self, key: Columns) -> Columns:
        """Without the columns that tell no more series apart. Those describe a series, as its class does."""
        count = series_of(self.table, key).max()
        for k in sorted(key, key=lambda k: (self.columns[k].hint == "id", -k)):
            rest = tuple(other for other in key if other != k)
            key = rest if rest and series_of(self.table, rest).max() == count else key
        return key

    def long(self, forced: bool) -> Iterator[Plan]:
        for time in self.times():
            for key in self.keys(time):
                series = series_of(self.table, key)
                marked = any(self.columns[k].hint == "id" or (k == 0 and k in self.texts) for k in key)
                tells_apart = key and (marked or in_blocks(series) or repeated_share(self.table, (), time))
                if forced or "id" in self.stated or (tells_apart and 2 * (series.max() + 1) <= len(self.table)):
                    yield from self.long_by(key, time, series)

    def long_by(self, key: Columns, time: Columns, series: np.ndarray) -> Iterator[Plan]:
        """A column that never changes within a series describes it, and is no channel."""
        others = [k for k in self.sides if k not in (*key, *time) and self.columns[k].kind != "empty"]
        at_first = {k: np.unique(self.columns[k].numbers[:500], return_inverse=True)[1] for k in others}
        steady = [k for k in others if not len(unsteady_rows(at_first[k], series[:500]))]
        steady = [k for k in steady if not len(unsteady_rows(class_codes(self.table, k), series))]
        values = [k for k in self.measured(*key, *time) if self.columns[k].kind != "empty"]
        values = [k for k in values if k not in steady or not series.max() or self.columns[k].family] or values
        labels = [k for k in steady if k not in values] + [k for k in key if self.columns[k].hint in _OF_CLASSES]
        channels: list[Columns] = [
            (k,) for k in self.hinted("channel") if k in self.texts and k not in key and len(values) == 1 and key
        ]
        for label, channel in product(
            self.choices("label", [(), *((k,) for k in labels)]), self.choices("channel", channels[:1] or [()])
        ):
            yield self.plan("long", values, id=key, time=time, label=() if label == channel else label, channel=channel)


def proposals(table: Table, reading: Reading) -> list[Plan]:
    if all(getattr(reading, name) for name in ("layout", "label", "id", "time", "skip")):  # nothing is left to find
        return [
            Plan(table, str(reading.layout), **{role: tuple(table.find(getattr(reading, role))) for role in ROLES[1:]})
        ]
    proposer = _Proposer(table, reading)
    stated = {role for role, columns in proposer.stated.items() if columns} - {"skip"}
    ways = {
        "rows": (proposer.rows(), not stated & {"time", "channel"}),
        "columns": (proposer.in_columns(), stated <= {"time"}),
        "long": (proposer.long(reading.layout == "long"), not table.archive_file or table.has_header or bool(stated)),
    }
    tried = [
        plans for layout, (plans, fits) in ways.items() if layout == reading.layout or (fits and not reading.layout)
    ]
    found = dict.fromkeys(plan for plans in tried for plan in plans)
    return [plan for plan in found if any(table.columns[k].kind == "number" for k in plan.values)]
