"""Tuning, voting, noise, maps and alignments."""

import dataclasses

import numpy as np
import pytest
from samples import waves
from sklearn.metrics import balanced_accuracy_score, silhouette_score
from sklearn.neighbors import KNeighborsClassifier

import tsviz
from tsviz import studies
from tsviz.data.distortions import DISTORTIONS
from tsviz.engine.cost_table import band_limits
from tsviz.series import Collection
from tsviz.studies.chosen_pair import longest_run
from tsviz.studies.mistake import list_mistakes


def dataset(**options):
    series, labels = waves(**options)
    return tsviz.load(series, labels=labels)


@pytest.fixture
def data():
    return dataset(count=45, noise=0.9)


def test_nothing_is_learned_from_the_test_split(data, random, monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "0")
    values = np.where(data.collection.per_point(data.in_test), 50 * random.normal(size=45 * 32), data.collection.values)
    other = dataclasses.replace(
        data,
        labels=np.where(data.in_test, "z", data.labels),
        collection=Collection(values, data.collection.offsets),
    )
    ours, theirs = (tsviz.tune(each, tsviz.MPDTW, test=True) for each in (data, other))
    assert ours.best == theirs.best
    np.testing.assert_array_equal(ours.scores, theirs.scores)
    assert (ours.test_scores != theirs.test_scores).all()
    assert tsviz.classify(data, tsviz.Vote()).learned == tsviz.classify(other, tsviz.Vote()).learned


def test_tuning_scores_are_leave_one_out_accuracies(data):
    tuning, labels = tsviz.tune(data, tsviz.ADTW), data.labels[data.train]
    for setting, score in zip(tuning.settings, tuning.scores[0], strict=True):
        distances = tsviz.pairwise(data.series[data.train], None, setting) + np.diag([np.inf] * len(labels))
        assert score == (labels[distances.argmin(axis=1)] == labels).mean()
    assert tuning.best == tuning.settings[tuning.scores.argmax()]


def test_the_papers_rule_takes_the_smaller_alpha_on_a_tie():
    tuning = tsviz.tune(dataset(noise=0.01, classes="ab"), tsviz.MPDTW, "paper")
    assert tuning.scores.tolist() == [[1, 1]]
    assert tuning.best.alpha == 0.02


def test_a_ballots_winner_is_votes_prediction(data):
    winners = [next(iter(studies.ballot(data, series).shares())) for series in data.test]
    assert tsviz.classify(data, tsviz.Vote()).predictions.tolist() == winners


def test_k_neighbours_agree_with_scikit_learn():
    data = dataset(count=60, classes="ab", noise=1.5)
    reference = KNeighborsClassifier(5).fit(data.series[data.train], data.labels[data.train])
    expected, result = reference.predict(data.series[data.test]), tsviz.classify(data, "euclidean", 5)
    assert result.predictions.tolist() == expected.tolist()
    assert result.balanced_accuracy == pytest.approx(balanced_accuracy_score(data.labels[data.test], expected))


def test_the_leaderboard_names_a_winner_only_when_there_is_one(gunpoint):
    close = studies.leaderboard(gunpoint, ["euclidean", "dtw"])
    assert close.sentence().startswith("No clear winner")
    rescued = [len(close.rescues([a], b)[1]) for a, b in (("DTW", "Euclidean"), ("Euclidean", "DTW"))]
    assert rescued == [11, 10]
    assert studies.leaderboard(gunpoint, ["simshape", "mpdtw"]).sentence().startswith("MPDTW wins")


def test_published_figures_stand_only_beside_the_same_experiment(gunpoint):
    assert studies.leaderboard(gunpoint, ["mpdtw"]).rows()[0]["published"] is not None
    for data, measure in (gunpoint, "mpdtw:length=30"), (gunpoint.distorted("noise", 10), "mpdtw"):
        assert studies.leaderboard(data, [measure]).rows()[0]["published"] is None


