"""Models: their preparation, their doubts and their files."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fuzz import TARGETS
from samples import waves
from sklearn.linear_model import LogisticRegression

import tsviz
from tsviz.classifiers.models import training_scale
from tsviz.export import render
from tsviz.measures import Scale

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def data():
    series, labels = waves(36, channels=2, noise=0.8, classes=("a", "b", "=c"))
    return tsviz.load(series, labels=labels)


def reopened(model):
    return tsviz.open_model(io.BytesIO(render(model, "tsviz")))


def long_table(data, labels):
    frames = [
        pd.DataFrame({"pump": f"p{k}", "t": range(each.shape[1]), "flow": each[0], "heat": each[1]})
        for k, each in enumerate(data.series)
    ]
    return pd.concat(
        each.assign(label=label) if labels else each for each, label in zip(frames, data.labels, strict=True)
    )


@pytest.mark.parametrize("method", ["vote", "3nn-msm", "tuned-dtw"])
def test_a_model_prepares_new_series_but_adds_no_noise(data, method):
    clean = data.with_channels([1]).resampled(20).normalised()
    model = reopened(fitted := tsviz.fit(clean.distorted("noise", 20).sampled(30), method))
    expected = fitted.probabilities(clean.collection, None)
    for given in data, data.series, clean, data.series[:, 1], clean.series:
        np.testing.assert_allclose(model.predict_proba(given), expected, atol=1e-4)
    with pytest.raises(tsviz.InputError, match="have 3 channels, and the model was fitted on 1 channel"):
        model.predict(np.zeros((2, 3, 20)))
    with pytest.raises(tsviz.InputError, match="in another way"):
        model.predict(data.resampled(5))


def test_channels_are_matched_by_name(data, tmp_path):
    model, new = tsviz.fit(long_table(data, labels=True), "dtw", both_splits=True), long_table(data, labels=False)
    new[["heat", "t", "pump", "flow"]].assign(noise=np.sin(range(len(new)))).to_csv(tmp_path / "new.csv", index=False)
    table = model.label(tmp_path / "new.csv").table
    assert list(table["class"]) == list(data.labels)
    assert list(table["name"]) == [f"p{k}" for k in range(36)]
    with pytest.raises(
        tsviz.InputError, match="channels flow and cold, and the model was fitted on the channels flow and heat"
    ):
        model.predict(new.rename(columns={"heat": "cold"}))


def test_a_first_point_is_not_taken_for_a_class(tmp_path, random):
    counts = np.c_[random.integers(1, 3, 20), random.integers(0, 50, (20, 11))]
    np.savetxt(tmp_path / "old.tsv", np.c_[np.arange(20) % 2 + 1, counts], "%d", "\t")
    np.savetxt(tmp_path / "new.tsv", counts, "%d", "\t")
    model = tsviz.fit(tmp_path / "old.tsv", "euclidean", both_splits=True)
    for file in "old.tsv", "new.tsv":
        assert model.prepared(tmp_path / file).series.tolist() == counts.tolist()


@pytest.mark.parametrize("method", ["vote", "dtw", LogisticRegression()], ids=str)
def test_noise_is_unfamiliar_and_real_series_are_not(gunpoint, method, random):
    model = tsviz.fit(gunpoint, method)
    test = gunpoint.series[gunpoint.test]
    assert model.label(test).unfamiliar.mean() < 0.1
    for strange in random.normal(size=(20, 150)), test[:20] * 100, test[:20] + 5:
        assert model.label(strange).unfamiliar.all()
    assert model.label([test[0], random.normal(size=150)]).least_sure_first.tolist() == [1, 0]


@pytest.mark.parametrize("method", ["vote", "euclidean", "5nn-euclidean"])
def test_probabilities_are_as_large_as_the_share_that_is_right(method, random):
    classes = np.arange(1200) % 2
    series = random.normal(size=(1200, 16)) + 0.5 * classes[:, None]
    probabilities = tsviz.fit(tsviz.load(series[:300], labels=classes[:300]), method).predict_proba(series[300:])
    right = probabilities.argmax(axis=1) == classes[300:]
    assert right.mean() < 0.9
    assert probabilities.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.06)


def test_a_model_saved_by_one_process_labels_alike_in_another(data, tmp_path):
    long_table(data, labels=True).to_csv(tmp_path / "old.csv", index=False)
    long_table(data.distorted("noise", 5), labels=False).to_csv(tmp_path / "new.csv", index=False)
    for command in "fit old.csv -z --both-splits -o m.tsviz", "predict m.tsviz new.csv -o labels.csv":
        subprocess.run([sys.executable, "-m", "tsviz", *command.split()], cwd=tmp_path, check=True)
    model = tsviz.fit(tsviz.load(tmp_path / "old.csv", normalise=True), "vote", both_splits=True)
    expected, found = model.label(tmp_path / "new.csv").table, pd.read_csv(tmp_path / "labels.csv")
    assert list(found.columns) == ["series", "name", "class", "probability", "unfamiliar"]
    assert list(found["class"].str.lstrip("'")) == list(expected["class"])
    np.testing.assert_allclose(found["probability"], expected["probability"], rtol=1e-6)


@pytest.mark.parametrize("kind", ["vote", "neighbours"])
def test_stored_models_give_what_they_gave(kind):
    model = tsviz.open_model(STORED / f"model-1-{kind}.tsviz")
    expected = json.loads((STORED / "model-1-answers.json").read_text())
    found = model.label(expected["series"], time_axis=-1)
    np.testing.assert_allclose(found.probabilities, expected[kind]["probabilities"], atol=1e-4)
    assert found.unfamiliar.tolist() == expected[kind]["unfamiliar"]


def rewritten(content, name, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out, "w") as target:
        for member in source.namelist():
            target.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return out.getvalue()


def as_npy(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def test_a_damaged_or_newer_file_is_refused():
    content = (STORED / "model-1-vote.tsviz").read_bytes()
    flipped = bytearray(content)
    flipped[content.index(b"values.npy") + 400] ^= 1
    damaged = [
        content[:-30],
        bytes(flipped),
        b"a,b\n1,2\n",
        rewritten(content, "offsets.npy", lambda _: as_npy(np.array([0, 10**9]))),
        rewritten(content, "codes.npy", lambda _: as_npy(np.array([print]))),
        rewritten(content, "votes.npy", lambda old: old.replace(b"<f8", b"<i8")),
        rewritten(content, "model.json", lambda old: old.replace(b"normalised", b"distorted")),
    ]
    for each in damaged:
        with pytest.raises(tsviz.InputError, match="damaged"):
            tsviz.open_model(io.BytesIO(each))
    newer = rewritten(content, "model.json", lambda old: old.replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(tsviz.InputError, match=r"format 2.*Upgrade"):
        tsviz.open_model(io.BytesIO(newer))


def test_a_save_that_fails_midway_keeps_the_old_model(data, tmp_path, monkeypatch):
    tsviz.save(tsviz.fit(data, "dtw"), path := tmp_path / "m.tsviz")

    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(tsviz.InputError, match="No space"):
        tsviz.save(tsviz.fit(data, "msm"), path)
    assert tsviz.open_model(path).learned == tsviz.DTW()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("method", "cause"), [(LogisticRegression(), "only as a pickle"), (lambda x, y: 1, "plugin")])
def test_what_is_not_data_is_not_saved(data, method, cause, tmp_path):
    with pytest.raises(tsviz.InputError, match=cause):
        tsviz.save(tsviz.fit(data, method), tmp_path / "m.tsviz")


def test_damaged_models_give_sound_answers_or_our_error():
    step = TARGETS["models"]()
    assert {step(np.random.default_rng(seed)) for seed in range(600)} == {"read", "refused"}


@pytest.mark.parametrize("method", ["vote", "tuned-dtw", "scaled-mpdtw"])
def test_fitting_never_looks_at_the_test_split(method, random):
    series, labels = waves(30, noise=1)
    probabilities = []
    for test in random.normal(size=(90, 32)), 1000 * random.normal(size=(90, 32)):
        data = tsviz.load(series, test, labels=labels, test_labels=random.choice(labels, 90))
        assert training_scale(data) == Scale.of(data.collection.take(np.arange(30)))
        model = tsviz.fit(data, method)
        assert len(model.training.series) == 30
        probabilities.append(model.predict_proba(np.array(series) + 0.1))
    np.testing.assert_array_equal(*probabilities)
