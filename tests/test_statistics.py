"""Rank statistics, and published results."""

import numpy as np
import pytest
from formats import upload
from scipy import stats

import tsviz
from tsviz import significance
from tsviz.benchmarking.published import Published


def test_table_1():
    ranks = tsviz.benchmark([], published=["table1"]).ranks()
    assert ranks.methods == [f"{name} (published)" for name in ("DDTW", "WDTW", "shapeDTW", "MPDTW")]
    duels = [ranks.versus(3, other) for other in range(3)]
    assert [(row["wins"], row["ties"], row["losses"]) for row in duels] == [(47, 1, 37), (48, 3, 34), (48, 4, 33)]
    assert ranks.means.round(3).tolist() == [2.794, 2.482, 2.453, 2.271]
    assert ranks.friedman == pytest.approx(stats.friedmanchisquare(*ranks.scores.T).pvalue)
    assert round(ranks.friedman, 2) == 0.06
    thousandths = (1000 * ranks.scores).round()
    expected = [stats.wilcoxon(thousandths[:, 3], thousandths[:, other]).pvalue for other in range(3)]
    assert [row["p (two-sided)"] for row in duels] == pytest.approx(expected)
    assert not ranks.differs().any()


def test_wilcoxon_is_two_sided_wherever_it_is_shown():
    scores = {"old": dict.fromkeys("abcdef", 0.5), "new": {name: 0.51 + k / 100 for k, name in enumerate("abcdef")}}
    result = tsviz.benchmark([], published=[Published("paper", scores)])
    assert result.ranks().pairs()[0]["p (two-sided)"] == 0.03125
    assert "Two-sided p = 0.0312" in tsviz.figures.scatter(result).layout.annotations[0].text
    assert "two-sided Wilcoxon" in tsviz.figures.critical_difference(result).layout.annotations[0].text
    assert "a clear winner" in result.sentence()


def test_a_rounded_published_figure_ties_with_the_same_measured_one():
    ranks = tsviz.benchmark(["GunPoint", "ArrowHead"], ["shapedtw"], published=["table1"]).ranks()
    assert ranks.versus(0, ranks.methods.index("shapeDTW (published)"))["ties"] == 2


def test_textbook_values():
    assert significance.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert significance.nemenyi_difference(4, 14) == pytest.approx(1.25, abs=0.005)  # Demšar, 2006
    assert significance.mcnemar(np.arange(9) < 6, np.zeros(9, bool)) == 2 / 2**6


def test_a_bar_joins_only_methods_that_do_not_differ():
    differs = np.abs(np.subtract.outer(range(5), range(5))) > 1
    differs[3, 4] = differs[4, 3] = True
    assert significance.cliques(range(5), differs) == [(0, 1), (1, 2), (2, 3)]


def test_ranks_use_only_shared_datasets_and_say_so():
    table = tsviz.published(upload("mine.csv", "Details,Scores,\ndataset,A,B\nx,0.5,0.6\ny,0.7,\nz,0.9,0.8\n"))
    assert list(table.accuracies) == ["A", "B"]
    result = tsviz.benchmark([], published=[table])
    assert result.ranks().datasets == ["x", "z"]
    assert "the 2 datasets" in result.sentence()


def test_means_over_resamples_are_not_mixed_silently():
    tables = ["table1", tsviz.published(upload("mine.csv", "dataset,A\nBeef,0.5\nFish,0.7\n"), resamples=30)]
    with pytest.raises(tsviz.InputError, match="means over resamples"):
        tsviz.benchmark([], published=tables)
    methods = tsviz.benchmark([], published=tables, mix=True).ranks().methods
    assert methods[-2:] == ["MPDTW (published, single split)", "A (published, mean of 30)"]


@pytest.mark.parametrize("content", ["dataset,A\nx,55\ny,70\n", "dataset,A\nx,0.5\nx,0.6\n", "0.1,0.2\n0.3,0.4\n"])
def test_a_table_that_is_not_accuracies_is_refused(content):
    with pytest.raises(tsviz.InputError, match="accuracies from 0 to 1"):
        tsviz.published(upload("mine.csv", content))
