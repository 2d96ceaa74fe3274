"""Benchmarks: storing, resuming, failing and running on a cluster."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest
from samples import waves, write_rows

import tsviz
from tsviz.benchmarking import dask_cluster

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
    tsviz.benchmark([data], ["3nn-dtw"], results=tmp_path)
    assert len(cells(tmp_path)) == 4
    assert [row["dataset"] for row in tsviz.open_results(tmp_path).rows()] == ["set0", "set0 [normalised()]"]


def test_a_damaged_cell_is_recomputed_and_a_newer_one_is_left_alone(tmp_path):
    tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path)
    path = next(tmp_path.glob("*.cell.json"))
    path.write_text('{"format": 2, "data')
    with pytest.raises(tsviz.InputError, match="damaged"):
        tsviz.open_results(tmp_path)
    tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path)
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 3}))
    with pytest.raises(tsviz.InputError, match="Upgrade tsviz"):
        tsviz.benchmark(["GunPoint"], ["dtw"], results=tmp_path)
    assert path.read_text() == newer


@pytest.mark.parametrize("stale", [{"tsviz": "0.0.1"}, {"code": "other"}])
def test_a_cell_from_other_code_is_computed_again(stale, tmp_path):
    tsviz.benchmark("GunPoint", "dtw", results=tmp_path)
    path = next(tmp_path.glob("*.cell.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"accuracy": 0.5}))
    assert tsviz.benchmark("GunPoint", "dtw", results=tmp_path).rows()[0]["DTW"] == 0.5
    path.write_text(json.dumps(json.loads(path.read_text()) | stale))
    assert tsviz.benchmark("GunPoint", "dtw", results=tmp_path).rows()[0]["DTW"] == 136 / 150


def test_data_that_differs_only_past_float32_or_by_an_edit_gets_its_own_score(gunpoint, random, tmp_path):
    def scores(data):
        return tsviz.benchmark(data, "dtw", results=tmp_path).rows()[0]["DTW"], tsviz.classify(data, "dtw").accuracy

    signal, noise = gunpoint.series + 1e9, random.normal(size=gunpoint.series.shape) + 1e9
    data = tsviz.load(signal, labels=gunpoint.labels)
    first, second = scores(data), scores(tsviz.load(noise, labels=gunpoint.labels))
    assert first[0] == first[1] > 0.8 > second[0] == second[1]
    data.series[:] = noise - 1e9
    assert scores(data) == second


def test_an_edit_reaches_series_of_unequal_lengths_and_channels():
    data = tsviz.load(waves(4, channels=2, ragged=True)[0])
    data.series[1][0, 2] = np.nan
    with pytest.raises(tsviz.InputError, match="Series 1 of data has NaN at position 2"):
        tsviz.studies.compare(data)


def test_a_path_or_named_arrays_can_be_benchmarked(files, tmp_path):
    assert tsviz.benchmark(Path(files[0]), "dtw", results=tmp_path).rows()[0]["dataset"] == "set0"
    arrays = [
        tsviz.load(series, labels=labels, name=name) for name in "ab" for series, labels in [waves(seed=ord(name))]
    ]
    assert tsviz.benchmark(arrays, ["dtw", "erp"], results=tmp_path).ranks().datasets == ["a", "b"]


def test_a_result_that_is_lost_with_its_worker_is_computed_again(files, plain, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        client, victims = cluster.get_client(), [cluster.workers[0].pid]

        def kill_it_once_all_is_finished(_share):
            if victims:
                while any(client.processing().values()):
                    time.sleep(0.05)
                psutil.Process(victims.pop()).kill()
                time.sleep(0.5)

        where = {"results": tmp_path, "scheduler": cluster.scheduler_address}
        result = tsviz.benchmark(files[:1], METHODS, RESAMPLES, **where, progress=kill_it_once_all_is_finished)
    assert (victims, result.failures) == ([], [])
    assert result.rows() == plain.rows()[:1]


def test_a_cluster_without_workers_is_reported(files, tmp_path, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(dask_cluster, "SECONDS_WITHOUT_WORKERS", 0.3)
    empty = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with empty, pytest.raises(tsviz.InputError, match="has no workers"):
        tsviz.benchmark(files[:1], "dtw", results=tmp_path, scheduler=empty.scheduler_address)
