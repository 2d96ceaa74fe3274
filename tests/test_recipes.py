"""Making a figure again."""

import json
from pathlib import Path

import numpy as np
import pytest
from fuzz import TARGETS
from gallery import GALLERY, make
from samples import waves, write_rows

import tsviz
from tsviz import figures, studies
from tsviz.export import render
from tsviz.recipes import Recipe

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "waves.csv", *waves(30))
    return tsviz.load("waves.csv", seed=3, normalise=True).distorted("noise", 15, seed=2).sampled(26)


@pytest.fixture
def stored(data, gunpoint):
    def store(**changes):
        fields = json.loads(make(figures.paths, data, gunpoint)[1].to_json()) | changes
        Path("recipe.json").write_text(json.dumps(fields))
        return Path("recipe.json").resolve()

    return store


@pytest.mark.parametrize("figure", GALLERY, ids=lambda figure: figure.__name__)
def test_the_recipe_and_the_snippet_give_the_figures_numbers(figure, data, gunpoint, monkeypatch):
    monkeypatch.setenv("TSVIZ_CACHE_MB", "0")
    drawn, recipe = make(figure, data, gunpoint)
    Path("recipe.json").write_text(recipe.to_json())
    remade, names = tsviz.run_recipe("recipe.json"), {}
    monkeypatch.setattr(tsviz, "save", lambda *_: None)
    exec(recipe.to_python(), names)
    assert render(drawn, "csv") == render(remade.figure, "csv") == render(names["figure"], "csv")
    assert remade.warnings == []


def test_other_data_is_pointed_out(stored, tmp_path):
    path = stored()
    write_rows(tmp_path / "waves.csv", *waves(30, seed=1))
    assert "waves differs" in tsviz.run_recipe(path).warnings[0]


def test_data_is_found_beside_the_recipe(stored, monkeypatch, tmp_path_factory):
    path = stored()
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert tsviz.run_recipe(path).warnings == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3}, "Upgrade tsviz"),
        ({"kind": "other"}, "not a tsviz recipe"),
        ({"study": "__class__"}, "no study"),
        ({"study": "benchmark", "arguments": {"results": "folder"}}, "no argument"),
        ({"study": "benchmark", "arguments": {"published": ["waves.csv"]}}, "cannot point to a file"),
        ({"figure": "maps", "options": {}}, "does not fit"),
    ],
)
def test_bad_recipes(stored, changes, message):
    with pytest.raises(tsviz.InputError, match=message):
        tsviz.run_recipe(stored(**changes))


def test_damaged_recipes_run_or_give_our_error():
    step = TARGETS["recipes"]()
    assert {step(np.random.default_rng(seed)) for seed in range(150)} >= {"read", "refused"}


def test_a_recipe_of_format_1_opens():
    remade = tsviz.run_recipe(STORED / "recipe_1.json")
    assert remade.warnings == []
    assert [row["accuracy"] for row in remade.result.rows()] == [137 / 150, 136 / 150]


@pytest.mark.parametrize("path", sorted((STORED / "recipes_1").iterdir()), ids=lambda path: path.stem)
def test_recipes_of_format_1_give_the_numbers_that_they_gave(path, tmp_path):
    """They tune on data that is not normalised, or resample with a seed: both are done otherwise by default now."""
    expected = json.loads((STORED / "recipes_1_numbers.json").read_text())[path.stem]
    (tmp_path / "again.json").write_text(Recipe.read(path).to_json())
    for remade in map(tsviz.run_recipe, (path, tmp_path / "again.json")):
        rows = [{name: value for name, value in row.items() if name != "seconds"} for row in remade.result.rows()]
        numbers = [[value for value in row.values() if isinstance(value, int | float)] for row in rows]
        assert numbers == [pytest.approx(row, rel=1e-9) for row in expected]
        assert remade.warnings == []


def test_a_recipe_of_format_2_opens():
    remade = tsviz.run_recipe(STORED / "recipe_2.json")
    assert remade.warnings == []
    assert [(row["method"], row["accuracy"]) for row in remade.result.rows()] == [("MPDTW (α=0), tuned", 136 / 150)]


def test_a_recipe_keeps_labels_that_were_given_apart(tmp_path):
    series, labels = waves(30, noise=1)
    data = tsviz.load(write_rows(tmp_path / "bare.csv", series), labels=labels, name="Waves")
    recipe = Recipe.of(studies.leaderboard, data, {"methods": ["dtw"]}).drawn_as(figures.standings, {})
    (tmp_path / "recipe.json").write_text(recipe.to_json())
    remade = tsviz.run_recipe(tmp_path / "recipe.json")
    assert (remade.warnings, remade.result.data.name) == ([], "Waves")
    assert remade.result.data.labels.tolist() == labels


def test_a_recipe_of_a_tuning_keeps_what_was_set_and_what_was_not(data):
    recipe = Recipe.of(studies.tune, data, {"measure": tsviz.MPDTW(length=30)}).drawn_as(figures.tuning_curves, {})
    assert recipe.run(lambda _: tsviz.load("waves.csv", seed=3)).result.parameters == ["epsilon", "alpha"]
