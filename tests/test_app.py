"""Every page, without a browser."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from walk import COMPARED, KINDS, PAGES, charts, control, open_app, walk, write_kinds

import tsviz
from tsviz import figures, studies
from tsviz.studies.estimates import seconds_to_classify
from tsviz.ui import drafts, study_runner

VIEWS = [
    *((page, {}) for page in PAGES if "Recipe" not in page),
    ("app.py", {"align": "Known truth"}),
    ("pages/Anatomy.py", {"anatomy": "shapeDTW"}),
    ("pages/Anatomy.py", {"anatomy": "SIMscl"}),
    ("pages/Noise.py", {"distortion": "all", "repeats": "1"}),
    ("pages/Classify.py", {"into": "Rescues"}),
    ("pages/Classify.py", {"into": "Votes"}),
    ("pages/Classify.py", {"into": "Save a model"}),
    ("pages/Anatomy.py", {"anatomy": "Words"}),
    ("pages/Cluster.py", {"groups": "2", "algorithm": "hierarchy"}),
    ("pages/Cluster.py", {"cluster": "Compare measures"}),
    ("app.py", {"align": "Lag"}),
    ("pages/Tune.py", {"against": "alpha", "show-test": "1"}),
]


@pytest.fixture(scope="module", autouse=True)
def kinds(tmp_path_factory, isolated):
    write_kinds(folder := tmp_path_factory.mktemp("kinds"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TSVIZ_DATA", str(folder))
        yield folder


# By kind of data, the only places that may refuse it, and what they must say. A place is a page or a choice on one.
NEEDS = {
    "one_class": {"Votes": "only one class"},
    "two_series": {
        **dict.fromkeys(("Classify", "Noise", "against"), "at least 2 training series and 1 test series"),
        "Embedding": "at least 3 series",
    },
    "constant": dict.fromkeys(("hierarchy", "Compare measures"), "only 1 series that this measure can tell apart"),
    "tiny": dict.fromkeys(("SIMscl", "Rescues"), "at least 3 points, and one has 1"),
    "no_labels": dict.fromkeys(("Classify", "Noise", "Tune", "Label"), "needs classes"),
}
WITHOUT_A_FIGURE = {("two_series", "Label"): "Upload the series", ("one_class", "Label"): "The least sure come first"}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "recording"])
def test_every_view_draws_or_says_what_it_needs(kind):
    for page, view in VIEWS:
        app, title = open_app(page, data=kind, **view), Path(page).stem
        assert not app.exception, (page, view)
        needs = [need for place, need in NEEDS.get(kind, {}).items() if place in (title, *view, *view.values())]
        errors = [each.value for each in app.error]
        assert len(errors) == len(needs), (page, view, errors)
        if needs:
            assert needs[0] in errors[0], (page, view)
        elif (kind, title) in WITHOUT_A_FIGURE:
            assert WITHOUT_A_FIGURE[kind, title] in " ".join(each.value for each in (*app.info, *app.markdown))
        else:
            assert charts(app), (page, view)


def test_search_opens_on_a_recording_which_other_pages_offer_to_cut():
    assert control(open_app("pages/Search.py"), "Dataset").value == "InternalBleeding"
    app = open_app("pages/Outliers.py", data="InternalBleeding")
    assert "This is one series" in app.info[0].value
    control(app, "Cut").click().run()
    pieces = tsviz.load("InternalBleeding", cut=app.session_state["view"]["cut"])
    assert not app.error and len(app.dataframe[0].value) == len(pieces) > 10


def test_every_measure_can_be_aligned_and_one_twice():
    slots = [*tsviz.measures.available(), "mpdtw-2"]
    app = open_app(data="channels", measures=",".join(slots), **{"mpdtw-2.alpha": "0.5"})
    assert "".join(json.loads(charts(app)[0])["layout"]["meta"]["panels"]).count("Mean warp") == 21
    assert control(app, "alpha").value == 0.5


def test_choices_reach_the_figure_the_address_and_other_pages_and_can_be_reset(gunpoint):
    app = open_app()
    control(app, "alpha").set_value(0.5).run()
    expected = figures.alignments(studies.compare(gunpoint, ["dtw", "shapedtw", "mpdtw:alpha=0.5"]))
    assert expected.layout.annotations[-1].text.split("<br>")[1] in charts(app)[0]
    assert list(app.query_params) == ["mpdtw.alpha"]
    assert control(app.switch_page("pages/Anatomy.py").run(), "alpha").value == 0.5
    next(button for button in app.button if "Reset" in button.label).click().run()
    assert control(app, "alpha").value == 0.22


@pytest.mark.parametrize("junk", ["nan", "-1", "1e999", "", "9" * 30, "<b>,%2C"])
def test_nonsense_in_the_address_gives_the_defaults(junk):
    names = ["data", "x", "y", "mpdtw.alpha", "mpdtw.length", "normalise", "seed", "sample", "align", "other"]
    app = open_app(**dict.fromkeys(names, junk))
    assert charts(app) == charts(open_app())


def test_the_address_cannot_name_a_path(kinds):
    for path in kinds / "plain" / "data.csv", kinds / "plain", f"../{kinds.name}/plain":
        assert control(open_app("pages/Dataset.py", data=str(path)), "Dataset").value == "GunPoint"


def test_very_long_work_shows_a_draft_and_then_offers_a_sample(monkeypatch, gunpoint):
    whole = seconds_to_classify(gunpoint, ["mpdtw"])
    monkeypatch.setattr(study_runner, "PATIENCE_SECONDS", whole / 20)
    monkeypatch.setattr(drafts, "AT_ONCE_SECONDS", whole / 2)
    app = open_app("pages/Classify.py", classifiers="", measures="mpdtw")
    assert len(charts(app)) == 1
    assert "Provisional: a sample of 66 of the 200 series." in [each.value for each in app.markdown]
    assert control(app, "Export").disabled
    assert not app.get("download_button")
    assert "would take about" in app.info[0].value
    next(button for button in app.button if "Use a sample" in button.label).click().run()
    assert 2 < control(app, "Sample size").value < 200
    assert app.get("download_button")


@pytest.mark.parametrize(
    ("page", "view"), [("pages/Label.py", {}), ("pages/Search.py", {}), ("app.py", {"align": "Lag"})]
)
def test_long_work_without_drafts_shows_the_data_until_it_is_done(monkeypatch, page, view):
    at_once = open_app(page, data="plain", **view)
    monkeypatch.setattr(study_runner, "PATIENCE_SECONDS", 1e-9)
    monkeypatch.setattr(drafts, "AT_ONCE_SECONDS", 0)
    app = open_app(page, data="plain", **view)
    assert "would take about" in app.info[0].value
    assert len(charts(app)) == 1 and control(app, "Export").disabled
    assert any(each.value.startswith("Provisional: the series;") for each in app.markdown)
    control(app, "Run it in full").click().run()
    assert charts(app) == charts(at_once)


@pytest.mark.parametrize("page", [PAGES[0], *PAGES[2:6]])
def test_drafts_end_in_the_same_page_as_none(monkeypatch, page):
    view = {"data": "plain", "map": "mds", "k": "19", "point": "3"}  # a sample has too few series for this k
    at_once = open_app(page, **view)
    monkeypatch.setattr(drafts, "AT_ONCE_SECONDS", 0.000001)
    refined = open_app(page, **view)
    assert not refined.exception
    assert charts(refined) == charts(at_once) != []
    assert refined.session_state["view"] == at_once.session_state["view"]


def test_drafts_add_the_cheapest_method_first_and_then_more_series(gunpoint):
    def estimate(data, given):
        return sum({"DTW": 1, "shapeDTW": 9, "MPDTW": 4}[each.name] for each in given["methods"]) * len(data) / 1000

    methods = [tsviz.ShapeDTW(), tsviz.DTW(), tsviz.MPDTW()]
    work = drafts.Work(studies.noise, gunpoint, {"methods": methods, "repeats": 3}, estimate)
    assert [work.describe(draft) for draft in work.drafts()] == [
        "Provisional: a sample of 24 of the 200 series; 1 of 3 repeats; MPDTW and shapeDTW still to come.",
        "Provisional: a sample of 24 of the 200 series; 1 of 3 repeats; shapeDTW still to come.",
        "Provisional: a sample of 24 of the 200 series; 1 of 3 repeats.",
        "Provisional: a sample of 66 of the 200 series; 1 of 3 repeats.",
        "Provisional: 1 of 3 repeats.",
    ]
    moved = drafts.Work(
        studies.noise, gunpoint, {"methods": [*methods[:2], tsviz.MPDTW(alpha=1)], "repeats": 3}, estimate
    )
    assert moved.seconds_after(work) == pytest.approx(0.8)


def test_long_series_are_first_drawn_shorter(gunpoint):
    work = drafts.Work(studies.compare, gunpoint, {"measures": [tsviz.DTW()]}, lambda *_: 17, most_series=2)
    assert [work.describe(draft) for draft in work.drafts()] == ["Provisional: resampled to 30 points."]


def test_after_the_warm_up_default_pages_need_no_further_kernel():
    script = """