def test_a_mistake_is_explained_by_its_two_neighbours(gunpoint):
    row = list_mistakes(studies.leaderboard(gunpoint, ["dtw", "euclidean"]), "DTW")[0]
    distances = tsviz.pairwise([gunpoint.series[row["series"]]], gunpoint.series[gunpoint.train], "dtw")[0]
    own = gunpoint.labels[gunpoint.train] == row["class"]
    margin = studies.mistake(gunpoint, "dtw", row["series"]).margin
    assert margin == pytest.approx(distances[own].min() - distances.min())


def test_noise_has_the_asked_snr_and_one_draw_serves_every_level():
    data = tsviz.load(np.sin(np.arange(20_000) / 9) * np.array([[1], [300]]))
    mild, harsh = (data.distorted("noise", snr, seed=4).series - data.series for snr in (20, 0))
    np.testing.assert_allclose(10 * np.log10(data.series.var(axis=1) / mild.var(axis=1)), 20, atol=0.15)
    np.testing.assert_allclose(harsh, 10 * mild, atol=1e-9)


@pytest.mark.parametrize("kind", DISTORTIONS)
def test_distortions_are_seeded_and_grow_and_can_spare_the_training_split(kind):
    data, levels = dataset(channels=2, ragged=True, noise=0), DISTORTIONS[kind].levels
    changes = [np.abs(data.distorted(kind, level).collection.values - data.collection.values).sum() for level in levels]
    assert 0 < changes[0] < changes[-1]
    fingerprints = [data.distorted(kind, levels[-1], seed).fingerprint for seed in (1, 1, 2)]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]
    spared = data.distorted(kind, levels[-1], test_only=True)
    assert spared.collection.take(data.train).digest() == data.collection.take(data.train).digest()
    assert spared.fingerprint != data.fingerprint


def test_noise_curves_start_at_the_original(data):
    curves = tsviz.noise(data, "dtw", levels=[5], repeats=2, seed=3)
    noisy = [tsviz.classify(data.distorted("noise", 5, seed), "dtw").accuracy for seed in (3, 4)]
    assert curves.accuracies.tolist() == [[[tsviz.classify(data, "dtw").accuracy] * 2, noisy]]


@pytest.mark.parametrize("value", [0.1, 0, 1e6 + 0.1])
def test_a_constant_series_normalises_to_zeros(value):
    assert tsviz.load([[value] * 3], normalise=True).series.tolist() == [[0, 0, 0]]


