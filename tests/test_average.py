"""Elastic averages, against a twin that aligns one pair at a time."""

import numpy as np
import pytest
from samples import waves

import tsviz
from tsviz.compute import averages
from tsviz.measures import as_measure
from tsviz.series import Collection


def matched_mean(centre, members, measure):
    matched, cost = [[] for _ in centre.T], 0
    for member in members:
        alignment = tsviz.align(centre, member, measure, time_axis=-1)
        cost += alignment.distance
        for (i, j), kind in zip(alignment.path, alignment.kinds, strict=True):
            if not kind.startswith("skip"):
                matched[i].append(member[:, j])
    return cost, np.transpose([np.mean(each, axis=0) if each else centre[:, i] for i, each in enumerate(matched)])


def naive_average(members, measure):
    """For at most eight series, all of which are then candidates for the start."""
    centre = min(members, key=lambda each: sum(measure(each, other, time_axis=-1) for other in members))
    order = np.random.default_rng(0).permutation(len(members))
    for batch, step in enumerate(np.geomspace(*averages.STEPS, averages.BATCHES)):
        places = order.take(range(batch * averages.BATCH_SIZE, (batch + 1) * averages.BATCH_SIZE), mode="wrap")
        centre = centre + step * (matched_mean(centre, [members[k] for k in places], measure)[1] - centre)
    tried = []
    while len(tried) < averages.MOST_PASSES:
        cost, following = matched_mean(centre, members, measure)
        tried.append((cost, centre))
        if len(tried) > 1 and cost >= tried[-2][0] * (1 - averages.LEAST_GAIN):
            break
        centre = following
    return min(tried, key=lambda each: each[0])[1]


@pytest.mark.parametrize(
    ("measure", "channels"),
    [("dtw", 1), ("dtw:window=0.1", 2), ("mpdtw", 2), ("adtw", 1), ("shapedtw", 1), ("twe", 1), ("erp", 1)],
)
def test_an_average_is_its_twins(measure, channels, random, monkeypatch):
    monkeypatch.setattr(averages, "_WORTH_A_THREAD", 1000)
    members = [random.normal(size=(channels, length)).cumsum(axis=1) for length in random.integers(20, 45, 7)]
    expected = naive_average(members, as_measure(measure))
    np.testing.assert_allclose(np.atleast_2d(tsviz.average(members, measure)), expected, atol=1e-9)


def test_one_step_under_msm_is_its_twins(random):
    """Only one, since MSM's paths often tie, and the last digit of a mean then decides between them."""
    centre, *members = (random.normal(size=(1, length)) for length in (30, 25, 41))
    found = averages._matched_mean(centre, [Collection.join(members)], tsviz.MSM())
    for ours, expected in zip(found, matched_mean(centre, members, tsviz.MSM()), strict=True):
        np.testing.assert_allclose(ours, expected)


def test_peaks_stay_sharp():
    peaks = np.array([np.exp(-(((np.arange(100) - centre) / 3) ** 2)) for centre in range(30, 70, 2)])
    assert tsviz.average(peaks, "dtw").max() > 0.95
    np.testing.assert_allclose(tsviz.average(peaks, "euclidean"), peaks.mean(axis=0))


def test_a_measure_without_an_average_gives_the_medoid_and_says_so():
    series = np.array(waves(9)[0])
    with pytest.warns(UserWarning, match="DDTW has no average"):
        found = tsviz.average(series, "ddtw")
    assert found.tolist() == series[tsviz.pairwise(series, None, "ddtw").sum(axis=1).argmin()].tolist()


def test_channels_that_are_aligned_apart_are_averaged_apart():
    series = np.array(waves(6, channels=2)[0])
    np.testing.assert_array_equal(tsviz.average(series, "msm")[1], tsviz.average(series[:, 1], "msm"))
