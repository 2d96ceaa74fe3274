"""Known datasets written as tables in every layout and many dressings. Counts: python tests/dressings.py 3000"""

import csv
import io
import sys
from collections import Counter
from dataclasses import dataclass
from random import Random

import numpy as np
import pandas as pd
from formats import upload

import tsviz
from tsviz.data.questions import Question

CLASSES = ["walk", "sit", "run"], ["1", "2", "3"], ["007", "07", "1.10"], ["-1", "1"], ["good", "worn out"], ["A", "B"]
MONTHS = [f"{month:%b}" for month in pd.date_range("2030-01-01", periods=12, freq="MS")]


@dataclass
class Known:
    series: np.ndarray  # (series, channels, points)
    labels: list | None
    header: list | None
    rows: list


def draw_series(draw, count, channels, length):
    random, times = np.random.default_rng(draw.randrange(1 << 30)), np.linspace(0, 1, length)
    shape = count, channels, length
    texture = draw.choice(["waves", "waves", "walks", "walks", "counts", "noise"])
    values = {
        "waves": np.sin(6 * times + 6 * random.random((count, channels, 1))) + 0.15 * random.normal(size=shape),
        "walks": random.normal(size=shape).cumsum(axis=2),
        "counts": random.poisson(random.uniform(3, 40, (count, channels, 1)), shape).astype(float),
        "noise": random.normal(size=shape),
    }[texture]
    return values if texture == "counts" else (values * draw.choice([1, 1, 40]) + draw.choice([0, 0, 500])).round(4)


def draw_labels(draw, count):
    classes = draw.choice(CLASSES)
    labels = [classes[k % len(classes)] for k in range(count)]
    return draw.choice([labels, sorted(labels), draw.sample(labels, count), None])


def draw_times(draw, length, start=0):
    """A name and the times."""
    steps = np.arange(start, start + length)
    stamps = pd.Timestamp("2031-01-28 23:40") + pd.to_timedelta(steps * draw.choice([10, 1440]), "min")
    return draw.choice(
        [
            ("time", steps.tolist()),
            ("Time (s)", (steps / 8).tolist()),
            ("tick", (steps + 1).tolist()),
            ("timestamp", (1_900_000_000 + steps).tolist()),
            ("Datum", list(stamps.strftime("%d.%m.%Y %H:%M"))),
            ("date", list(stamps.strftime("%Y-%m-%d %H:%M:%S"))),
        ]
    )


def in_rows(draw):
    count, length = draw.choice([6, 15, 60]), draw.choice([12, 12, 30, 90])
    series, labels = draw_series(draw, count, 1, length), draw_labels(draw, count)
    namings = [[f"t{k}" for k in range(length)], [f"V{k + 1}" for k in range(length)], list(range(length)), None]
    namings += [[400 + 2 * k for k in range(length)], list(range(1950, 1950 + length)), *[MONTHS] * (length == 12)]
    names = draw.choice(namings)
    columns = list(zip(names or [""] * length, series[:, 0].T.tolist(), strict=True))
    if labels:
        named = draw.choice(["label", "Class", "species", "genre" if labels[0][0].isalpha() else "y"])
        columns.insert(draw.choice([0, length]), (named, labels))
    if names and draw.random() < 0.3:
        columns.append(draw.choice([("Total", series[:, 0].sum(axis=1).round(4).tolist()), ("unit", ["mV"] * count)]))
    if names and draw.random() < 0.5:
        numbers = draw.sample(range(1000, 9000), count)
        ids = ("id", numbers), ("store", numbers), ("", list(range(count))), ("item", [f"k{each}" for each in numbers])
        columns.insert(0, draw.choice(ids))
    return Known(
        series,
        labels,
        names and [name for name, _ in columns],
        list(zip(*(cells for _, cells in columns), strict=True)),
    )


def in_columns(draw):
    count, length = draw.choice([1, 3, 8]), draw.choice([20, 100, 400])
    series, labels = draw_series(draw, count, 1, length), None
    words = ["north", "south", "east", "west", "roof", "hall", "yard", "cellar"]
    names = draw.choice(
        [words[:count], [f"sensor{k}" for k in range(count)], [f"s{k + 1}" for k in range(count)], None]
    )
    if count == 8 and names and draw.random() < 0.3:
        names = labels = ["good", "worn"] * 4
    columns = list(zip(names or [""] * count, series[:, 0].tolist(), strict=True))
    if draw.random() < 0.8:
        columns.insert(0, draw_times(draw, length))
        if names and draw.random() < 0.2:
            columns.append(("remark", [draw.choice(["", "", "", "door open"]) for _ in range(length)]))
    return Known(
        series,
        labels,
        names and [name for name, _ in columns],
        list(zip(*(cells for _, cells in columns), strict=True)),
    )


