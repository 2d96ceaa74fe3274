"""Every page, without a browser."""

import json

import pytest
from walk import KINDS, PAGES, charts, open_app, walk, write_kinds

import tsviz
from tsviz import figures, studies
from tsviz.ui import runs

VIEWS = [
    *((page, {}) for page in PAGES if "Recipe" not in page),
    ("app.py", {"align": "Scrub"}),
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
    assert app.slider("control.mpdtw-2.alpha").value == 0.5


def test_choices_reach_the_figure_the_address_and_other_pages_and_can_be_reset(gunpoint):
    app = open_app()
    app.slider("control.mpdtw.alpha").set_value(0.5).run()
    expected = figures.alignments(studies.compare(gunpoint, ["dtw", "shapedtw", "mpdtw:alpha=0.5"]))
    assert expected.layout.annotations[-1].text.split("<br>")[1] in charts(app)[0]
    assert list(app.query_params) == ["mpdtw.alpha"]
    assert app.switch_page("pages/1_Anatomy.py").run().slider("control.mpdtw.alpha").value == 0.5
    next(button for button in app.button if "Reset" in button.label).click().run()
    assert app.slider("control.mpdtw.alpha").value == 0.22


@pytest.mark.parametrize("junk", ["nan", "-1", "1e999", "", "9" * 30, "<b>,%2C"])
def test_nonsense_in_the_address_gives_the_defaults(junk):
    names = ["data", "x", "y", "mpdtw.alpha", "mpdtw.length", "normalise", "seed", "sample", "align", "other"]
    app = open_app(**dict.fromkeys(names, junk))
    assert charts(app) == charts(open_app())


def test_the_address_cannot_name_a_path(kinds):
    for path in kinds / "plain" / "data.csv", kinds / "plain", f"../{kinds.name}/plain":
        assert open_app("pages/7_Dataset.py", data=str(path)).selectbox("control.data").value == "GunPoint"


def test_long_work_asks_first_and_offers_a_sample(monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE_SECONDS", 0.002)
    app = open_app("pages/4_Classify.py", classifiers="", measures="mpdtw")
    assert not charts(app)
    assert "would take about" in app.info[0].value
    next(button for button in app.button if "Use a sample" in button.label).click().run()
    assert 2 < app.number_input("control.sample").value < 200
    assert charts(app)


def test_a_random_walk_shows_no_traceback_and_no_stale_figure():
    assert sum(walk(60, seed=1)) > 40


def test_the_default_benchmark_needs_no_download():
    chosen = open_app("pages/6_Benchmark.py").multiselect("control.datasets").value
    assert len(chosen) > 1
    assert set(chosen) <= set(tsviz.data.archive.on_disk())
