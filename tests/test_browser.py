"""The app in Chromium."""

import http.client
import re

import numpy as np
import pytest
from browser_walk import browser_walk
from browsing import download, expect_text, go_to, on_screen, upload
from playwright.sync_api import expect
from samples import HOSTILE, waves, write_long, write_rows
from walk import write_kinds

import tsviz
from benchmarks import driver
from tsviz.export import render


@pytest.mark.parametrize("title", ["Anatomy", "Noise", "Benchmark"])  # the other tests arrive on the other pages
def test_a_deep_link_draws_its_page(visit, title):
    page = visit(title, sample=40)
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    assert page.get_by_test_id("stAlert").count() == 0
    assert page.locator(".js-plotly-plot .trace").count() > 0


def test_a_figure_and_its_recipe_download_and_the_recipe_opens(visit, tmp_path):
    page = visit(x=3, noisy=1)
    assert download(page, "alignments", "Download PDF").read_bytes().startswith(b"%PDF")
    (recipe := tmp_path / "recipe.json").write_bytes(download(page, "alignments", "Download recipe").read_bytes())
    page.get_by_role("radio", name="CSV").click()
    driver.settle(page)
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    remade = tsviz.run_recipe(recipe)
    assert download(page, "alignments", "Download CSV").read_bytes() == render(remade.figure, "csv")
    other = visit("Recipe", charts=0)
    upload(other, recipe, "recipe")
    expect_text(other, remade.result.sentence())


def test_from_the_leaderboard_to_a_mistake_to_its_alignment(visit, gunpoint):
    page = visit("Classify", charts=3, measures="dtw", classifiers="")
    result = tsviz.classify(gunpoint, "dtw")
    missed = np.flatnonzero(~result.correct & (result.predictions == "1"))
    page.mouse.click(*on_screen(page, "confusion", 0, 0, 1))
    expect_text(page, f"{len(missed)} mistakes of DTW")
    driver.settle(page, 3)
    page.get_by_role("button", name="Open this pair in Align").click()
    query, neighbour = gunpoint.test[missed[0]], result.neighbours.indices[missed[0], 0]
    expect_text(page, f"For series {query} (class 2) and series {neighbour} (class 1)")


def test_from_the_best_setting_to_the_sliders(visit):
    page = visit("Tune", measures="dtw")
    best = re.search(r"window=([\d.]+),", page.get_by_text("Best on GunPoint").text_content())[1]
    page.get_by_role("button", name="Move the sliders").click()
    expect(page.get_by_test_id("stSliderThumbValue").first).to_contain_text(f"{best} (")
    go_to(page, "Align")
    expect(page).to_have_url(re.compile(f"dtw.window={best}"))


def test_from_a_long_csv_with_gaps_to_a_figure(visit, tmp_path):
    series, labels = waves(12, channels=2, ragged=True)
    series[0][0, 3] = series[4][1, 5] = np.nan
    page = visit("Dataset")
    upload(page, write_long(tmp_path / "sensors.csv", series, labels))
    expect_text(page, "sensors has 12 series of")
    expect_text(page, "gaps filled: 2")
    go_to(page, "Align")
    expect_text(page, "of sensors")
    driver.settle(page, 2)
    assert download(page, "alignments", "Download PDF").read_bytes().startswith(b"%PDF")


def test_labels_are_shown_as_typed(visit, tmp_path):
    page = visit("Dataset")
    upload(page, write_rows(tmp_path / "odd.csv", *waves(12, classes=HOSTILE)))
    for label in HOSTILE:
        expect(page.locator(".annotation-text", has_text=f"Class {label}")).to_have_count(2)  # series and shape
    page = visit("Dataset")
    upload(page, write_rows(tmp_path / "odd.csv", *waves(2, classes=["![](x) $a_$", "<b>x</b> :red[y] :smile:"])))
    expect_text(page, "odd has 2 series")
    go_to(page, "Align")
    driver.settle(page, 2)
    shown = page.get_by_text("For series 0").text_content().replace("\u2060", "")
    assert "(class ![](x) $a_$) and series 1 (class <b>x</b> :red[y] :smile:)" in shown


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("127.0.0.1", 101), ("rebound.example", 403)])
def test_only_local_names_get_a_websocket(site, host, status):
    connection = http.client.HTTPConnection(site[0].address.removeprefix("http://"))
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    named = {"Host": host, "Origin": f"http://{host}", "Sec-WebSocket-Key": "dHN2aXogdGVzdCBrZXkgMQ=="}
    connection.request("GET", "/_stcore/stream", headers=upgrade | named)
    assert connection.getresponse().status == status
    connection.close()


def test_after_quick_clicks_back_and_reload_the_screen_shows_its_address(site, tmp_path, monkeypatch):
    write_kinds(tmp_path)
    monkeypatch.setenv("TSVIZ_DATA", str(tmp_path))
    with driver.serving() as server:
        done = browser_walk(site[1], server.url(data="plain", datasets="plain,unequal"), steps=8, seed=1)
    assert done["click"] and done["figures"] > 5
