"""The contract that all classifiers keep."""

import multiprocessing
import subprocess
import sys

import numpy as np
import pytest
from samples import waves
from sklearn.linear_model import LogisticRegression

import tsviz
from tsviz import studies
from tsviz.classifiers import as_classifier, as_method, base, offered
from tsviz.classifiers.models import Decision
from tsviz.compute import matrices

SLOW = ("weasel", "boss", "resnet")


@pytest.fixture(scope="module")
def data():
    series, labels = waves(45, noise=1.2, classes=("10", "9", "x"))
    return tsviz.load(series, labels=labels)


@pytest.mark.parametrize(
    "method", ["dtw", "2nn-dtw", *(text for text in offered() if text not in SLOW), LogisticRegression()], ids=str
)
def test_a_fitted_model_predicts_what_classify_reports(data, method):
    model, test = tsviz.fit(data, method), data.series[data.test]
    predictions, probabilities = model.predict(test), model.predict_proba(test)
    assert model.classes.tolist() == ["9", "10", "x"]
    assert predictions.tolist() == tsviz.classify(data, method).predictions.tolist()
    assert predictions.tolist() == model.classes[probabilities.argmax(axis=1)].tolist()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    with pytest.raises(tsviz.InputError, match="2 channels"):
        model.predict(np.zeros((1, 2, 32)))


@pytest.mark.parametrize("text", offered())
def test_a_classifiers_text_names_it_again(text):
    assert as_method(as_method(text).spec) == as_method(text)


def test_fitting_on_arrays_keeps_their_labels_and_its_own_copy():
    series = np.array([[0.0, 0], [1, 1], [5, 5]])
    model = as_classifier("dtw").fit(series, [7, 7, 3])
    series[:] = 0
    assert model.predict([[4, 4], [1, 0]]).tolist() == [3, 7]


def test_a_class_that_only_the_test_split_has_is_not_the_models():
    data = tsviz.load([[0, 0], [5, 5]], [[0, 1], [5, 4]], labels=["b", "c"], test_labels=["a", "c"])
    assert tsviz.fit(data, "dtw").classes.tolist() == ["b", "c"]
    assert tsviz.classify(data, "dtw").predictions.tolist() == ["b", "c"]


def test_a_new_classifier_needs_only_its_declaration(data, monkeypatch, tmp_path):
    monkeypatch.setattr(base, "REGISTRY", registry := list(base.REGISTRY))
    monkeypatch.setattr("tsviz.classifiers.registry.REGISTRY", registry)

    class FirstClassModel(tsviz.Model):
        def decide(self, series, progress):
            return Decision(np.zeros(len(series), int), 0.0)

    class FirstClass(tsviz.Classifier):
        words = ("first",)

        def learn(self, training, progress):
            return FirstClassModel(training, 0.0)

    assert "first" in offered()
    assert tsviz.benchmark(data, "first", results=tmp_path).rows()[0]["FirstClass"] == pytest.approx(1 / 3)


def test_the_estimators_prediction_is_its_likeliest_class(gunpoint):
    estimator = tsviz.KNeighborsClassifier("dtw", 2).fit(
        gunpoint.series[gunpoint.train], gunpoint.labels[gunpoint.train]
    )
    test = gunpoint.series[gunpoint.test]
    probabilities = estimator.predict_proba(test)
    assert np.isclose(probabilities, 0.5).any()
    assert estimator.predict(test).tolist() == estimator.classes_[probabilities.argmax(axis=1)].tolist()


def test_a_mistake_by_several_neighbours_names_the_nearest_wrong_one():
    data = tsviz.load("ArrowHead")
    result = tsviz.classify(data, "dtw", 7)
    place = data.test.tolist().index(37)
    found = studies.mistake(data, "dtw", 37, result.predictions[place])
    assert found.rows()[0]["series"] == result.neighbours.indices[place, 0] == 20
    assert "is nearer to series 20" in found.sentence()
    assert data.labels[found.sides["predicted"][0].indices[1]] == result.predictions[place]


def test_every_study_takes_what_load_takes(data):
    assert tsviz.tune("GunPoint", "dtw").best == tsviz.tune(tsviz.load("GunPoint"), "dtw").best
    assert tsviz.embed(data.series, "dtw", "mds").maps["DTW"].points.shape == (45, 2)
    with pytest.raises(tsviz.InputError, match="needs classes"):
        tsviz.noise(data.series)
    for study in studies.registry.REGISTRY.values():
        required = {"method": "dtw", "measure": "dtw", "series": 0}
        given = {name: required[name] for name, each in study.arguments.items() if each.default is each.empty}
        try:
            failures = study.function(object(), **given).failures
        except tsviz.InputError as error:
            failures = [error]
        assert len(failures) == 1


def test_running_out_of_memory_is_an_input_error(data, monkeypatch):
    monkeypatch.setattr(matrices, "fill_matrix", lambda *_, **__: np.empty(1 << 55))
    for call in lambda: tsviz.pairwise(data.series, None, "dtw"), lambda: tsviz.embed(data):
        with pytest.raises(tsviz.InputError, match="out of memory"):
            call()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_forked_children_embed_and_have_workers_of_their_own(monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "0")
    code = """
import multiprocessing, os, tsviz
from tsviz.worker import call_in_worker
def work(_):
    points = tsviz.embed("ArrowHead", "euclidean").maps["Euclidean"].points
    return points.sum(), call_in_worker(os.getppid, 1, None) == os.getpid()
expected = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(work, range(2)).get(60) == [expected] * 2 == [(expected[0], True)] * 2
"""
    subprocess.run([sys.executable, "-c", code], check=True)
