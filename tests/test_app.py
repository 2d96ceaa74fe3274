"""Every page, without a browser."""

import base64
import json

import numpy as np
import pytest
from walk import KINDS, PAGES, charts, control, open_app, walk, write_kinds

import tsviz
from tsviz import figures, studies
from tsviz.ui import runs

VIEWS = [
    *((page, {}) for page in PAGES if "Recipe" not in page),
    ("app.py", {"align": "Known truth"}),
    ("pages/1_Anatomy.py", {"anatomy": "shapeDTW"}),
    ("pages/1_Anatomy.py", {"anatomy": "SIMscl"}),
    ("pages/3_Noise.py", {"distortion": "all", "repeats": "1"}),
    ("pages/4_Classify.py", {"into": "Rescues"}),
    ("pages/4_Classify.py", {"into": "Votes"}),
    ("pages/5_Tune.py", {"against": "alpha", "show-test": "1"}),
]


@pytest.fixture(scope="module", autouse=True)
def kinds(tmp_path_factory, isolated):
    write_kinds(folder := tmp_path_factory.mktemp("kinds"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TSVIZ_DATA", str(folder))
        yield folder


@pytest.mark.parametrize("kind", KINDS)
def test_every_view_draws_or_says_what_it_needs(kind):
    for page, view in VIEWS:
        app = open_app(page, data=kind, **view)
        assert not app.exception, (page, view)
        assert charts(app) or app.error, (page, view)
        needs_classes = any(name in page for name in ("Noise", "Classify", "Tune"))
        if kind in ("plain", "unequal", "channels") or (kind == "no_labels" and not needs_classes):
            assert not app.error, (page, view)


def test_every_measure_can_be_aligned_and_one_twice():
    slots = [*tsviz.measures.available(), "mpdtw-2"]
    app = open_app(data="channels", measures=",".join(slots), **{"mpdtw-2.alpha": "0.5"})
    assert "".join(json.loads(charts(app)[0])["layout"]["meta"]["panels"]).count("Mean warp") == 17
    assert control(app, "alpha").value == 0.5


def test_choices_reach_the_figure_the_address_and_other_pages_and_can_be_reset(gunpoint):
    app = open_app()
    control(app, "alpha").set_value(0.5).run()
    expected = figures.alignments(studies.compare(gunpoint, ["dtw", "shapedtw", "mpdtw:alpha=0.5"]))
    assert expected.layout.annotations[-1].text.split("<br>")[1] in charts(app)[0]
    assert list(app.query_params) == ["mpdtw.alpha"]
    assert control(app.switch_page("pages/1_Anatomy.py").run(), "alpha").value == 0.5
    next(button for button in app.button if "Reset" in button.label).click().run()
    assert control(app, "alpha").value == 0.22


@pytest.mark.parametrize("junk", ["nan", "-1", "1e999", "", "9" * 30, "<b>,%2C"])
def test_nonsense_in_the_address_gives_the_defaults(junk):
    names = ["data", "x", "y", "mpdtw.alpha", "mpdtw.length", "normalise", "seed", "sample", "align", "other"]
    app = open_app(**dict.fromkeys(names, junk))
    assert charts(app) == charts(open_app())


def test_the_address_cannot_name_a_path(kinds):
    for path in kinds / "plain" / "data.csv", kinds / "plain", f"../{kinds.name}/plain":
        assert control(open_app("pages/7_Dataset.py", data=str(path)), "Dataset").value == "GunPoint"


def test_long_work_asks_first_and_offers_a_sample(monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE_SECONDS", 0.002)
    app = open_app("pages/4_Classify.py", classifiers="", measures="mpdtw")
    assert not charts(app)
    assert "would take about" in app.info[0].value
    next(button for button in app.button if "Use a sample" in button.label).click().run()
    assert 2 < control(app, "Sample size").value < 200
    assert charts(app)


def test_a_random_walk_shows_no_traceback_and_no_stale_figure():
    assert sum(walk(60, seed=1)) > 40


def test_the_default_benchmark_needs_no_download():
    chosen = control(open_app("pages/6_Benchmark.py").main, "Datasets").value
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
    app = open_app("pages/5_Tune.py", also="plain,unequal", measures="dtw")
    control(app, "Dataset").set_value("plain").run()
    assert control(app, "More datasets").value == ["unequal"]
