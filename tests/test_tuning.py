"""What is tuned and what is held, at any scale and with groups."""

import dataclasses

import numpy as np
import pytest
from samples import waves

import tsviz
from tsviz import MPDTW, Tuned, studies
from tsviz.classifiers import as_method
from tsviz.measures import Scale, available

KINDS = [kind for kind in available().values() if kind.is_built_in()]


@pytest.fixture(scope="module")
def data():
    series, labels = waves(60, noise=1.1)
    return tsviz.load(series, labels=labels, normalise=True)


def in_other_units(data, factor, offset=0.0):
    values = data.collection.values * factor + offset
    return dataclasses.replace(data, collection=dataclasses.replace(data.collection, values=values))


def test_an_ablation_stays_ablated(gunpoint):
    result = tsviz.classify(gunpoint, "tuned-mpdtw:alpha=0")
    assert (result.name, result.learned.alpha, result.accuracy) == ("MPDTW (α=0), tuned", 0, 136 / 150)


@pytest.mark.parametrize("measure", [MPDTW(length=30), MPDTW(length=22), "mpdtw:length=22", MPDTW().replace(length=4)])
def test_what_was_set_stays_set_even_at_its_default(data, measure):
    tuning = tsviz.tune(data, measure)
    assert tuning.parameters == ["epsilon", "alpha"]
    assert {each.length for each in tuning.settings} == {tsviz.measures.as_measure(measure).length}
    assert "l=" in Tuned(measure).name


def test_a_named_grid_leaves_a_set_value_alone(data):
    assert [each.alpha for each in tsviz.tune(data, MPDTW(alpha=0.5), "paper").settings] == [0.5]


@pytest.mark.parametrize(
    "tuned",
    [
        Tuned(MPDTW(0.1), {"alpha": [0, 0.5], "length": [8]}),
        Tuned("dtw", ["window"], k=3),
        Tuned(MPDTW(length=22), "paper"),
        Tuned("shapedtw", {"descriptor": ["raw", "slope"]}),
    ],
    ids=lambda tuned: tuned.spec,
)
def test_a_tuned_measure_has_a_text_and_picks_what_tune_picks(data, tuned):
    again = as_method(tuned.spec)
    assert again.settings(data.collection) == tuned.settings(data.collection)
    assert again.k == tuned.k
    if tuned.k == 1:
        assert tsviz.classify(data, again).learned == tsviz.tune(data, tuned.measure, tuned.grid).best


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.key())
@pytest.mark.parametrize("factor", [1e-6, 1000, 1e12])
def test_tuning_does_not_depend_on_the_unit(data, kind, factor):
    plain, scaled = (tsviz.tune(each, kind) for each in (data, in_other_units(data, factor)))
    np.testing.assert_array_equal(scaled.scores, plain.scores)


def test_a_level_follows_the_datas_offset(data):
    np.testing.assert_array_equal(
        tsviz.tune(in_other_units(data, 10, 500), "erp").scores, tsviz.tune(data, "erp").scores
    )


@pytest.mark.parametrize(
    ("name", "method", "accuracy"), [("BeetleFly", "tuned-mpdtw", 0.95), ("FaceFour", "tuned-lcss", 0.9)]
)
def test_archive_data_times_a_thousand(archive, name, method, accuracy):
    assert tsviz.classify(in_other_units(archive(name), 1000), method).accuracy == pytest.approx(accuracy, abs=0.005)


def test_default_measures_follow_the_scale_and_say_so(data, tmp_path):
    scaled = in_other_units(data, 1000)
    plain, board = studies.leaderboard(data), studies.leaderboard(scaled)
    assert list(plain.results) == ["DTW", "shapeDTW", "MPDTW"]
    assert list(board.results) == ["DTW", "shapeDTW (scale=1000)", "MPDTW (ε=45, scale=1000)"]
    for ours, theirs in zip(plain.results.values(), board.results.values(), strict=True):
        np.testing.assert_array_equal(ours.neighbours.indices, theirs.neighbours.indices)
    assert studies.patterns(scaled).word == studies.patterns(data).word
    assert tsviz.benchmark(scaled, results=tmp_path).rows() == tsviz.benchmark(data, results=tmp_path).rows()


