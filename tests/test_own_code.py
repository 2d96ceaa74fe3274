"""A researcher's own measures and classifiers: they fit in, and no result outlives an edit."""

import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from samples import waves
from scipy.spatial.distance import cdist
from sklearn.linear_model import RidgeClassifier

import tsviz
from tsviz import figures, studies
from tsviz.measures import as_measure
from tsviz.recipes import Recipe
from tsviz.version import digest_of_sources

PLUGIN = """
import helper, tsviz
from sklearn.tree import DecisionTreeClassifier
class Mine(tsviz.Warping):
    def describe(self, x):
        return x * helper.FACTOR * 1
def manhattan(x, y):
    return abs(x - y).sum() * helper.FACTOR
stump = DecisionTreeClassifier(max_depth=1)
"""


@pytest.fixture(scope="module")
def data():
    series, labels = waves(45, noise=0.6)
    return tsviz.load(series, labels=labels)


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("FACTOR = 1")
    (tmp_path / "plugin.py").write_text(PLUGIN)
    monkeypatch.setenv("TSVIZ_PLUGINS", str(tmp_path / "plugin.py"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "plugin.py"


def test_a_plain_function_is_a_measure(data):
    def manhattan(x, y):
        return np.abs(x - y).sum()

    distances = cdist(data.series[data.test], data.series[data.train], "cityblock")
    expected = data.labels[data.train][distances.argmin(axis=1)]
    assert studies.leaderboard(data, [manhattan]).results["manhattan"].predictions.tolist() == expected.tolist()
    assert tsviz.embed(data, manhattan, "mds").maps["manhattan"].accuracy > 0.5
    assert figures.alignments(studies.compare(data, [manhattan, "dtw"])).data


def test_a_function_need_not_be_symmetric():
    found = tsviz.pairwise([[0, 0], [3, 3]], None, lambda x, y: max(0, x[0] - y[0]))
    assert found.tolist() == [[0, 0], [3, 0]]


@pytest.mark.parametrize(
    "function", [lambda x, y: x - y, lambda x, y: np.nan, lambda x, y: -1, lambda x, y: "1", lambda x: 1]
)
def test_a_faulty_function_is_named(function):
    with pytest.raises(tsviz.InputError, match="lambda r"):
        tsviz.nearest([[0, 1]], [[1, 2]], function)


def test_any_scikit_learn_or_aeon_classifier_is_a_method(tmp_path):
    from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier

    series, labels = waves(30, channels=2, noise=1.5)
    data = tsviz.load(series, labels=labels)
    rows, ridge = data.series.reshape(30, -1), RidgeClassifier(300)
    expected = RidgeClassifier(300).fit(rows[data.train], data.labels[data.train]).predict(rows[data.test])
    assert tsviz.classify(data, ridge).predictions.tolist() == expected.tolist()
    assert not hasattr(ridge, "coef_")
    methods = ["dtw", KNeighborsTimeSeriesClassifier(distance="dtw"), tsviz.KNeighborsClassifier("dtw")]
    assert len({tuple(each.predictions) for each in studies.leaderboard(data, methods).results.values()}) == 1
    for penalty in 1, 300, 1:
        tsviz.benchmark(data, RidgeClassifier(penalty), results=tmp_path)
    assert len(tsviz.open_results(tmp_path).methods) == 2


def benchmarked_in_another_process():
    line = "-m tsviz benchmark GunPoint -m mine -m manhattan -m stump --sample 30 --results results --json"
    return json.loads(subprocess.check_output([sys.executable, *line.split()]))["rows"][0]


def test_an_edit_to_a_module_that_a_plugin_imports_gives_a_new_score(plugin):
    before = benchmarked_in_another_process()
    plugin.with_name("helper.py").write_text("FACTOR = 0")
    after = benchmarked_in_another_process()
    assert [before[name] > after[name] for name in ("Mine", "manhattan", "stump")] == [True, True, False]
    assert len(tsviz.open_results("results").methods) == 5


def test_an_edit_after_import_gives_a_new_score_and_an_unedited_plugin_resumes(plugin, data):
    def score():
        return tsviz.benchmark(data, loaded, results="results").cells[0]

    loaded = as_measure("mine")
    plugin.write_text(PLUGIN.replace("FACTOR * 1", "FACTOR * 0"))
    before = score()
    assert score().seconds == before.seconds
    loaded = as_measure("mine")
    assert score().accuracy == pytest.approx(1 / 3) != before.accuracy


def test_a_plain_field_is_part_of_a_measure(data, tmp_path):
    @dataclass(frozen=True)
    class Weighted(tsviz.Warping):
        weights: tuple = (1, 1)

        def describe(self, x):
            return np.outer(x, self.weights)

    scores = [tsviz.benchmark(data, Weighted(each), results=tmp_path).rows()[0] for each in ((1, 1), (0, 0))]
    assert scores[0]["Weighted"] > scores[1]["Weighted (weights=(0, 0))"]
    assert as_measure(Weighted((0, 2), window=0.5).spec) == Weighted((0, 2), window=0.5)


def test_a_class_named_like_a_built_in_is_never_taken_for_it(data):
    class DTW(tsviz.Warping):
        def describe(self, x):
            return 2 * x

    recipe = Recipe.of(studies.compare, data, {"measures": [DTW(), "dtw"]}).drawn_as(figures.paths, {})
    own, built_in = recipe.run(lambda _: data).result.rows()
    assert (own["measure"], own["distance"]) == ("DTW (own)", 4 * built_in["distance"])
    del tsviz.measures.base.REGISTRY[DTW.key()]
    with pytest.raises(tsviz.InputError, match="not loaded here"):
        recipe.run(lambda _: data)


def test_a_rule_outside_the_engine_never_runs_stale_machine_code(tmp_path):
    code = """
from typing import NamedTuple
import tsviz
class Rule(NamedTuple):
    unused: float = 0.0
    def step(self, diagonal, up, left, cell):
        return min(min(diagonal, up), left) + abs(cell.x[0] - cell.y[0]) * {}
class Mine(tsviz.Warping):
    def rule(self):
        return Rule()
"""
    for factor in 1.0, 20.0:
        (tmp_path / "mine.py").write_text(code.format(factor))
        command = [sys.executable, "-c", "import mine; print(mine.Mine()([0], [3]))"]
        assert float(subprocess.check_output(command, cwd=tmp_path)) == 3 * factor


def test_the_digest_of_the_code_covers_modules_at_any_depth(tmp_path):
    (module := tmp_path / "classifiers" / "deep" / "module.py").parent.mkdir(parents=True)
    digests = set()
    for text in "a = 1", "a = 2":
        module.write_text(text)
        digests.add(digest_of_sources(tmp_path))
    assert len(digests) == 2
