"""Benchmarks: storing, resuming, failing and running on a cluster."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from samples import waves, write_rows

import tsviz

STORED = Path(__file__).with_name("stored")
METHODS = ["dtw", "shapedtw", "paper-mpdtw"]
RESAMPLES = 3


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    return [str(write_rows(folder / f"set{k}.csv", *waves(80, 200, seed=k, noise=2))) for k in range(3)]


@pytest.fixture(scope="module")
def plain(files, tmp_path_factory):
    return tsviz.benchmark(files, METHODS, RESAMPLES, results=tmp_path_factory.mktemp("plain"))


def cells(folder):
    return {path.name: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.glob("*.cell.json")}


def test_a_cell_is_the_mean_over_the_given_and_seeded_splits(plain, files):
    data = tsviz.load(files[0])
    accuracies = [tsviz.classify(split, "dtw").accuracy for split in (data, data.reshuffled(1), data.reshuffled(2))]
    assert len(set(accuracies)) > 1
    assert plain.rows()[0]["DTW"] == pytest.approx(sum(accuracies) / 3)


def test_a_killed_run_resumes_without_repeating_or_losing_work(plain, files, tmp_path):
    options = [*(f"-m{method}" for method in METHODS), f"--resamples={RESAMPLES}", f"--results={tmp_path}"]
    with subprocess.Popen([sys.executable, "-m", "tsviz", "benchmark", *files, *options]) as process:
        while len(cells(tmp_path)) < 3 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    before = cells(tmp_path)
    assert 3 <= len(before) < len(plain.cells)
    assert tsviz.benchmark(files, METHODS, RESAMPLES, results=tmp_path).rows() == plain.rows()
    assert before.items() <= cells(tmp_path).items()
    assert tsviz.open_results(tmp_path).rows() == plain.rows()


def test_a_cluster_that_loses_a_worker_gives_the_same(plain, files, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_one(_share):
            if victims:
                psutil.Process(victims.pop()).kill()

        address = cluster.scheduler_address
        result = tsviz.benchmark(files, METHODS, RESAMPLES, results=tmp_path, scheduler=address, progress=kill_one)
    assert (victims, result.failures) == ([], [])
    assert result.rows() == plain.rows()


def test_failures_are_reported_and_the_rest_goes_on(files, tmp_path):
    @dataclass(frozen=True)
    class Faulty(tsviz.Warping):
        def describe(self, x):
            return {}["oops"]

    unlabelled = write_rows(tmp_path / "unlabelled.csv", waves()[0])
    result = tsviz.benchmark([tmp_path / "missing.csv", unlabelled, files[0]], [Faulty(), "dtw"], results=tmp_path)
    reasons = " ".join(map(str, result.failures))
    assert all(cause in reasons for cause in ("no such file", "needs classes", "KeyError"))
    assert [(cell.dataset, cell.method) for cell in result.cells] == [("set0", "DTW")]


def test_changed_data_or_settings_are_not_taken_for_done(files, tmp_path):
    data = tsviz.load(files[0])
    for each, method in (data, "dtw"), (data, "dtw"), (data.normalised(), "dtw"), (data, "dtw:window=0.1"):
        tsviz.benchmark([each], [method], results=tmp_path)
    assert len(cells(tmp_path)) == 3
    assert len(tsviz.open_results(tmp_path).rows()) == 2


def test_results_of_format_1_open_and_are_resumed(tmp_path):
    shutil.copytree(STORED / "results_1", tmp_path, dirs_exist_ok=True)
    before, expected = cells(tmp_path), [{"dataset": "GunPoint", "DTW": 136 / 150}]
    assert tsviz.open_results(tmp_path).rows() == expected
    assert tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path).rows() == expected
    assert cells(tmp_path) == before


def test_a_damaged_cell_is_recomputed_and_a_newer_one_is_left_alone(tmp_path):
    shutil.copytree(STORED / "results_1", tmp_path, dirs_exist_ok=True)
    path = next(tmp_path.iterdir())
    path.write_text('{"format": 1, "data')
    with pytest.raises(tsviz.InputError, match="damaged"):
        tsviz.open_results(tmp_path)
    tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path)
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 2}))
    with pytest.raises(tsviz.InputError, match="Upgrade tsviz"):
        tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path)
    assert path.read_text() == newer
