"""Groups without classes, and the odd ones."""

import numpy as np
import pytest
from samples import waves

import tsviz
from tsviz import studies
from tsviz.clustering.algorithms import ALGORITHMS
from tsviz.studies.cluster import agreement


def planted(count=60, groups=3, **options):
    series, labels = waves(count, 48, "aceg"[:groups], noise=0.1, **options)
    levels = [
        np.sign(each) * (ord(label) % 4 - 1) + each + ord(label) for each, label in zip(series, labels, strict=True)
    ]
    return tsviz.load(levels), np.arange(count) % groups


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("measure", [None, "msm", "quantiles"])
def test_planted_groups_and_their_number_are_found(algorithm, measure):
    data, truth = planted(channels=2, ragged=True)
    found = tsviz.cluster(data, measure, algorithm=algorithm)
    assert (found.k, agreement(truth, found.labels), found.firmness.min()) == (3, 1, 1)
    for group, shape in enumerate(found.shapes):
        assert found.labels[tsviz.nearest([shape], data.series, "dtw").indices[0, 0]] == group


@pytest.mark.parametrize("count", [30, 300])
@pytest.mark.parametrize("kind", ["noise", "walks", "one shape at any height"])
def test_there_are_no_clear_groups_in(kind, count, random):
    noise = random.normal(size=(count, 40))
    heights = np.hanning(40) * random.uniform(0, 9, (count, 1)) + noise / 5
    found = tsviz.cluster({"noise": noise, "walks": noise.cumsum(axis=1)}.get(kind, heights))
    assert found.k == 1
    assert "no clear groups" in found.sentence()


def test_series_beyond_the_sample_join_their_groups():
    data, truth = planted(300)
    for measure in None, "dtw":
        found = tsviz.cluster(data, measure, 3, sample=45)
        assert (len(found.members), agreement(truth, found.labels)) == (45, 1)


def test_classes_are_scored_but_never_used(gunpoint):
    labelled, bare = (tsviz.cluster(each, "dtw", 2, sample=80) for each in (gunpoint, gunpoint.series))
    assert labelled.labels.tolist() == bare.labels.tolist()
    assert f"{agreement(gunpoint.labels, bare.labels):.2f} (adjusted" in labelled.sentence()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("measure", [None, "dtw"])
def test_copies_constants_and_extreme_k(algorithm, measure):
    series = [[0.0] * 9] * 20 + [[5.0] * 9] * 3 + [list(range(9)), [9.0, 0] * 4]

    def labels(k):
        return tsviz.cluster(series, measure, k, algorithm).labels.tolist()

    assert labels(1) == [0] * 25
    assert labels(4) == [0] * 20 + [1] * 3 + [2, 3]
    assert len(set(labels(3))) == 3
    with pytest.raises(tsviz.InputError, match="only 4 series that this measure can tell apart"):
        labels(26)
    assert tsviz.cluster(series[:20], measure, None, algorithm).k == tsviz.cluster(series[:1], measure).k == 1


def test_named_groups_serve_as_classes():
    data, _ = planted()
    found = tsviz.cluster(data.normalised(), "euclidean", 3)
    named = tsviz.cluster(data, k=3).as_classes(["low", " ", "low"])
    assert named.classes == ["1", "low"]
    assert tsviz.classify(named, "dtw").accuracy == 1
    assert data.replay(named.steps).fingerprint == named.fingerprint
    assert tsviz.fit(found.as_classes(), "dtw").training.preparation.steps == [("normalised", {})]


def test_the_steadier_measure_is_the_one_that_sees_the_groups():
    noise = np.random.default_rng(1).normal(size=(60, 40))
    result = studies.stability(noise + 4 * (np.arange(60) % 2)[:, None], ["euclidean", "spectrum"], 2)
    scores = {row["measure"]: row["under resampling"] for row in result.rows()}
    assert scores["Euclidean"] == 1 > 0.9 > scores["Spectrum"]
    first, second = result.matched("Euclidean", "Spectrum").values()
    assert 0.5 <= (first == second).mean() < 0.8


@pytest.mark.parametrize("name", ["CBF", "Trace"])
def test_planted_outliers_and_swapped_labels_come_first(archive, name, random):
    data = archive(name)
    series, labels = np.array(data.series), np.array(data.labels)
    odd, swapped = random.choice(len(data), (2, 5), replace=False)
    series[odd[0]] *= -1
    series[odd[1], 40:50] += 6
    series[odd[2]] = np.sin(np.arange(series.shape[1]) / 2) * 1.4
    series[odd[3]] = random.normal(size=series.shape[1]) * 1.5
    series[odd[4]] += 2
    assert set(tsviz.outliers(series).table["series"][:5]) == set(odd)
    labels[swapped] = np.roll(data.classes, 1)[data.codes[swapped]]
    ranked = tsviz.outliers(tsviz.load(data.series, labels=labels), against="class").table[:5]
    assert set(ranked["series"]) == set(swapped)
    assert list(ranked["nearest other class"]) == list(data.labels[ranked["series"]])


@pytest.mark.parametrize("sample", [100, 12])
def test_a_score_is_the_mean_distance_to_the_nearest_others(sample):
    series = waves(20, ragged=True)[0]
    found = tsviz.outliers([*series, series[0]], "dtw", neighbours=3, sample=sample)
    distances = np.sqrt(tsviz.pairwise(found.data.series, None, "dtw")) + np.diag([np.inf] * 21)
    np.testing.assert_allclose(found.scores, np.sort(distances[:, found.references])[:, :3].mean(axis=1))
    pair, _ = found.beside_ordinary(oddest := found.ranking[0])
    assert found.scores[pair.indices[1]] < np.quantile(found.scores, 0.9) < found.scores[oddest]