@pytest.mark.parametrize("method", ["tsne", "mds"])
@pytest.mark.parametrize("copies", [1, 4, 12])
def test_a_map_of_twelve_series_with_duplicates(method, copies):
    series, labels = waves(12 // copies)
    found = tsviz.embed(tsviz.load(series * copies, labels=labels * copies), "dtw", method)
    assert found.perplexity < 4
    assert found.maps["DTW"].points.shape == (12, 2)
    assert np.isfinite(found.maps["DTW"].points).all()


def test_maps_are_seeded_scored_and_face_one_way(gunpoint, monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "0")
    found, again = (tsviz.embed(gunpoint, ["dtw", "dtw:window=0.2"], sample=90) for _ in range(2))
    first, second = found.maps.values()
    np.testing.assert_array_equal(first.points, next(iter(again.maps.values())).points)
    assert np.corrcoef(first.points.ravel(), second.points.ravel())[0, 1] > 0.95
    flat, bent = (each.points for each in tsviz.embed(tsviz.load("ArrowHead"), ["euclidean", "mpdtw"]).maps.values())
    assert np.trace(flat.T @ bent) > 0.95 * np.linalg.norm(flat.T @ bent, "nuc")  # no turn or mirror fits much better
    rooted = np.sqrt(tsviz.pairwise(gunpoint.series[found.members], None, "dtw"))
    labels = gunpoint.labels[found.members]
    assert first.silhouette == pytest.approx(silhouette_score(rooted, labels, metric="precomputed"))
    assert first.trustworthiness > 0.9
    assert (labels == "1").sum() == 45
    assert "sample of 90 of the 200" in found.sentence()


def test_warp_runs_and_disagreement():
    x, y = np.eye(40)[[10, 20]] * 5
    result = studies.compare(tsviz.load([x, y]), ["dtw", "dtw:window=0"])
    free, rigid = result.rows()
    assert (rigid["mean warp"], rigid["longest run"]) == (0, 1)
    assert longest_run(tsviz.align([0, 1], [0, 0, 0, 1], "dtw")) == 3
    assert free["mean warp"] > 3
    assert any(first <= 10 <= last for first, last in result.disagreements())


def test_against_a_known_truth(gunpoint):
    unwarped = studies.known_truth(gunpoint, strength=0, rescale=0)
    assert [row["mean error"] for row in unwarped.rows()] == pytest.approx([0, 0, 0], abs=0.1)
    warped = studies.known_truth(gunpoint, ["euclidean", "dtw"], strength=0.6, rescale=0)
    assert warped.error("Euclidean") == pytest.approx(np.abs(warped.sources - np.arange(150)).mean())
    assert warped.error("DTW") < 1


def test_anatomy_spells_the_word_and_warns_about_scale(gunpoint):
    data = tsviz.load([[0, 0.1, 0.3, 0.3, 1, 0.2], [0, 0.3, 0.9, 0.4, 0.2, 0.2]])
    found = studies.patterns(data, tsviz.MPDTW(0.125, 0.25, 4), point=3)
    assert found.word == "cg"
    assert (found.value_costs + found.shape_costs).sum() == pytest.approx(6.795)
    huge = tsviz.load(gunpoint.series * 1e4)
    assert "a or g" in studies.patterns(huge, "mpdtw").warning()
    assert studies.patterns(huge).warning() is None
    assert studies.patterns(huge.normalised()).warning() is None


def test_a_baseline_gives_what_aeon_gives(data):
    from aeon.classification.convolution_based import MiniRocketClassifier

    reference = MiniRocketClassifier(random_state=0).fit(data.series[data.train], data.labels[data.train])
    expected = reference.predict(data.series[data.test]).tolist()
    assert tsviz.classify(data, "minirocket").predictions.tolist() == expected
    with pytest.raises(tsviz.InputError, match="MiniRocket cannot classify"):
        tsviz.classify(data.resampled(4), "minirocket")


def test_the_envelope_that_is_drawn_is_the_one_that_gives_the_number(gunpoint):
    for pair in (0, 17), (17, 0):
        result = studies.scales(gunpoint, pair=pair)
        outline = next(trace for trace in tsviz.figures.envelope(result).data if trace.name == "difference").y
        assert np.linalg.norm(outline[:150] - outline[:149:-1]) == pytest.approx(result.lb_keogh)


def test_a_match_is_explained_by_both_words_and_both_costs(gunpoint):
    found = studies.patterns(gunpoint, point=60)
    step = found.alignment.path.tolist().index([60, found.match])
    letters = np.array([[ord(letter) for letter in word] for word in (found.word, found.match_word)])
    assert found.match_shape_cost == pytest.approx(0.22 * (np.diff(letters, axis=0) ** 2).sum())
    assert found.match_value_cost + found.match_shape_cost == pytest.approx(found.alignment.costs[step])
    assert found.match_word == studies.patterns(gunpoint, pair=(1, 0), point=found.match).word


def test_of_many_chosen_series_a_fair_sample_is_drawn_and_all_are_scored(gunpoint):
    chosen = np.concatenate([np.flatnonzero(gunpoint.labels == label)[:50] for label in "12"])
    drawn = tsviz.figures.neighbours(tsviz.embed(gunpoint, "dtw", "mds"), chosen.tolist())
    assert [np.isnan(trace.y).sum() for trace in drawn.data if trace.name.endswith("chosen")] == [6, 6]
    nearest = tsviz.nearest(gunpoint.series, None, "dtw", 3).indices[chosen]
    alike = (gunpoint.labels[nearest] == gunpoint.labels[chosen, None]).sum()
    assert f"{alike} of 300 share" in drawn.layout.annotations[0].text


def test_sliders_stop_where_things_change(gunpoint):
    scrubbed = studies.scrub(gunpoint).rows()
    assert len({row["mean warp"] for row in scrubbed if row["alpha"] < 0.002}) >= 10
    windows = tsviz.DTW.parameter("window").stops(tsviz.measures.Scale(), 8760)
    assert [band_limits(8760, 8760, window)[1] for window in windows[:5]] == [0, 1, 2, 3, 5]
