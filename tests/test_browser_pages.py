"""Selecting, inspecting and running on the other pages, in Chromium."""

import re

import numpy as np
import pytest
from browsing import choose, expect_text, go_to, in_address, on_screen, upload
from playwright.sync_api import expect

import tsviz
from benchmarks import driver

MAPS = {"measures": "dtw,euclidean", "map": "mds"}


@pytest.fixture(scope="module")
def embedding(gunpoint):
    return tsviz.embed(gunpoint, ["dtw", "euclidean"], "mds")


def dot(page, embedding, panel, series):
    return on_screen(page, "maps", panel, *list(embedding.maps.values())[panel].points[series])


def lonely(embedding, panel):
    """The series whose dot is furthest from all others."""
    points = list(embedding.maps.values())[panel].points
    return int(np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].argmax())


def lasso(page, embedding, panel, upper):
    """Around the series on one side of the map's middle. Returns them."""
    points = list(embedding.maps.values())[panel].points
    gaps = np.sort(points[:, 0])[60:140]
    middle = gaps[np.diff(gaps).argmax()] + np.diff(gaps).max() / 2
    (left, low), (right, high) = points.min(axis=0), points.max(axis=0)
    edge, room = right if upper else left, 0.02 * (right - left) * (1 if upper else -1)
    corners = (
        (middle, low - abs(room)),
        (edge + room, low - abs(room)),
        (edge + room, high + abs(room)),
        (middle, high + abs(room)),
    )
    for step, corner in enumerate(corners):
        page.mouse.move(*on_screen(page, "maps", panel, *corner), steps=3)
        if not step:
            page.mouse.down()
    page.mouse.up()
    return np.flatnonzero((points[:, 0] > middle) == upper)


def test_all_maps_share_one_selection_which_the_address_keeps(visit, embedding, gunpoint):
    page, picks = visit("Embedding", 3, **MAPS), [(0, lonely(embedding, 0)), (1, lonely(embedding, 1))]
    page.mouse.move(*dot(page, embedding, *picks[0]))
    expect(page.locator(".card")).to_have_text(gunpoint.describe(picks[0][1]))
    for panel, series in [*picks, picks[0]]:
        page.mouse.click(*dot(page, embedding, panel, series))
        expect_text(page, f"Selected: {gunpoint.describe(series)},")
        driver.settle(page, 3)
    for panel, upper in (0, True), (1, False):
        inside = lasso(page, embedding, panel, upper)
        expect_text(page, f"Selected: {len(inside)} series, of which 12 are drawn")
        driver.settle(page, 3)
    expect(page.locator(".annotation-text", has_text=f"of {3 * len(inside)} share the class")).to_have_count(2)
    page.get_by_role("radio", name="t-SNE").click()
    expect_text(page, "t-SNE at perplexity")
    page.reload()
    expect_text(page, f"Selected: {len(inside)} series")


def test_two_dots_or_a_cell_open_in_align(visit, embedding):
    page, series = visit("Embedding", 3, selected=20, **MAPS), lonely(embedding, 1)
    page.keyboard.down("Shift")
    page.mouse.click(*dot(page, embedding, 1, series))
    page.keyboard.up("Shift")
    page.get_by_role("button", name="Open these two in Align").click()
    expect_text(page, re.compile(rf"For series 20 \(class .\) and series {series} "))
    page = visit("Embedding", 3, sample=12, **MAPS)
    sample = tsviz.load("GunPoint").sampled(12)
    row, column = np.argsort(sample.codes, kind="stable")[[2, 9]]
    page.mouse.click(*on_screen(page, "matrices", 1, 9, 2))
    expect_text(page, f"For {sample.describe(row)} and {sample.describe(column)}")


def test_the_inspected_measure_stays_when_its_slider_moves(visit):
    page = visit("Classify", 3)
    choose(page, "Method", "MPDTW")
    expect_text(page, re.compile("mistakes? of MPDTW,"))
    page.get_by_role("slider", name="alpha").press("ArrowRight")
    expect_text(page, re.compile(r"mistakes? of MPDTW \(α=0.3\),"))


def test_a_click_on_a_cell_fades_no_count(visit):
    page = visit("Classify", 3, measures="dtw")
    page.mouse.click(*on_screen(page, "confusion", 0, 1, 0))
    expect(page).to_have_url(re.compile("cell=0"))
    driver.settle(page, 3)
    look = "texts => texts.map(text => getComputedStyle(text).fillOpacity + getComputedStyle(text).opacity)"
    assert page.locator(".st-key-figure-confusion .textpoint text").evaluate_all(look) == ["11"] * 4


def test_noise_has_no_slider_that_moves_nothing_and_no_old_numbers_to_download(visit):
    page = visit("Noise", 2, noisy=1, repeats=1, measures="dtw")
    assert page.get_by_role("slider", name="SNR").count() == 1
    page.get_by_role("slider", name="Level of the example: SNR").press("ArrowRight")
    expect(page.locator(".annotation-text", has_text="SNR (dB): 5")).to_be_visible()
    page.get_by_role("spinbutton", name="Repeats").fill("30")
    page.keyboard.press("Enter")
    page.get_by_role("progressbar").wait_for()
    assert page.get_by_role("button", name="CSV").count() == 0


def test_a_draft_says_so_and_cannot_be_exported(site):
    server, browser = site
    with browser.new_page() as page:
        page.goto(server.url("Noise", repeats=30))
        expect_text(page, "Provisional: 1 of 30 repeats.")
        driver.first_picture(page)
        expect(page.get_by_role("button", name="Export")).to_be_disabled()
        assert page.get_by_role("button", name="CSV").count() == 0


def test_a_benchmark_stays_through_changes_a_stop_and_a_restart(visit, site, tmp_path):
    page = visit(
        "Benchmark",
        datasets="ItalyPowerDemand,ArrowHead,BasicMotions",
        resamples=3,
        benchmarked="vote",
        **{"file-splits": 3},
    )
    (table := tmp_path / "theirs.csv").write_text("dataset,Theirs\nItalyPowerDemand,0.91\nArrowHead,0.72\n")
    page.get_by_text("Published results").click()
    upload(page, table, "table")
    expect(page.get_by_role("button", name="Remove theirs.csv")).to_be_visible()
    driver.settle(page, 0)
    page.get_by_role("button", name="Run the benchmark").click()
    expect(page.get_by_test_id("stDataFrame").first).to_contain_text("ItalyPowerDemand")
    page.get_by_text("Z-normalise").click()
    expect(page).to_have_url(re.compile("normalise=1"))
    page.get_by_role("button", name="Stop").last.click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    go_to(page, "Dataset")
    go_to(page, "Benchmark")
    expect(page.get_by_test_id("stDataFrame").first).to_contain_text("Theirs (published)")
    with driver.serving() as restarted:
        page.goto(restarted.url("Benchmark", run=in_address(page, "run")))
        expect(page.get_by_test_id("stDataFrame").first).to_contain_text("ItalyPowerDemand")
        page.get_by_role("button", name="Resume").click()
        expect_text(page, "On the 3 datasets")
