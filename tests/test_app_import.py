"""One's own files in the app, without a browser."""

import gc
import json
import os
import sys
import weakref
from collections import OrderedDict

import pytest
from samples import waves, write_rows
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from walk import charts, control, open_app

import tsviz
from tsviz import cli, figures, studies
from tsviz.recipes import Recipe
from tsviz.ui import shelves

DATASET = "pages/Dataset.py"


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    monkeypatch.setattr(shelves, "_shelves", OrderedDict())
    monkeypatch.setenv("TSVIZ_OPENED", "[]")


def uploaded(path):
    return open_app(DATASET).file_uploader[0].set_value([(path.name, path.read_bytes(), "text/csv")]).run()


def said(app):
    return " ".join(each.value for each in [*app.markdown, *app.error, *app.info])


def test_the_longest_unused_upload_makes_room_and_its_page_says_so(monkeypatch, tmp_path):
    path = write_rows(tmp_path / "waves.csv", *waves(12))
    monkeypatch.setattr(shelves, "_LEAST_BYTES", 0)
    first, second = uploaded(path), uploaded(path)
    sizes = [shelf.size() for shelf in shelves._shelves.values()]
    assert min(sizes) > path.stat().st_size
    parsed = weakref.ref(shelves._shelves[second.session_state["visitor"]].upload.outcome())
    second.switch_page("pages/Recipe.py").run()  # so that only its recent results hold the data, and no figure
    monkeypatch.setattr(shelves, "MOST_BYTES", sum(sizes))
    first.run()
    uploaded(path)
    gc.collect()
    assert parsed() is None
    assert "waves has 12 series" in said(first.run())
    assert "This upload is not here" in said(second.switch_page(DATASET).run())
    assert not charts(second)


def test_too_much_is_refused_and_streamlit_keeps_no_copy(monkeypatch, tmp_path):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *arguments: removed.append(arguments))
    monkeypatch.setattr(shelves, "MOST_FILE_BYTES", 100)
    app = uploaded(write_rows(tmp_path / "waves.csv", *waves(12)))
    assert "MB of files" in said(app)
    assert control(app, "Dataset").value == "GunPoint"
    assert len(removed) == 1


def test_data_on_the_command_line_opens_in_the_app(monkeypatch, tmp_path, capsys):
    started = []
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: started.append(sys.argv))
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "waves_TRAIN.csv", *waves(12))
    write_rows(tmp_path / "waves_TEST.csv", *waves(6, seed=1))
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--data", "run"])
    assert "'run' does not exist" in capsys.readouterr().err
    assert not started
    with pytest.raises(SystemExit):
        cli.main(["--data", "waves_TRAIN.csv", "--data=waves_TEST.csv"])
    assert len(started) == 1
    os.chdir(tmp_path.parent)
    assert "waves has 18 series" in said(open_app(DATASET))


def test_a_question_is_answered_on_the_dataset_page(monkeypatch, tmp_path):
    rows = [f"{name},{time},{k * 0.37}" for name in "ab" for k, time in enumerate([0, 1, 2, 2, 3, 4, 5, 6])]
    (path := tmp_path / "twice.csv").write_text("\n".join(["id,time,value", *rows]))
    monkeypatch.setenv("TSVIZ_OPENED", json.dumps([str(path)]))
    app = open_app()
    assert "on the Dataset page" in said(app)
    assert "repeated=" not in said(app)
    app.switch_page(DATASET).run()
    assert len(charts(app)) == sum((button.key or "").startswith("answer.") for button in app.button) > 1
    app.button(key="answer.0").click().run()
    assert "twice has 2 series" in said(app)


def test_a_file_of_another_name_stands_in_for_a_recipes_only_when_told_to(tmp_path):
    data = tsviz.load(write_rows(tmp_path / "wanted.csv", *waves(12)))
    recipe = Recipe.of(studies.overview, data, {}).drawn_as(figures.balance, {})
    other = write_rows(tmp_path / "other.csv", *waves(9))
    app = open_app("pages/Recipe.py")
    app.file_uploader[0].set_value(("recipe.json", recipe.to_json().encode(), "application/json")).run()
    app.file_uploader[1].set_value([(other.name, other.read_bytes(), "text/csv")]).run()
    assert "needs wanted.csv" in said(app)
    assert not charts(app)
    control(app, "Use other.csv").click().run()
    assert "other has 9 series" in said(app)
    assert "differs from the data" in app.warning[0].value