import threading, numba.core.event, tsviz
from tsviz import studies
from tsviz.studies import warm_up

warm_up.start()
next(each for each in threading.enumerate() if "warm-up" in each.name).join()
data = tsviz.load("GunPoint").sampled(100)
with numba.core.event.install_recorder("numba:compiler_lock") as recorder:
    for study in studies.compare, studies.patterns, studies.leaderboard, studies.embed, studies.noise, studies.tune:
        study(data)
    studies.ballot(data).witnesses, studies.typical(data), studies.cluster(data).map, studies.outliers(data)
    studies.recurrences(data)
print(len(recorder.buffer), warm_up.first_screen_is_compiling())
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (ended.stdout, ended.stderr) == ("0 False\n", "")


def test_a_random_walk_shows_no_traceback_and_no_stale_figure():
    assert sum(walk(50, seed=1)) > 25
    assert COMPARED.total() > 25


def test_the_default_benchmark_needs_no_download():
    chosen = control(open_app("pages/Benchmark.py").main, "Datasets").value
    assert len(chosen) > 1
    assert set(chosen) <= set(tsviz.data.archive.on_disk())


def test_a_series_keeps_its_number_in_a_sample(gunpoint):
    kept = gunpoint.sampled(30).numbers
    for asked in kept[7], next(number for number in range(10, 200) if number not in kept):
        app, number = open_app(x=str(asked), sample="30"), kept[kept >= asked][0]
        assert control(app, "Series x").value == number
        assert f"For {gunpoint.describe(number)}" in " ".join(each.value for each in app.markdown)
        drawn = next(trace for trace in json.loads(charts(app)[0])["data"] if trace["name"] == "x")
        assert (
            np.frombuffer(base64.b64decode(drawn["customdata"]["bdata"])).tolist() == gunpoint.series[number].tolist()
        )


def test_choosing_one_of_the_tuned_datasets_keeps_the_other():
    app = open_app("pages/Tune.py", also="plain,unequal", measures="dtw")
    control(app, "Dataset").set_value("plain").run()
    assert control(app, "More datasets").value == ["unequal"]


def test_data_without_classes_is_not_described_by_them():
    app = open_app("pages/Dataset.py", data="no_labels")
    shown = " ".join(each.value for each in app.markdown)
    assert "with no classes." in shown and "training" not in shown and "each class" not in shown


def test_no_page_can_meet_a_half_imported_pandas():
    script = "import sys, tsviz.ui; print(hasattr(sys.modules.get('pandas'), 'Series'))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
