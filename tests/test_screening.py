"""Narrow lanes may save time, but never change a search's answer."""

import os
import subprocess
import sys

import numpy as np
import pytest

import tsviz
from tsviz.compute import tiling
from tsviz.engine import many_pairs
from tsviz.engine.lanes import INSTRUCTIONS
from tsviz.engine.narrow_costs import InFloat32, InShorts
from tsviz.measures import as_measure
from tsviz.measures.base import REGISTRY
from tsviz.series import Collection

BUILT_IN = [key for key, kind in REGISTRY.items() if kind.is_built_in()]
ROUNDED = ["dtw", "shapedtw", "mpdtw", "wdtw", "adtw", "msm", "erp", "twe"]
UNITS = [(1, 0), (1, 1e9), (1e-7, 0), (1e-30, 0), (1e7, 0), (1e40, 0), (1e-3, 1e5)]


def awkward(seed, scale=1, offset=0, ragged=False):
    """Queries, and candidates among which are copies, copies that float32 cannot tell apart, and a spike."""
    rng = np.random.default_rng(seed)
    walks = rng.normal(size=(12, 90)).cumsum(axis=1) / 4
    walks = walks.round() if seed % 2 else walks
    close = [walks[k % 6] + rng.normal(size=90) * size for k, size in enumerate([0, 1e-12, 1e-9, 1e-7, 1e-5] * 5)]
    candidates = [*close, *walks[:8]]
    candidates[-1][40] += 30
    queries = [*walks[4:], *(walks[:6] + rng.normal(size=(6, 90)) / 10)]
    return [
        [each[: 90 - 9 * (k % 3) * ragged] * scale + offset for k, each in enumerate(side)]
        for side in (queries, candidates)
    ]


def assert_search_matches_matrix(queries, candidates, measure, k):
    matrix = tsviz.pairwise(queries, candidates, measure)
    if candidates is None:
        np.fill_diagonal(matrix, np.inf)
    found, expected = tsviz.nearest(queries, candidates, measure, k), np.argsort(matrix, kind="stable")[:, :k]
    np.testing.assert_array_equal(found.indices, expected)
    np.testing.assert_array_equal(found.distances, np.take_along_axis(matrix, expected, 1))


@pytest.mark.parametrize("key", BUILT_IN)
def test_a_search_equals_the_float64_matrix(key):
    for seed, (scale, offset) in enumerate(UNITS * 2):
        queries, candidates = awkward(seed, scale, offset, ragged=seed % 3 == 0)
        assert_search_matches_matrix(queries, candidates, key, 1 + seed % 4)
        assert_search_matches_matrix(candidates, None, key, 1 + seed % 2)


@pytest.mark.parametrize("measure", ["dtw:window=0.2", "shapedtw:descriptor=raw", "mpdtw:length=44", "wdtw:g=3"])
def test_a_search_of_two_channels_in_several_panels_equals_the_matrix(measure, monkeypatch):
    monkeypatch.setattr(tiling, "_GROUP_SERIES", 16)
    queries, candidates = ([np.array([each, each[::-1] + 50]) for each in side] for side in awkward(0))
    assert_search_matches_matrix(queries, candidates, measure, 2)


@pytest.mark.parametrize("key", ROUNDED)
def test_rough_costs_keep_within_their_bound(key):
    measure, differing = as_measure(key), 0
    for seed, (scale, offset) in enumerate(UNITS):
        sides = awkward(seed, scale, offset)
        queries, candidates = (measure._features(Collection.of_block(np.array(each)[:, None])) for each in sides)
        exact = tsviz.pairwise(*sides, measure)
        for narrow in InFloat32, InShorts:
            if rough := narrow(measure.rule(), 1.0, measure.lead, candidates).rough(queries):
                costs, slack = rough.score(many_pairs.Wanted()), rough.slack.T[:, :, None]
                assert (costs <= many_pairs.widened(exact, slack)).all()
                assert (exact <= many_pairs.widened(costs, slack)).all()
                differing += (costs != exact).sum()
    assert differing


@pytest.mark.parametrize("key", BUILT_IN)
def test_a_float32_matrix_is_close_at_any_offset(key):
    for seed, (scale, offset) in enumerate([(1, 0), (1, 1e9), (1e-3, 1e5), (1e12, 0)]):
        queries, candidates = awkward(seed, scale, offset, ragged=seed == 2)
        found = tsviz.pairwise(queries, candidates, key, dtype="float32")
        assert found.dtype == np.float32
        np.testing.assert_allclose(found, tsviz.pairwise(queries, candidates, key), rtol=1e-4)


@pytest.mark.parametrize(
    ("scale", "dtype", "cause"), [(1e30, "f4", "too large"), (1e-30, np.float32, "or small"), (1, "f2", "dtype must")]
)
def test_what_float32_cannot_hold_is_refused(scale, dtype, cause):
    with pytest.raises(tsviz.InputError, match=cause):
        tsviz.pairwise(*awkward(0, scale), "dtw", dtype=dtype)


def test_one_long_series_does_not_shrink_every_part(monkeypatch):
    parts, score = [], many_pairs.Candidates.score
    monkeypatch.setattr(many_pairs.Candidates, "score", lambda *arguments: parts.append(1) or score(*arguments))
    rng = np.random.default_rng(0)
    series = [rng.normal(size=24) for _ in range(150)] + [rng.normal(size=3000)]
    tsviz.nearest(series, None, "shapedtw", threads=1)
    assert len(parts) < 20
    assert_search_matches_matrix(series, None, "shapedtw", 1)


OTHER_PROCESSORS = [("generic", ""), ("haswell", "+avx2,+fma")] if "+avx512f" in INSTRUCTIONS else [("generic", "")]


@pytest.mark.parametrize(("name", "features"), OTHER_PROCESSORS)
def test_other_processors_agree(name, features):
    """For the two measures whose instructions differ. With these variables set, pytest runs all."""
    code = "import test_screening as t\nfor key in 'mpdtw', 'shapedtw': t.test_a_search_equals_the_float64_matrix(key)"
    settings = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    code = f"import sys; sys.path.insert(0, {os.path.dirname(__file__)!r})\n{code}"
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr
