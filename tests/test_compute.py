"""Threads, progress, cancelling, sweeps and the cache."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from samples import waves

import tsviz
from tsviz.compute import cache, nearest_under_each, tiling
from tsviz.engine import many_pairs


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_DIR", str(tmp_path / "cache"))
    return cache.folder()


@pytest.fixture
def kernel_calls(monkeypatch):
    calls, score = [], many_pairs.Candidates.score
    monkeypatch.setattr(many_pairs.Candidates, "score", lambda *arguments: calls.append(1) or score(*arguments))
    return calls


@pytest.fixture
def series(random):
    return random.normal(size=(40, 200)).cumsum(axis=1)


@pytest.mark.parametrize("measure", ["dtw:window=0.2", "wdtw", "euclidean"])
@pytest.mark.parametrize("ragged", [False, True])
def test_many_small_parts_on_threads_give_the_same(measure, ragged, monkeypatch):
    series = waves(70, 60, ragged=ragged)[0]
    whole, near = tsviz.pairwise(series, None, measure, threads=1), tsviz.nearest(series, None, measure, 20, threads=1)
    for name, value in {"_GROUP_SERIES": 16, "_PART_ENTRIES": 100, "_WORTH_A_THREAD": 1}.items():
        monkeypatch.setattr(tiling, name, value)
    np.testing.assert_array_equal(tsviz.pairwise(series, None, measure, threads=3), whole)
    np.testing.assert_array_equal(tsviz.pairwise(series[:2], series, measure, threads=3), whole[:2])
    np.testing.assert_array_equal(tsviz.nearest(series, None, measure, 20, threads=3).indices, near.indices)


@pytest.mark.parametrize(
    ("measure", "name"),
    [
        (tsviz.MPDTW(), "alpha"),
        (tsviz.ADTW(), "penalty"),
        (tsviz.MSM(), "c"),
        (tsviz.TWE(), "stiffness"),
        (tsviz.TWE(), "penalty"),
    ],
)
def test_a_shared_sweep_equals_separate_runs(measure, name):
    series = waves(40, 40, ragged=True)[0]
    series += series[:5]
    settings = [*(measure.replace(**{name: value}) for value in measure.parameter(name).spread(24)[::-1]), tsviz.DTW()]
    np.testing.assert_array_equal(
        nearest_under_each(series, settings), [tsviz.nearest(series, None, each).indices for each in settings]
    )


def test_progress_rises_to_one(series, fresh_cache):
    shares = []
    tsviz.pairwise(series, None, "mpdtw", progress=shares.append, threads=2)
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_raising_from_progress_stops_the_work_and_caches_nothing(series, fresh_cache, kernel_calls, monkeypatch):
    monkeypatch.setattr(tiling, "_PART_ENTRIES", 40)
    with pytest.raises(ZeroDivisionError):
        tsviz.pairwise(series, series, "dtw", progress=lambda _: 1 / 0, threads=2)
    time.sleep(0.2)
    assert len(kernel_calls) <= 8
    assert cache.usage() == (0, 0)


def test_the_cache_is_keyed_by_content_and_measure(series, fresh_cache, kernel_calls):
    first = tsviz.pairwise(series, None, "dtw")
    expected, first[:] = first.copy(), 0
    for forget in lambda: None, cache._memory.clear:
        forget()
        kernel_calls.clear()
        np.testing.assert_array_equal(tsviz.pairwise(series.tolist(), None, "dtw"), expected)
        assert not kernel_calls
    assert (tsviz.pairwise(series, None, "ddtw") != expected).any()
    series[3, 7] += 5
    assert (tsviz.pairwise(series, None, "dtw") != expected).any()


def test_other_code_misses_the_cache(series, fresh_cache, monkeypatch):
    tsviz.pairwise(series, None, "dtw")
    monkeypatch.setattr(cache, "CODE_DIGEST", "another")
    tsviz.pairwise(series, None, "dtw")
    assert cache.usage()[0] == 2


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[: len(whole) // 2], lambda _: b"", lambda whole: whole[:900] + b"x" + whole[901:]]
)
def test_a_damaged_entry_is_recomputed(series, fresh_cache, damage):
    expected = tsviz.pairwise(series, None, "dtw")
    (entry,) = fresh_cache.iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    cache._memory.clear()
    np.testing.assert_array_equal(tsviz.pairwise(series, None, "dtw"), expected)
    assert entry.read_bytes() == whole


def test_an_unwritable_or_full_cache_costs_no_result(series, fresh_cache, monkeypatch, tmp_path):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.replace", full)
        expected = tsviz.pairwise(series, None, "dtw")
    assert not list(fresh_cache.iterdir())
    (tmp_path / "file").touch()
    monkeypatch.setenv("TSVIZ_CACHE_DIR", str(tmp_path / "file"))
    np.testing.assert_array_equal(tsviz.pairwise(series, None, "dtw"), expected)


def test_the_disk_cache_is_bounded_and_keeps_the_newest(fresh_cache, monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "1")
    for key in range(40):
        cache.remember([key], lambda key=key: [np.full(10_000, key)])
    assert 0 < cache.usage()[1] <= 1 << 20
    cache._memory.clear()
    assert cache.remember([39], list)[0][0] == 39


def test_processes_and_threads_share_a_cache(fresh_cache):
    code = (
        "from tsviz.compute import cache\nimport numpy as np\nfor k in range(400):\n cache._memory.clear()\n assert "
        "(cache.remember([k % 25], lambda: [np.full(9000, k % 25)])[0] == k % 25).all()"
    )
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setenv("TSVIZ_CACHE_MB", "1")
        assert list(pool.map(subprocess.call, [[sys.executable, "-c", code]] * 2)) == [0, 0]


def test_damaged_compiled_code_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    code = (
        "import tsviz; from tsviz.engine import jit; jit.on_compile.set(lambda: print('compiling')); "
        "print(tsviz.distance([0], [3], 'euclidean'))"
    )

    def run():
        return subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert run() == ["compiling", "3.0"]
    assert run() == ["3.0"]
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:100])
    assert run() == ["compiling", "3.0"]


def test_a_users_measure_runs_on_the_engine_and_is_never_stale(series):
    scale = [1.0]

    @dataclass(frozen=True)
    class Scaled(tsviz.Warping):
        def describe(self, x):
            return np.column_stack([x * scale[0], x * 0])

    plain = tsviz.pairwise(series, None, "dtw:window=0.3")
    np.testing.assert_array_equal(tsviz.pairwise(series, None, Scaled(window=0.3)), plain)
    scale[0] = 2.0
    np.testing.assert_array_equal(tsviz.pairwise(series, None, "scaled:window=0.3"), 4 * plain)


@pytest.mark.parametrize(
    ("describe", "message"),
    [(np.diff, "one row a point"), (lambda x: x * np.nan, "NaN"), (np.diag, "same number of columns")],
)
def test_a_faulty_descriptor_is_named(describe, message):
    faulty = type("Faulty", (tsviz.DTW,), {"describe": lambda _, x: describe(x)})
    with pytest.raises(tsviz.InputError, match=message):
        faulty()([1, 2, 3], [1, 2, 3, 4])