def in_long(draw):
    count, channels, length = draw.choice([4, 12, 24]), draw.choice([1, 1, 2, 4]), draw.choice([8, 25, 60])
    series, labels = draw_series(draw, count, channels, length), draw_labels(draw, count)
    key = draw.choice(
        [
            {"id": [f"s{k}" for k in range(count)]},
            {"id": [10**19 + k for k in range(count)]},
            {"engine": [k + 1 for k in range(count)]},
            {"Messung": [f"M {k}" for k in range(count)]},
            {"subject": [k // 2 for k in range(count)], "trial": [k % 2 for k in range(count)]},
            {"person": [f"P{k // 2}" for k in range(count)], "take": [k % 2 + 1 for k in range(count)]},
        ]
    )
    clock, absolute, state = draw.random() < 0.9, draw.random() < 0.3, draw.getstate()
    times = []
    for k in range(count):
        draw.setstate(state)
        time_name, own = draw_times(draw, length, k * (length + 50) * absolute)
        times += own
    columns = [(name, [each for each in ids for _ in range(length)]) for name, ids in key.items()]
    columns += [(time_name, times)] * clock
    columns += zip(
        ["speed", "load", "heat", "flow"], series.transpose(1, 0, 2).reshape(channels, -1).tolist(), strict=False
    )
    if labels:
        place, named = draw.choice([len(key), len(columns)]), draw.choice(["label", "class", "activity"])
        columns.insert(place, (named, [each for each in labels for _ in range(length)]))
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    if clock and not absolute and draw.random() < 0.3:  # all series' first points, then their second ones
        rows = [rows[k * length + t] for t in range(length) for k in range(count)]
    return Known(series, labels, [name for name, _ in columns], rows)


def with_a_gap(known, draw):
    """In place of an inner point of the first series, if its value tells where it is."""
    value = known.series[0, 0, 3]
    places = [
        (r, c)
        for r, row in enumerate(known.rows)
        for c, cell in enumerate(row)
        if cell == value and isinstance(cell, float)
    ]
    if len(places) == 1:
        ((r, c),) = places
        known.rows[r] = (
            *known.rows[r][:c],
            draw.choice(["NA", "?", ".", "***", "#N/A", "ERR", "NaN"]),
            *known.rows[r][c + 1 :],
        )
        known.series[0, 0, 3] = known.series[0, 0, [2, 4]].mean()


def written(known, draw):
    separator, mark = draw.choice([",.", ",.", ";,", "\t.", "|."])
    if draw.random() < 0.3:
        with_a_gap(known, draw)
    above = draw.choice(
        [[], [], [["Export of the lab"], []], [["# made by a logger"]], [["Device", "X200"], ["Rate", "100"], []]]
    )
    below = draw.choice([[], [], [], [["# end of log"]], [[], ["Source: our own measurements"]]])
    width = len(known.rows[0])
    rows = [
        [f"{cell:.12g}".replace(".", mark) if isinstance(cell, float) else cell for cell in row] for row in known.rows
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=draw.choice(["\n", "\r\n"]))
    writer.writerows(
        [*(above if known.header or width > 2 else []), *[known.header] * bool(known.header), *rows, *below]
    )
    return text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))


def is_right(data, known):
    found = data.collection.block() if data.collection.length else np.empty(0)
    labels = None if data.labels is None else data.labels.tolist()
    return found.shape == known.series.shape and np.allclose(found, known.series, rtol=1e-10) and labels == known.labels


def outcome(seed):
    """ "right", "asked" if one of the answers is right, or else what went wrong."""
    draw = Random(seed)
    known = draw.choice([in_rows, in_columns, in_long])(draw)
    content = written(known, draw)
    try:
        return "right" if is_right(tsviz.load(upload("table.csv", content)), known) else "misread"
    except Question as question:
        answered = [tsviz.load(upload("table.csv", content), **answer.options) for answer in question.answers]
        return "asked" if any(is_right(data, known) for data in answered) else "asked without the right answer"
    except tsviz.InputError:
        return "refused"


if __name__ == "__main__":
    print(Counter(map(outcome, range(int(sys.argv[2]) if sys.argv[2:] else 0, int(sys.argv[1])))))
