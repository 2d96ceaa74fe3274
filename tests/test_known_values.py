"""Hand-worked values, published figures, and the inputs that break other tools."""

import os
import subprocess
import sys

import numpy as np
import pytest

import tsviz
from tsviz import DTW, ERP, LCSS, MPDTW, MSM, Euclidean, LBKeogh, ShapeDTW
from tsviz.benchmarking.published import table1
from tsviz.conversion import as_collection
from tsviz.engine.cost_table import band_limits
from tsviz.measures import as_measure
from tsviz.measures.descriptors import local_patterns

SIX = [0, 0.1, 0.3, 0.3, 1, 0.2]


@pytest.mark.parametrize(
    ("measure", "x", "y", "expected"),
    [
        (MPDTW(0.125, 0.25, 4), SIX, [0, 0.3, 0.9, 0.4, 0.2, 0.2], 6.795),
        (DTW(), [0, 2, 5, 1], [1, 4, 4, 3], 8),
        (DTW(2 / 6), [0, 5, 0, 0, 0, 0], [0, 0, 0, 5, 0, 0], 0),
        (DTW(1 / 6), [0, 5, 0, 0, 0, 0], [0, 0, 0, 5, 0, 0], 50),
        (DTW(0.125), [0, 4, 0, 0, 0, 0, 0, 0], [0, 0, 4, 0], 0),
        (ERP(), [1, 5], [5], 1),
        (ERP(window=0), [1, 2, 3, 4], [6] * 4, 14),
        (MSM(window=0), [1, 2, 3, 4], [6] * 4, 14),
        (LBKeogh(), [-3] * 4, [-5] * 4, 4),
        (LCSS(window=0), [0] * 4, [0] * 8, 0),
        (ShapeDTW("raw", 2), [0, 0, 0, 0], [0, 2, 0, 0], 4),
        (Euclidean(), [0, 2], [0, 1, 5], 3),
    ],
)
def test_small_cases(measure, x, y, expected):
    assert tsviz.distance(x, y, measure) == tsviz.distance(y, x, measure) == pytest.approx(expected, abs=1e-12)


def test_pattern_codes():
    assert local_patterns(as_collection([SIX]), 0.125, 4).T.tolist() == [
        [0, 1],
        [-1, 1],
        [-3, 0],
        [-1, 3],
        [-3, -3],
        [3, 0],
    ]


def test_radius_rounds_up_without_float_error():
    assert [band_limits(100, 100, window) for window in (0.29, 0.07, 0.071)] == [(-29, 29), (-7, 7), (-8, 8)]


def test_a_squared_cost_is_named_and_a_band_is_drawn():
    result = tsviz.studies.compare(tsviz.load([[0, 4, 0, 0, 0, 0, 0, 0], [0, 0, 4, 0]]), [DTW(0.125)])
    figure = tsviz.figures.alignments(result)
    assert "Squared cost 0" in figure.layout.annotations[0].text
    band = next(trace for trace in figure.data if trace.name == "band")
    assert (band.y - band.x)[[0, 3]].tolist() == [-5.5, 1.5]


def test_alpha_zero_is_dtw(gunpoint):
    assert MPDTW(alpha=0)(*gunpoint.series[:2]) == DTW()(*gunpoint.series[:2])


def test_edits_are_named():
    assert tsviz.align([1, 5], [5], ERP()).kinds.tolist() == ["skip x", "match"]
    assert tsviz.align([3], [3, 3], MSM()).kinds.tolist() == ["match", "split"]
    assert tsviz.align([0, 9, 0], [0, -9, 0], LCSS()).kinds.tolist() == ["match", "skip both", "match"]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, np.nan, 3, 4], "Series y has NaN at position 1"),
        ([1, np.inf], "Series y has inf at position 1"),
        ([1, None], "Series y has NaN at position 1"),
        (np.ma.array([1, 2], mask=[0, 1]), "Series y has NaN at position 1"),
        ([1e200], "must lie within"),
        ([], "Series y is empty"),
        (["a"], "not an array of real numbers"),
        ([1j], "not an array of real numbers"),
        ([[1, 2], [3]], "not an array of real numbers"),
        ([[1, 2], [3, 4]], "1 and 2 channels"),
        (np.zeros(1_000_001), "the limit is 1,000,000"),
    ],
)
def test_bad_series(y, message):
    with pytest.raises(tsviz.InputError, match=message):
        tsviz.distance([1, 2], y, DTW())


