"""Searching a recording, against trying every stretch."""

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsviz
from tsviz.engine import one_pair
from tsviz.measures import available
from tsviz.measures.elastic import Elastic
from tsviz.series import resample

WITH_PATHS = [key for key, kind in available().items() if kind.is_built_in() and issubclass(kind, Elastic)]


def naive_search(query, recording, measure, k):
    """For measures whose cost of a stretch does not depend on the points around it."""
    count, found = recording.shape[-1], []
    stretches = [(a, b) for a in range(count) for b in range(a + measure.least_length, count + 1)]
    for cost, end, start in sorted((measure(query, recording[..., a:b], time_axis=-1), b, a) for a, b in stretches):
        if all(end <= a or b <= start for a, b, _ in found):
            found.append((start, end, cost))
    return found[:k]


@pytest.mark.parametrize("measure", [tsviz.DTW(), tsviz.ADTW(0.3), tsviz.DDTW()], ids=repr)
@given(st.integers(0, 2**32), st.sampled_from([3, 5, 16, 32, 33, 70]), st.integers(3, 45), st.integers(1, 2))
@settings(max_examples=25)
def test_the_matches_are_the_best_of_all_stretches(measure, seed, n, m, channels):
    random = np.random.default_rng(seed)
    query, recording = (random.normal(size=(channels, length)).cumsum(axis=1) for length in (n, m))
    found = tsviz.search(query, recording, measure, 6, time_axis=-1)
    starts, ends, distances = zip(*naive_search(query, recording, measure, 6), strict=True)
    np.testing.assert_allclose(found.distances, distances, rtol=1e-9)
    assert (found.starts.tolist(), found.ends.tolist()) == (list(starts), list(ends))


@pytest.mark.parametrize("key", WITH_PATHS)
@pytest.mark.parametrize("channels", [1, 2])
def test_every_measure_with_a_path_finds_copies(key, channels, random):
    query = np.pad(4 * random.normal(size=(channels, 40)), ((0, 0), (16, 16)))
    recordings = [random.normal(size=(channels, length)) * 3 + 20 for length in (300, 500)]
    recordings[1][:, 200:272], recordings[0][:, 50:122] = query, query + 0.2
    found = tsviz.search(query, recordings if channels > 1 else [each[0] for each in recordings], key, 3)
    for match, start in zip(sorted(found.matches[:2], key=lambda each: each.recording), (50, 200), strict=True):
        assert start - 2 <= match.start <= start + 16
        assert start + 56 <= match.end <= start + 74
        assert match.alignment.costs.sum() == pytest.approx(match.distance)
        assert found.profiles[match.recording][match.end - 1] == pytest.approx(match.distance)
    assert (np.diff(found.distances) >= 0).all()


@pytest.mark.parametrize("key", ["dtw", "mpdtw", "shapedtw", "msm"])
@pytest.mark.parametrize("normalise", [False, True])
def test_a_sweep_in_several_goes_reports_each_and_gives_the_same(key, normalise, random, monkeypatch):
    query, recording = (random.normal(size=length).cumsum() for length in (100, 900))
    in_one_go, shares = tsviz.search(query, recording, key, 2, normalise=normalise), []
    monkeypatch.setattr(one_pair, "_NUMBERS_BETWEEN_REPORTS", 1)
    found = tsviz.search(query, recording, key, 2, normalise=normalise, progress=shares.append)
    np.testing.assert_array_equal(found.profiles[0], in_one_go.profiles[0])
    assert found.rows() == in_one_go.rows()
    assert shares == sorted(shares) and 0 < shares[0] <= 0.25 and shares[-1] == 1


def test_a_match_may_be_far_longer_than_the_query():
    recording = np.r_[9, 9, np.repeat([1.0, 2, 3, 4], [1, 200, 300, 1]), 9]
    found = tsviz.search([1, 2, 3, 4], recording, k=1)
    assert (found.starts[0], found.ends[0], found.distances[0]) == (2, 504, 0)


def test_stretched_noisy_copies_are_found_in_a_million_points(random):
    recording, query = (
        random.normal(size=1_000_000),
        4 * np.sin(np.linspace(0, 3.5, 200) ** 2) + np.linspace(-5, 5, 200),
    )
    planted = {1234: 120, 500_000: 200, 777_777: 390, 999_700: 300}
    for start, length in planted.items():
        recording[start : start + length] = resample(query, length) + random.normal(size=length) / 4
    found = tsviz.search(query, recording, k=4)
    for (start, length), match in zip(planted.items(), sorted(found.matches, key=lambda each: each.start), strict=True):
        np.testing.assert_allclose((match.start, match.end), (start, start + length), atol=length / 10)
        assert match.distance == pytest.approx(naive.distance(query, recording[match.start : match.end], tsviz.DTW()))


@pytest.mark.parametrize(("measure", "cause"), [("euclidean", "no path"), ("dtw:window=0.1", "no window")])
def test_what_cannot_search_says_why(measure, cause):
    with pytest.raises(tsviz.InputError, match=cause):
        tsviz.search([1, 2], [1, 2, 3], measure)


def test_level_and_scale_can_be_ignored(random):
    recording, query = random.normal(size=20_000).cumsum() / 5, np.sin(np.linspace(0, 4, 80) ** 2)
    for start, length, level, scale in (3000, 80, 50, 0.1), (9000, 100, -20, 30), (15_000, 65, 0, 3):
        recording[start : start + length] = level + scale * resample(query, length)
    found = tsviz.search(query, recording, k=3, normalise=True)
    np.testing.assert_allclose(np.sort(found.starts), [3000, 9000, 15_000], atol=8)


def test_a_study_leaves_out_the_querys_own_place_and_gives_its_matches_as_a_dataset(random):
    beat, values = 5 * np.sin(np.arange(1, 31)), random.normal(size=900) / 10
    values[100:130] = values[700:730] = beat
    result = tsviz.studies.recurrences([values], ["dtw"], stretch=(100, 130), k=1)
    assert [(row["start"], row["end"]) for row in result.rows()] == [(700, 730)]
    assert result.as_dataset().series.tolist() == [beat.tolist()]


@pytest.mark.parametrize("key", ["shapedtw", "mpdtw"])
def test_a_points_features_do_not_depend_on_where_in_a_long_recording_it_is(key, random):
    recording, measure = random.normal(size=(2, 20_000)).cumsum(axis=1), tsviz.measures.as_measure(key)
    whole, part = measure.free_features(recording), measure.free_features(recording[:, 16_000:17_000].copy())
    for of_whole, of_part in zip(whole[:2], part[:2], strict=True):
        np.testing.assert_array_equal(of_whole[:, 16_100:16_900], of_part[:, 100:900])
