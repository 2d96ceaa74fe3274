"""Measures and the classifier inside scikit-learn and aeon."""

import pickle

import numpy as np
import pytest
from samples import waves
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import tsviz

MEASURE = tsviz.MPDTW(alpha=0.02)


def test_a_measure_serves_as_a_metric(gunpoint):
    from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier

    data = gunpoint.sampled(40)
    train, labels, test = data.series[data.train], data.labels[data.train], data.series[data.test]
    expected = tsviz.classify(data, MEASURE).predictions.tolist()
    assert (
        KNeighborsClassifier(1, metric=MEASURE, algorithm="brute").fit(train, labels).predict(test).tolist() == expected
    )
    assert KNeighborsTimeSeriesClassifier(distance=MEASURE).fit(train, labels).predict(test).tolist() == expected
    precomputed = KNeighborsClassifier(1, metric="precomputed").fit(tsviz.pairwise(train, None, MEASURE), labels)
    assert precomputed.predict(tsviz.pairwise(test, train, MEASURE)).tolist() == expected


@pytest.mark.parametrize("ragged", [False, True])
def test_the_classifier_in_a_searched_pipeline(ragged):
    series, labels = waves(30, channels=2, ragged=ragged, noise=0.2)
    pipeline = make_pipeline(FunctionTransformer(), tsviz.KNeighborsClassifier(MEASURE))
    grid = {"kneighborsclassifier__measure__alpha": [0.0, 0.5], "kneighborsclassifier__n_neighbors": [1, 3]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(series if ragged else np.array(series), labels)
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert best[-1].measure.alpha == search.best_params_["kneighborsclassifier__measure__alpha"]
    assert best.score(series, labels) > 0.9
    np.testing.assert_allclose(best.predict_proba(series).sum(axis=1), 1)


def test_tied_classes_go_to_the_nearest():
    classifier = tsviz.KNeighborsClassifier("euclidean", 2).fit([[0, 0], [1, 1], [9, 9]], ["b", "a", "a"])
    assert classifier.predict([[0.4, 0.4], [0.6, 0.6]]).tolist() == ["b", "a"]


ANY_LENGTH = "It wants an error for series of another length than in training, which an elastic measure compares."


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [tsviz.KNeighborsClassifier(), tsviz.Vote(), tsviz.Tuned("dtw")], ids=repr)
def test_scikit_learns_checks_pass(estimator):
    cannot_apply = dict.fromkeys(["check_classifiers_train", "check_n_features_in_after_fitting"], ANY_LENGTH)
    results = check_estimator(estimator, expected_failed_checks=cannot_apply, on_fail=None)
    assert len(results) > 40
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []
    assert all(
        "raise an error" in str(each["exception"]) or "n_features_in_" in str(each["exception"])
        for each in results
        if each["status"] == "xfail"
    )
