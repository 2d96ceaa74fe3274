"""Mutation fuzzing of our parsers. The tests take a few steps; for a long run: python tests/fuzz.py tables 600"""

import io
import json
import logging
import re
import sys
import time
import traceback
import warnings
import zipfile
from collections import Counter

import numpy as np
from formats import FILES, upload
from samples import waves

import tsviz
from tsviz.classifiers import as_method
from tsviz.export import render
from tsviz.recipes import Recipe

TOKENS = [
    *(bytes([each]) for each in b",;\t \n\r\"':()?-.e0#@%{\0\xff|="),
    b"nan",
    b"inf",
    b"1e999",
    b"label",
    b"id",
    b"time",
    b"2024-02-30",
    b"@data\n",
    b"\n\n",
    b"9" * 30,
]


def damaged(content, random):
    content = bytearray(content)
    for _ in range(random.integers(1, 5)):
        start = int(random.integers(len(content) + 1) * random.choice([1, 1, 0.1]))
        end, other = start + int(random.choice([0, 1, 2, 20, 300, 100_000])), int(random.integers(len(content) + 1))
        content[start:end] = [b"", TOKENS[random.integers(len(TOKENS))], content[other : other + 40], random.bytes(1)][
            random.integers(4)
        ]
    return bytes(content)


def _with_junk_value(text, random):
    """Indented JSON, with one of its values replaced."""
    junk = ["null", "-1", "0", "1", "2.5", '"x"', "[]", "{}", "true", "1e999", "[[1]]", '"dtw"', "1e300", "1e-300"]
    value = random.choice(list(re.finditer(r'(?<=[ \n])("[^"]*"|[\d.]+|null|false|\[\]|\{\})(?=,?\n)', text)))
    return text[: value.start()] + random.choice(junk) + text[value.end() :]


def assert_sound_or_refused(name, content, **options):
    """Anything but a sound dataset or an InputError is a fault."""
    try:
        data = tsviz.load(upload(name, content), **options)
    except tsviz.InputError:
        return "refused"
    assert np.isfinite(data.collection.values).all()
    assert data.collection.lengths.min() > 0
    assert data.labels is None or len(data.labels) == len(data)
    json.dumps(data.summary())
    return "read"


def _files(endings):
    seeds = [(name, make()) for name, make in FILES.items() if name.endswith(endings)]
    seeds += [
        (
            "s.ts",
            b"@timeStamps true\n@classLabel true\n@data\n(0,1),(1,2),(5,3):(0,2):a\n(2024-01-01,1):(0,?),(1,4):b\n",
        )
    ] * (".ts" in endings)
    choices = (
        [{}] * 8
        + [{"layout": each} for each in ("rows", "columns", "long")]
        + [{job: "first"} for job in ("label", "id", "time", "group")]
        + [{"header": False}, {"header": True}]
    )

    def step(random):
        name, content = seeds[random.integers(len(seeds))]
        return assert_sound_or_refused(name, damaged(content, random), **choices[random.integers(len(choices))])

    return step


def _settings():
    from gallery import GALLERY

    data = tsviz.load(upload("x.csv", FILES["rows.csv"]()))
    recipes = [
        Recipe.of(study, data, given).drawn_as(figure, options).to_json()
        for figure, (study, given, options) in GALLERY.items()
        if study.__name__ not in ("ballot", "benchmark")
    ]

    def step(random):
        try:
            if random.random() < 0.5:
                return bool(as_method(damaged(b"tuned-mpdtw:alpha=0.02,length=30", random).decode("latin-1")))
            text = recipes[random.integers(len(recipes))]
            text = _with_junk_value(text, random) if random.random() < 0.6 else damaged(text.encode(), random)
            Recipe.read(upload("r.json", text)).run(lambda _: data)
        except tsviz.InputError:
            return "refused"
        return "read"

    return step


def _with_member_changed(content, random):
    """Damage inside a sound zip, since its checksums would catch nearly all other damage."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = "model.json" if random.random() < 0.6 else random.choice(list(members))
    if random.random() < 0.3:
        members[name] = damaged(members[name], random)
    elif name == "model.json":
        members[name] = _with_junk_value(members[name].decode(), random)
    else:
        array = np.load(io.BytesIO(members[name]))
        extremes = [0, -1, 1, 10**6, 2**62] + [1e-320, 1e150, 1e308, -1e308] * (array.dtype.kind == "f")
        array.flat[random.integers(array.size)] = extremes[random.integers(len(extremes))]
        np.save(stream := io.BytesIO(), array[..., :-1] if random.random() < 0.1 else array)
        members[name] = stream.getvalue()
    with zipfile.ZipFile(changed := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return changed.getvalue()


def _models():
    """A model that opens must give sound answers, or refuse."""
    series, labels = waves(9, channels=2)
    plain = tsviz.load(upload("x.csv", FILES["rows.csv"]()))
    prepared = tsviz.load(series, labels=labels, resample=16, normalise=True)
    fitted = [(data, tsviz.fit(data, each)) for data in (plain, prepared) for each in ("vote", "3nn-mpdtw", "msm")]
    seeds = [(data, render(model, "tsviz")) for data, model in fitted]

    def step(random):
        data, content = seeds[random.integers(len(seeds))]
        change = damaged if random.random() < 0.1 else _with_member_changed
        try:
            model = tsviz.open_model(upload("m.tsviz", change(content, random)))
            labelling = model.label(data.series[:3])
            assert np.allclose(labelling.probabilities.sum(axis=1), 1)
            assert set(labelling.predictions) <= set(model.classes)
            json.dumps(labelling.explain(0).rows(), allow_nan=False)
        except tsviz.InputError:
            return "refused"
        return "read"

    return step


TARGETS = {
    "models": _models,
    "tables": lambda: _files((".csv", ".tsv", ".txt")),
    "tagged": lambda: _files((".ts", ".tsf", ".arff")),
    "containers": lambda: _files((".zip", ".npz", ".parquet", ".xlsx", ".gz", ".mat")),
    "recipes": _settings,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    step, end, outcomes = TARGETS[sys.argv[1]](), time.monotonic() + float(sys.argv[2]), Counter()
    while time.monotonic() < end:
        try:
            outcomes[step(np.random.default_rng(outcomes.total()))] += 1
        except Exception:
            fault = "".join(traceback.format_exc().splitlines(keepends=True)[-6:-1])
            if fault not in outcomes:
                print(f"Seed {outcomes.total()}:", traceback.format_exc(limit=-4))
            outcomes[fault] += 1
    faults = sum(count for outcome, count in outcomes.items() if "\n" in str(outcome))
    print(f"{sys.argv[1]}: {outcomes.total():,} inputs, {outcomes['refused']:,} refused, {faults} faults")
    sys.exit(bool(faults))