def test_typed_values_stay_literal(data):
    scaled, typed = in_other_units(data, 1000), MPDTW(0.045, 0.22, 22)
    assert tsviz.classify(scaled, Tuned(typed)).learned == tsviz.classify(scaled, "mpdtw").learned == typed
    assert tsviz.tune(scaled, "lcss", {"epsilon": [0.5]}).best.epsilon == 0.5


def test_each_dataset_of_a_tuning_is_scored_at_its_own_scale(data):
    tuning = tsviz.tune([data, in_other_units(data, 1000)], "msm", ["c"])
    np.testing.assert_array_equal(tuning.scores[0], tuning.scores[1])
    assert "each dataset was scored at its own" in tuning.sentence()


def test_the_scale_is_the_training_splits_and_ordinary_for_normalised_data(data):
    assert Scale.of(data.collection) == Scale.of(data.distorted("noise", 0).collection) == Scale()
    loud = in_other_units(data, np.where(data.collection.per_point(data.in_test), 1e6, 1))
    assert studies.compare(loud).measures == studies.compare(data).measures


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    """Six near-copies from each of 40 subjects, whose classes are random."""
    random = np.random.default_rng(1)
    rows = [
        f"s{subject},{'ab'[label]}," + ",".join(map(str, shape + 0.01 * random.normal(size=60)))
        for subject, label, shape in zip(
            range(40), random.integers(2, size=40), random.normal(size=(40, 60)).cumsum(axis=1), strict=True
        )
        for _ in range(6)
    ]
    path = tmp_path_factory.mktemp("subjects") / "subjects.csv"
    path.write_text("\n".join(["subject,label," + ",".join(f"t{k}" for k in range(60)), *rows]))
    return tsviz.load(path, group="subject", layout="rows", label="label")


def test_a_series_is_left_out_with_its_whole_group(subjects):
    tuning = tsviz.tune(subjects, "mpdtw", ["alpha"])
    labels, groups = subjects.labels[subjects.train], subjects.groups[subjects.train]
    for setting, score in zip(tuning.settings, tuning.scores[0], strict=True):
        distances = tsviz.pairwise(subjects.series[subjects.train], None, setting)
        assert score == (labels[np.where(groups[:, None] == groups, np.inf, distances).argmin(axis=1)] == labels).mean()
    assert tuning.accuracy < 0.75
    assert "leave-one-group-out" in tuning.sentence()
    assert max(voter.accuracy for voter in tsviz.fit(subjects, "vote").learned) < 0.8
    assert tsviz.embed(subjects, "dtw", "mds").maps["DTW"].accuracy < 0.75


def test_tuning_uses_k(data):
    result = tsviz.classify(data, "tuned-dtw", k=7)
    labels, series = data.codes[data.train], data.series[data.train]

    def left_out(setting):
        votes = labels[tsviz.nearest(series, None, setting, 7).indices].tolist()
        return np.mean([max(row, key=row.count) for row in votes] == labels)

    assert result.learned == max(Tuned("dtw").settings(data.collection), key=left_out)
    assert result.predictions.tolist() == tsviz.classify(data, result.learned, k=7).predictions.tolist()
    assert result.neighbours.indices.shape[1] == 7


@pytest.mark.parametrize(("method", "k"), [("tuned-dtw", -3), ("dtw", 0), ("vote", -3), ("vote", 5), ("dtw", 2.5)])
def test_a_k_that_cannot_be_used_is_refused(data, method, k):
    with pytest.raises(tsviz.InputError, match=r"k (must be|is the number)"):
        tsviz.classify(data, method, k)
