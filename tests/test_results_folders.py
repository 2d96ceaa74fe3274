"""Reading a folder that several runs have added to, and setting published figures beside it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from samples import waves, write_rows

import tsviz
from tsviz.benchmarking.published import Published

STORED = Path(__file__).with_name("stored")


@pytest.fixture(scope="module")
def four():
    return [tsviz.load(waves(60, seed=k, noise=0.3)[0], labels=waves(60)[1], name=f"set{k}") for k in range(4)]


def test_a_dataset_that_was_run_in_two_ways_counts_once(four, tmp_path):
    for datasets in four, [each.normalised() for each in four]:
        tsviz.benchmark(datasets, ["euclidean", "lcss:epsilon=100"], results=tmp_path)
    result = tsviz.open_results(tmp_path)
    assert len(result.rows()) == 8
    assert result.ranks().datasets == ["set0", "set1", "set2", "set3"]
    assert result.ranks().pairs()[0]["p (two-sided)"] == 0.125
    assert all(words in result.sentence() for words in ("the 4 datasets", "no clear winner", "counts once"))


def test_a_method_is_one_column_whatever_it_was_run_beside(four, tmp_path):
    normalised = [each.normalised() for each in four]
    tsviz.benchmark(normalised[:2], results=tmp_path)
    tsviz.benchmark(normalised[2:], ["dtw", "dtw:window=0.1", "shapedtw", "mpdtw"], results=tmp_path)
    table = tsviz.open_results(tmp_path).table.set_index("dataset")
    assert table.count().to_dict() == {"DTW": 4, "MPDTW": 4, "shapeDTW": 4, "DTW (window=0.1)": 2}


def test_two_seeds_draw_other_resamples_and_share_a_folder(four, tmp_path):
    runs = [tsviz.benchmark(four[:2], ["dtw", "erp"], 3, seed, results=tmp_path) for seed in (0, 1)]
    drawn = [{cell.fingerprint for cell in run.cells if cell.resample} for run in runs]
    assert len(drawn[0] | drawn[1]) == 8
    both = tsviz.open_results(tmp_path)
    assert [row["dataset"] for row in both.rows()][:2] == ["set0 [seed 0]", "set0 [seed 1]"]
    assert [row["DTW"] for row in both.rows()][:2] == [run.rows()[0]["DTW"] for run in runs]
    assert len(both.ranks().datasets) == 2


def test_a_run_that_is_given_more_resamples_stays_one_row(four, tmp_path):
    runs = [tsviz.benchmark(four[:1], "dtw", resamples, results=tmp_path) for resamples in (1, 3)]
    assert tsviz.open_results(tmp_path).rows() == runs[1].rows()


def test_the_verdict_is_the_chosen_tests():
    """Wilcoxon finds A ahead of both others, but a mean rank 1 ahead is within Nemenyi's 1.17."""
    scores = {
        name: {f"set{k}": base + k * base / 100 for k in range(8)}
        for name, base in zip("ABC", (0.8, 0.7, 0.6), strict=True)
    }
    wilcoxon, nemenyi = (
        tsviz.benchmark([], published=[Published("paper", scores)], post_hoc=test) for test in ("wilcoxon", "nemenyi")
    )
    assert "a clear winner" in wilcoxon.sentence()
    assert "no clear winner" in nemenyi.sentence()
    assert "Nemenyi" in nemenyi.sentence()
    assert "Nemenyi" in tsviz.figures.critical_difference(nemenyi).layout.annotations[0].text


def test_ranks_agree_with_the_table_that_is_shown():
    theirs = Published("paper", {"Theirs": {"GunPoint": 0.95, "ItalyPowerDemand": 0.81}})
    result = tsviz.benchmark(["GunPoint", "ItalyPowerDemand"], ["dtw", "euclidean"], published=[theirs])
    shown = result.table.set_index("dataset")
    assert result.ranks().means.tolist() == shown.rank(axis=1, ascending=False).mean().tolist()
    assert "to 2 decimals" in result.sentence()
    assert result.measured()["DTW"]["GunPoint"] == 136 / 150


def test_only_the_archives_data_stands_beside_the_archives_figures(gunpoint, tmp_path):
    own, results = write_rows(tmp_path / "Wine.csv", *waves()), tmp_path / "results"
    datasets = [own, "ArrowHead", gunpoint.distorted("noise", 10), tsviz.load("ItalyPowerDemand", name="Beef")]
    run = tsviz.benchmark(datasets, "dtw", published=["table1"], results=results)
    for result in run, tsviz.open_results(results, ["table1"]):
        assert [row["dataset"] for row in result.rows() if row["MPDTW (published)"]] == ["ArrowHead"]
        assert "beside Beef, GunPoint and Wine" in result.sentence()
    mine = Published("mine", {"A": {"Wine": 0.5}})
    assert tsviz.benchmark(own, "dtw", published=[mine]).rows()[0]["A (published)"] == 0.5


def test_the_archives_own_files_count_as_published_until_they_are_edited():
    data = tsviz.load(tsviz.data.archive.on_disk()["GunPoint"])
    assert data.is_as_published
    data.series[0, 0] += 1
    assert not data.is_as_published


@pytest.mark.parametrize("sample", ["results_1", "results_2"])
def test_stored_results_open(sample):
    assert tsviz.open_results(STORED / sample).rows() == [{"dataset": "GunPoint", "DTW": 136 / 150}]


def test_results_of_format_1_stay_whole_and_join_later_runs(tmp_path):
    shutil.copytree(STORED / "results_1_resampled", tmp_path, dirs_exist_ok=True)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    earlier = tsviz.open_results(tmp_path).table.set_index("dataset")
    np.testing.assert_allclose(earlier, [[243 / 350, 277 / 350], [266 / 300, 294 / 300]], rtol=1e-15)
    tsviz.benchmark(["GunPoint", "ItalyPowerDemand"], ["paper-mpdtw", "erp"], 2, results=tmp_path)
    later = tsviz.open_results(tmp_path).table.set_index("dataset")
    assert later.count().to_dict() == {"DTW": 2, "MPDTW, paper's rule": 3, "ERP": 2}
    assert later.loc[earlier.index, earlier.columns].equals(earlier)
    assert all(path.read_bytes() == content for path, content in before.items())