def test_bad_collections_name_the_series():
    with pytest.raises(tsviz.InputError, match="Series 1 of Y has NaN at position 0"):
        tsviz.pairwise([[1]], np.array([[1.0, 2], [np.nan, 2]]), DTW())
    with pytest.raises(tsviz.InputError, match="one series, not a collection"):
        tsviz.pairwise([1, 2, 3], None, DTW())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mpdtw:length=21", "even number"),
        ("mpdtw:alpha=2", "from 0 to 1"),
        ("mpdtw:epsilon=nan", "0 or more"),
        ("mpdtw:beta=1", "epsilon, alpha, length, scale, window"),
        ("shapedtw:descriptor=sift", "one of hog1d"),
        ("shapedtw:length=2", "at least 4"),
        ("dwt", "no measure 'dwt'"),
    ],
)
def test_bad_settings(text, message):
    with pytest.raises(tsviz.InputError, match=message):
        as_measure(text)


def test_a_measures_text_names_it_again():
    assert as_measure(" MPDTW: alpha=0.02, length=30") == MPDTW(alpha=0.02, length=30)
    assert all(as_measure(kind().spec) == kind() for kind in tsviz.measures.available().values())


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, check=True, capture_output=True, text=True
    ).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
def test_long_series_need_no_table():
    code = """
import re, numpy, tsviz
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
x, y = numpy.random.default_rng(0).normal(size=(2, 20_000))
tsviz.distance([1], [2], "dtw"), tsviz.align([1], [2], "dtw")
before, distance, found = peak(), tsviz.distance(x, y, "dtw"), tsviz.align(x, y, "dtw")
print(peak() - before, distance, ((x[found.path[:, 0]] - y[found.path[:, 1]]) ** 2).sum())
"""
    megabytes, distance, along_path = map(float, run_python(code).split())
    assert megabytes < 100
    assert along_path == pytest.approx(distance, rel=1e-9)


def test_the_narrow_tile_of_other_processors_gives_the_same(gunpoint):
    code = (
        "import tsviz; s = tsviz.load('GunPoint').series; m = tsviz.MPDTW(window=0.1); "
        "print(tsviz.pairwise(s[:1], s, m).sum(), tsviz.align(s[0], s[1], m).costs.sum())"
    )
    measure, series = MPDTW(window=0.1), gunpoint.series
    found = list(map(float, run_python(code, NUMBA_CPU_NAME="generic").split()))
    assert found == pytest.approx(
        [tsviz.pairwise(series[:1], series, measure).sum(), measure(series[0], series[1])], rel=1e-12
    )


def test_importing_is_light():
    assert (
        run_python(
            "import sys, tsviz; print({'streamlit', 'aeon', 'sklearn', 'pandas', 'matplotlib'} & set(sys.modules))"
        )
        == "set()\n"
    )


def test_gunpoint_distances(gunpoint):
    x, y = gunpoint.series[:2]
    found = [measure(x, y) for measure in (DTW(), MPDTW(), MPDTW(alpha=0.02), ShapeDTW())]
    assert found == pytest.approx([0.187216309, 290.7385105, 26.82530802, 356.0199542], rel=1e-9)


def test_gunpoint_accuracy(gunpoint):
    euclidean, dtw = (tsviz.classify(gunpoint, measure).correct for measure in (Euclidean(), DTW()))
    assert (euclidean.sum(), dtw.sum(), (euclidean != dtw).sum()) == (137, 136, 21)


@pytest.mark.parametrize("name", ["Beef", "BeetleFly", "BirdChicken", "Coffee", "FaceFour", "ECG200", "OliveOil"])
def test_shapedtw_gives_the_papers_accuracy(archive, name):
    assert tsviz.classify(archive(name), ShapeDTW()).accuracy == pytest.approx(
        table1().accuracies["shapeDTW"][name], abs=0.001
    )
