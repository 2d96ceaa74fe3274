"""Properties of every measure in the registry."""

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsviz
from tsviz.measures import available

KINDS = [kind for kind in available().values() if kind.is_built_in()]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.key())


@st.composite
def measures(draw, kind):
    options = {name: [each.default, *each.grid, *each.spread(4)] for name, each in kind.parameters().items()}
    options |= {"window": [1, 1, 0, 0.05, 0.2, 0.5]} if "window" in options else {}
    options |= {"value": [0.3, 1]} if "value" in options else {}
    options |= {"length": [4, 6, 12, 22, 26, 50]} if "length" in options else {}
    return kind(**{name: draw(st.sampled_from(values)) for name, values in options.items()})


@st.composite
def collections(draw, kind, count, longest=40):
    """Of random walks, three-level or flat series, with equal or unequal lengths and one to three channels."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    channels, texture = (
        draw(st.sampled_from([1, 1, 1, 2, 3])),
        draw(st.sampled_from(["walk", "walk", "levels", "flat"])),
    )
    lengths = random.integers(max(kind.least_length, channels), longest, count if draw(st.booleans()) else 1)
    make = {
        "walk": lambda shape: random.normal(size=shape).cumsum(axis=1) / 4,
        "levels": lambda shape: random.integers(-1, 2, shape).astype(float),
        "flat": lambda shape: np.full(shape, float(random.integers(2))),
    }[texture]
    return [make((channels, length)) for length in np.resize(lengths, count)]


def test_every_measure_has_a_twin():
    assert {kind.key() for kind in KINDS} == set(naive.TWINS)
    assert len(KINDS) == 20


@every_kind
@given(data=st.data())
def test_distance_is_the_twins_and_symmetric_and_zero_to_itself(kind, data):
    measure, (x, y) = data.draw(measures(kind)), data.draw(collections(kind, 2))
    found = tsviz.distance(x, y, measure)
    assert found == pytest.approx(naive.distance(x, y, measure), rel=1e-9, abs=1e-10)
    assert measure(y, x) == pytest.approx(found, rel=1e-12)
    assert measure(x, x) == 0


@every_kind
@given(data=st.data())
@settings(max_examples=15)
def test_batch_equals_single_pairs(kind, data):
    measure, series = data.draw(measures(kind)), data.draw(collections(kind, data.draw(st.sampled_from([3, 9, 35]))))
    singles = np.array([[measure(x, y) for y in series] for x in series[:4]])
    np.testing.assert_array_equal(tsviz.pairwise(series[:4], series, measure), singles)
    within = tsviz.pairwise(series, None, measure)
    np.testing.assert_allclose(within[:4], singles, rtol=1e-12)
    np.testing.assert_array_equal(within, within.T)


@every_kind
@given(data=st.data())
def test_path_is_whole_and_in_the_band_and_its_costs_add_up(kind, data):
    measure, (x, y) = data.draw(measures(kind)), data.draw(collections(kind, 2, longest=110))
    found, trimmed = tsviz.align(x, y, measure), getattr(measure, "trimmed", 0)
    assert found.distance == measure(x, y)
    assert found.costs.sum() == pytest.approx(found.distance, rel=1e-9, abs=1e-12)
    assert len(found.path) == len(found.costs) == len(found.kinds)
    n, m = x.shape[1] - 2 * trimmed, y.shape[1] - 2 * trimmed
    path = found.of_channel(0).path - trimmed
    assert path[0].tolist() == [0, 0]
    assert path[-1].tolist() == [n - 1, m - 1]
    assert set(map(tuple, np.diff(path, axis=0))) <= {(1, 1), (1, 0), (0, 1)}
    assert not measure.elastic or all(naive.allowed(i, j, n, m, measure.window) for i, j in path)


@every_kind
@given(data=st.data())
@settings(max_examples=15)
def test_pruned_search_picks_the_matrixs_neighbours_ties_included(kind, data):
    measure, series = data.draw(measures(kind)), data.draw(collections(kind, 30, longest=130))
    k, candidates = data.draw(st.sampled_from([1, 1, 3])), series[5:] + series[:12]
    for queries, others in (series[:9], candidates), (candidates, None):
        matrix = tsviz.pairwise(queries, others, measure) + (0 if others else np.diag([np.inf] * len(queries)))
        found = tsviz.nearest(queries, others, measure, k)
        np.testing.assert_array_equal(found.indices, np.argsort(matrix, axis=1, kind="stable")[:, :k])
        np.testing.assert_array_equal(found.distances, np.sort(matrix, axis=1)[:, :k])


@every_kind
def test_a_large_offset_costs_no_digits(kind, random):
    x, y = 1e6 + 1e-3 * random.normal(size=(2, 37))
    measure = kind(epsilon=4e-4) if "epsilon" in kind.parameters() else kind(cosine=0) if kind is tsviz.DTD else kind()
    expected = pytest.approx(naive.distance(x, y, measure), rel=1e-9, abs=0)
    assert measure(x, y) == expected
    assert tsviz.align(x, y, measure).costs.sum() == expected
    assert tsviz.pairwise([x], [y] * 20, measure)[0, 19] == expected


@every_kind
def test_one_point_gives_a_result_or_the_least_length(kind):
    if kind.least_length == 1:
        assert kind()([2.0], [0.0, 1, 5]) == pytest.approx(naive.distance([2.0], [0.0, 1, 5], kind()))
    else:
        with pytest.raises(tsviz.InputError, match=f"at least {kind.least_length} points"):
            kind()([2.0], [0.0, 1, 5])


@every_kind
def test_any_container_gives_the_same(kind):
    import pandas as pd

    x, y = np.array([0, 3, 1, 4, 1, 5, 9, 2]), np.array([2.0, 7, 1, 8, 2, 8])
    frozen = x.astype(float)
    frozen.flags.writeable = False
    forms = [
        x,
        list(x),
        tuple(x),
        frozen,
        np.repeat(x, 2).astype(float)[::2],
        pd.Series(x, index=x[::-1]),
        x.astype(np.float32),
        x.astype(">f8"),
    ]
    assert {kind()(form, y) for form in forms} == {kind()(x.astype(float), y)}
    assert set(tsviz.pairwise(forms, [y], kind()).ravel()) == {kind()(x, y)}


@pytest.mark.parametrize("descriptor", naive.DESCRIPTORS)
@pytest.mark.parametrize("length", [4, 16, 30])
def test_each_descriptor(descriptor, length, random):
    x, y, measure = random.normal(size=45), random.normal(size=20), tsviz.ShapeDTW(descriptor, length)
    assert measure(x, y) == pytest.approx(naive.distance(x, y, measure), rel=1e-9)


def test_extreme_symbols_do_not_overflow_their_digits():
    x = np.tile([5.0, 0, 0, 0, 0], 12)
    for length in 22, 24, 26, 100:
        measure = tsviz.MPDTW(alpha=1, length=length, window=0)
        assert measure(x, -x) == naive.distance(x, -x, measure)


@given(st.integers(0, 1000), st.integers(1, 80), st.integers(1, 80), st.sampled_from([0, 0.1, 1]))
def test_ties_prefer_the_diagonal_then_up(seed, n, m, window):
    random = np.random.default_rng(seed)
    x, y = random.integers(3, size=n).tolist(), random.integers(3, size=m).tolist()
    assert list(map(tuple, tsviz.align(x, y, tsviz.DTW(window)).path)) == naive.dtw_path(x, y, window)


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("dtw", tsviz.DTW(), {}),
        ("dtw", tsviz.DTW(0.1), {"window": 5.5 / 50}),
        ("ddtw", tsviz.DDTW(), {}),
        ("wdtw", tsviz.WDTW(0.1), {"g": 0.1}),
        ("adtw", tsviz.ADTW(0.3), {"warp_penalty": 0.3}),
        ("msm", tsviz.MSM(0.5), {"c": 0.5}),
        ("twe", tsviz.TWE(0.01, 0.4), {"nu": 0.01, "lmbda": 0.4}),
        ("lcss", tsviz.LCSS(0.3), {"epsilon": 0.3}),
    ],
)
def test_agrees_with_aeon(name, ours, theirs, random):
    from aeon.distances import distance

    for length in [50] if "window" in theirs else [50, 33]:
        x, y = random.normal(size=50), random.normal(size=length)
        assert ours(x, y) == pytest.approx(distance(x, y, name, **theirs), rel=1e-9)
