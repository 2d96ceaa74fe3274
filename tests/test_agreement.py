"""The page, the command and Python give one answer."""

import json

import numpy as np
import pytest
from samples import waves, write_rows
from walk import control, open_app

import tsviz
from tsviz import cli, studies
from tsviz.recipes import as_json
from tsviz.studies.registry import REGISTRY

SHOWN_ON = {
    "compare": ("app.py", {}),
    "known_truth": ("app.py", {"align": "Known truth"}),
    "truth_errors": ("app.py", {"align": "Known truth"}),
    "patterns": ("pages/Anatomy.py", {}),
    "descriptor": ("pages/Anatomy.py", {"anatomy": "shapeDTW"}),
    "scales": ("pages/Anatomy.py", {"anatomy": "SIMscl"}),
    "summary": ("pages/Anatomy.py", {"anatomy": "Words"}),
    "cluster": ("pages/Cluster.py", {}),
    "stability": ("pages/Cluster.py", {"cluster": "Compare measures"}),
    "outliers": ("pages/Outliers.py", {}),
    "typical": ("pages/Dataset.py", {}),
    "lag": ("app.py", {"align": "Lag"}),
    "recurrences": ("pages/Search.py", {}),
    "embed": ("pages/Embedding.py", {}),
    "noise": ("pages/Noise.py", {}),
    "stress": ("pages/Noise.py", {"distortion": "all"}),
    "leaderboard": ("pages/Classify.py", {}),
    "mistake": ("pages/Classify.py", {}),
    "ballot": ("pages/Classify.py", {"into": "Votes"}),
    "tune": ("pages/Tune.py", {}),
    "benchmark": ("pages/Benchmark.py", {"datasets": "raw"}),
    "overview": ("pages/Dataset.py", {}),
}
COMMANDS = {name: [study.command] for name, study in REGISTRY.items() if study.command}
COMMANDS["stress"] = ["noise", "--kind", "all"]


@pytest.fixture(scope="module", autouse=True)
def raw(tmp_path_factory, isolated):
    """Far from z-normalised, so that the defaults have a scale to agree on."""
    series, labels = waves(36, noise=1.2)
    write_rows((folder := tmp_path_factory.mktemp("data")) / "raw" / "data.csv", np.array(series) * 300 + 2000, labels)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TSVIZ_DATA", str(folder))
        yield


def numbers(rows):
    return as_json([{name: value for name, value in row.items() if name != "seconds"} for row in rows])


def printed(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        cli.main([*arguments, "--json"])
    assert not stopped.value.code
    return json.loads(capsys.readouterr().out)


def on_page(study, page, **view):
    """The arguments and the rows of the page's last run of a study."""
    app = open_app(page, **view)
    if study == "benchmark":
        next(button for button in app.button if button.label == "Run the benchmark").click().run()
        while not any(button.label == "CSV" for button in app.get("download_button")) or app.subheader[1:]:
            app.run()
        return {}, app.dataframe[0].value.to_dict("records")
    runs = app.session_state["tab"].caches["results"].values()
    return [(run.recipe.arguments, run.result.rows()) for run in runs if run.recipe.study == study][-1]


@pytest.mark.parametrize("name", REGISTRY)
def test_a_study_has_one_set_of_defaults(name, capsys):
    study = REGISTRY[name]
    if name == "classify":  # a page and a command show it as a row of the leaderboard
        row = next(row for row in printed(capsys, "classify", "raw")["rows"] if row["method"] == "DTW")
        assert row["accuracy"] == study.function("raw", "dtw").accuracy
        return
    if name == "scrub":  # the page shows it as the stops of the sidebar's slider
        stops = control(open_app(data="raw"), "alpha").options
        assert [row["alpha"] for row in study.function("raw").rows()] == list(map(float, stops))
        return
    page, view = SHOWN_ON[name]
    arguments, shown = on_page(name, page, data="raw", **view)
    required = {each.name: arguments[each.name] for each in study.arguments.values() if each.default is each.empty}
    expected = study.function("raw", **required)
    assert numbers(shown) == numbers(expected.rows())
    if name in COMMANDS:
        output = printed(capsys, *COMMANDS[name], "raw")
        assert (numbers(output["rows"]), output["summary"]) == (numbers(expected.rows()), expected.sentence())


def test_a_sweep_has_one_answer(capsys):
    expected = tsviz.tune("ArrowHead", "mpdtw", ["epsilon"]).rows()
    assert on_page("tune", "pages/Tune.py", data="ArrowHead", vary="epsilon")[1] == expected
    assert printed(capsys, "tune", "ArrowHead", "-m", "mpdtw", "-p", "epsilon")["rows"] == expected


def test_mistakes_and_rescues_use_the_same_k():
    app = open_app("pages/Classify.py", data="ArrowHead", k="5", into="Rescues", missed="DTW")
    missed = (~tsviz.classify("ArrowHead", "dtw", 5).correct).sum()
    assert any(text.value.startswith(f"{missed} test series are missed") for text in app.markdown)


def test_the_sliders_start_and_reset_at_the_datas_scale_and_typed_values_stay():
    suited = list(studies.compare("raw").measures.values())[-1]
    app = open_app(data="raw", **{"mpdtw.epsilon": "0.045"})
    assert control(app, "epsilon").value == 0.045
    next(button for button in app.button if "Reset" in button.label).click().run()
    slider = control(app, "epsilon")
    assert float(slider.options[0]) < slider.value == suited.epsilon < float(slider.options[-1])
    assert suited.epsilon > 10
    control(app, "alpha").set_value(0.5).run()
    assert control(app, "scale").value == suited.scale
    assert any(f"vary by about {suited.scale:g}" in caption.value for caption in app.sidebar.caption)
