"""Vote: its ridge fit against refitting, its indifference to units, and explanations that add up."""

import numpy as np
import pytest
from samples import waves
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import tsviz
from tsviz.classifiers import ridge, vote
from tsviz.kinship import spans_of
from tsviz.series import Collection, averaged


def noisy_waves(count=45, **options):
    series, labels = waves(count, noise=1.2, classes=("a", "b", "c"), **options)
    return tsviz.load(series, labels=labels)


def refitted_scores(features, targets, penalty, left_out):
    """Plain ridge regression with an intercept, without some series."""
    X, Y = features[~left_out], targets[~left_out]
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + penalty * np.eye(X.shape[1]), centred.T @ Y)
    return (features[left_out] - X.mean(axis=0)) @ slopes + Y.mean(axis=0)


@pytest.mark.parametrize("landmarks", [np.arange(40), np.arange(0, 40, 4)], ids=["all", "some"])
@pytest.mark.parametrize("groups", [np.arange(40), np.arange(40) // 3, np.arange(40) // 14], ids=["1", "3", "14"])
def test_held_out_scores_are_those_of_fitting_again(landmarks, groups, random, monkeypatch):
    monkeypatch.setattr(ridge, "_PENALTIES", np.array([0.5]))
    monkeypatch.setattr(ridge, "_ROWS_AT_ONCE", 16)
    features, targets = random.normal(size=(40, 5)), random.normal(size=(40, 3))
    targets -= targets.mean(axis=0)
    kernel, penalty = features @ features[landmarks].T, 0.5 * features.var(axis=0).sum()
    found = ridge.fit_ridge(kernel, landmarks, targets, spans_of(groups, 40))
    expected = [refitted_scores(features, targets, penalty, groups == group) for group in np.unique(groups)]
    np.testing.assert_allclose(found.held_out, np.concatenate(expected), atol=1e-5)
    centred = features - features.mean(axis=0)
    fitted = centred @ np.linalg.solve(centred.T @ centred + penalty * np.eye(5), centred.T @ targets)
    np.testing.assert_allclose((kernel - kernel.mean(axis=0)) @ found.votes, fitted, atol=1e-5)


def test_a_view_that_knows_nothing_gets_no_weight(random):
    targets = random.normal(size=(200, 2))
    noise = random.normal(size=(3, 200, 2))
    weights = ridge.joint_weights(np.array([targets + noise[0], noise[1], targets + noise[2], -targets]), targets)
    np.testing.assert_allclose(weights, [0.5, 0, 0.5, 0], atol=0.05)
    assert weights[1] == weights[3] == 0


@pytest.mark.parametrize(("count", "length"), [(7, 3), (3, 7), (12, 4), (1, 2)])
def test_averaging_counts_a_cut_point_in_part(count, length, random):
    values = random.normal(size=(2, count))
    np.testing.assert_allclose(averaged(values, length), values.repeat(length, 1).reshape(2, length, -1).mean(axis=2))


@pytest.mark.parametrize(("scale", "offset"), [(1000, 0), (1, 1e6), (1e-20, 0), (np.array([[1e4], [1e-3]]), -7)])
def test_units_do_not_matter(scale, offset):
    data = noisy_waves(channels=2, ragged=True)
    series = [each.round(1) for each in data.series]  # ties are what a change of units could break
    plain, changed = (
        tsviz.Vote().fit(each[:30], data.labels[:30]).predict_proba(each[30:])
        for each in (series, [each * scale + offset for each in series])
    )
    np.testing.assert_allclose(changed, plain, atol=2e-3)


@pytest.mark.parametrize("length", [1, 2, 3, 5])
def test_very_short_series_and_a_class_of_one(length, random):
    levels = np.array([0] * 12 + [10] * 3 + [30])
    series = levels[:, None] + random.normal(size=(16, length))
    model = tsviz.Vote().fit(series, levels, time_axis=-1).model_
    assert model.predict([np.zeros(length), np.full(length, 10.0)]).tolist() == [0, 10]
    assert model.explain(np.zeros(length)).lead > 0


def test_identical_series_get_the_commonest_class():
    assert tsviz.Vote().fit(np.ones((5, 8)), list("abbbc")).predict(np.ones((1, 8))).tolist() == ["b"]


def test_landmarks_do_about_as_well_as_all_series(monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "0")
    data = tsviz.load("ItalyPowerDemand").sampled(500)
    data = tsviz.load(data.series, labels=data.labels)
    whole = tsviz.classify(data, "vote").accuracy
    monkeypatch.setattr(vote, "MOST_WEIGHED", 60)
    monkeypatch.setattr(vote, "MOST_LANDMARKS", 100)
    monkeypatch.setattr(vote, "_SERIES_AT_ONCE", 128)
    result = tsviz.classify(data, "vote")
    assert len(result.model.landmarks) == 100
    assert result.accuracy > whole - 0.02 > 0.9
    assert {each.series for each in result.model.explain(data.series[0]).witnesses} <= set(result.model.landmarks)


def test_the_parts_of_an_explanation_add_up_to_the_lead():
    data = noisy_waves(44, channels=2, ragged=True)
    model = tsviz.fit(data, "vote")
    for x in data.series[data.test[:3]]:
        found, scores = model.explain(x), np.sort(model.scores(Collection.single(x), None)[0])
        assert found.predicted == model.predict([x])[0]
        assert found.lead == pytest.approx(scores[-1] - scores[-2])
        assert sum(row["pull"] for row in found.rows()) == pytest.approx(found.lead)
        classes = [model.classes[model.training.codes[each.series]] for each in found.witnesses]
        assert classes == [found.predicted] * 3 + [found.runner_up] * 3
        assert found.witnesses[0].pull > 0
        assert found.witnesses[0].alignment.of_channel(0).path[-1, 0] == x.shape[1] - 1


@pytest.mark.parametrize("method", ["vote", "dtw", "3nn-euclidean", "slopes"])
def test_an_explanation_points_at_the_bump_that_makes_the_class(method, random):
    series, has_bump = np.sin(np.arange(100) / 8) + random.normal(size=(31, 100)) / 30, np.arange(31) % 2 == 0
    series[has_bump, 60:70] += 2 * np.hanning(10)
    found = tsviz.fit(tsviz.load(series[1:], labels=has_bump[1:]), method).explain(series[0])
    assert found.predicted == "True"
    assert 55 <= np.convolve(found.witnesses[-1].differences, np.ones(9), "same").argmax() < 75
    assert sum(row["pull"] for row in found.rows()) == pytest.approx(found.lead)


def test_vote_in_a_pipeline_and_in_cross_validation():
    data = noisy_waves()
    pipeline = make_pipeline(FunctionTransformer(np.negative), tsviz.Vote())
    folds = [(data.train, data.test)]
    (score,) = cross_val_score(pipeline, -data.series, data.labels, cv=folds, error_score="raise")
    assert score == tsviz.classify(data, "vote").accuracy
    assert len(cross_val_score(tsviz.Vote(), data.series, data.labels, cv=3, scoring="neg_log_loss")) == 3


def test_vote_beats_the_best_published_nearest_neighbours_on_arrowhead():
    assert tsviz.classify("ArrowHead", "vote").accuracy > 0.823  # shapeDTW, in the MPDTW paper's Table 1


@pytest.mark.parametrize(("measure", "height"), [("words", 0.3), ("quantiles", 3), ("slopes:scales=3", 0.3)])
def test_a_summarys_costs_are_highest_at_the_one_difference(measure, height):
    x, y = np.tile(np.sin(np.arange(20) * np.pi / 10), (2, 5))
    x[62:68] += height * np.array([1, 0, 1, 2, 0, 1])
    costs = tsviz.align(x, y, measure).costs
    assert costs[60:70].mean() > 1.5 * np.delete(costs, range(60, 70)).mean()
