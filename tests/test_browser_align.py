"""Align and Anatomy under the hand, in Chromium."""

import csv

import pytest
from browsing import choose, download, element, expect_text, go_to, in_address, on_screen
from playwright.sync_api import expect

import tsviz
from benchmarks import driver
from benchmarks.drags import release_matches_last_frame
from tsviz import studies


def drag(page, name, share):
    left, right, height = driver.slider_track(page, name)
    page.mouse.move(0.3 * left + 0.7 * right, height)
    page.mouse.down()
    page.mouse.move(left + share * (right - left), height, steps=4)


@pytest.mark.parametrize("name", ["mpdtw.epsilon", "mpdtw.alpha", "mpdtw.length", "mpdtw.window", "snr"])
def test_the_figure_follows_a_drag_and_release_commits_the_last_frame(visit, name):
    page = visit(charts=2, noisy=1)
    before = page.locator(".st-key-figure-alignments .annotation-text").last.text_content()
    drag(page, name, 0.1)
    expect(page.locator(".st-key-figure-alignments .frame > text").last).to_be_visible()
    assert in_address(page, name) is None
    assert release_matches_last_frame(page)
    assert in_address(page, name) is not None
    assert page.locator(".st-key-figure-alignments .annotation-text").last.text_content() != before


def test_the_export_is_what_was_dragged_to_and_the_menu_remembers(visit, gunpoint):
    page = visit(charts=2)
    drag(page, "mpdtw.alpha", -0.1)
    assert release_matches_last_frame(page)
    element(page, "export-alignments").get_by_role("button").click()
    page.get_by_role("radio", name="CSV").click()
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    with download(page, "alignments", "Download CSV").open(encoding="utf-8-sig") as file:
        costs = [float(row["cost"]) for row in csv.DictReader(file) if row["measure"] == "MPDTW (α=0)"]
    assert sum(costs) == pytest.approx(tsviz.distance(*gunpoint.series[:2], "dtw"))
    page.keyboard.press("Escape")
    go_to(page, "Anatomy")
    element(page, "export-word").get_by_role("button").click()
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()


def test_a_slider_takes_keys_and_a_typed_value(visit):
    page = visit(charts=2)
    page.get_by_role("spinbutton", name="Type alpha").fill("0.00123")
    page.keyboard.press("Enter")
    expect(page.locator(".annotation-text").last).to_contain_text("α=0.00123")
    page.get_by_role("slider", name="alpha").focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight", delay=120)
    expect(page.locator(".annotation-text").last).to_contain_text("α=0.003")
    expect(page.get_by_role("spinbutton", name="Type alpha")).to_have_value("0.003")


def test_a_point_is_followed_in_every_panel_pinned_and_explained(visit, gunpoint):
    page = visit(charts=2)
    page.mouse.move(*on_screen(page, "alignments", 5, 75, 20))
    expected = []
    for measure in "dtw", "shapedtw", "mpdtw":
        path = tsviz.align(*gunpoint.series[:2], measure).path
        first, last = path[path[:, 0] == 75, 1][[0, -1]]
        expected += [f"x 75 → y {first}" + (f" to {last}" if last > first else "")] * 2
    expect(page.locator(".st-key-figure-alignments .pointed text")).to_have_text(expected)
    page.mouse.down()
    page.mouse.up()
    page.get_by_role("button", name="Open point 75 in Anatomy").click()
    expect_text(page, studies.patterns(gunpoint, point=75).sentence())
    driver.settle(page, 3)
    drag(page, "point", 0.2)
    assert release_matches_last_frame(page, "word")


def test_quick_clicks_all_count_and_a_class_never_pairs_a_series_with_itself(visit):
    page = visit(y=20)
    for pause in 0, 30, 60, 90, 120, 200, 60, 0:
        page.get_by_test_id("stNumberInput").filter(has_text="Series y").get_by_test_id("stNumberInputStepUp").click()
        page.wait_for_timeout(pause)
    expect_text(page, "and series 28 (")
    page = visit(x=1, y=0)
    choose(page, "Class of x", "1")
    expect_text(page, "For series 2 (class 1)")
    choose(page, "Class of x", "2")
    expect_text(page, "For series 1 (class 2) and series 0")


def test_back_and_forward_step_through_the_choices(visit):
    page = visit()
    for number in 5, 9:
        page.get_by_role("spinbutton", name="Series y").fill(str(number))
        page.keyboard.press("Enter")
        expect_text(page, f"and series {number} (")
    go_to(page, "Dataset")
    driver.settle(page)
    for move, number in (page.go_back, 9), (page.go_back, 5), (page.go_back, 1), (page.go_forward, 5):
        move()
        expect_text(page, f"and series {number} (")
        driver.settle(page)
        expect(page.get_by_role("spinbutton", name="Series y")).to_have_value(str(number))


@pytest.mark.parametrize(("width", "columns"), [(1366, 3), (1000, 2), (390, 1)])
def test_panels_restack_in_a_narrow_window(visit, width, columns):
    """The window's width reaches the server only after the first run, so the layout is waited for."""
    restacked = """([width, columns]) => {
        const boxes = part => [...document.querySelectorAll(`.st-key-figure-alignments ${part}`)]
            .map(each => each.getBoundingClientRect()).filter(box => box.width);
        const titles = boxes('.annotation');
        return new Set(boxes('.nsewdrag').map(box => Math.round(box.left))).size == columns
            && titles.length > 0 && titles.every(box => box.right <= width);
    }"""
    assert visit(charts=2, width=width).wait_for_function(restacked, arg=[width, columns])


def test_anatomy_explains_the_chosen_one_of_two_measures(visit, gunpoint):
    page = visit("Anatomy", 3, measures="mpdtw,mpdtw-2", **{"mpdtw-2.length": 8})
    expect_text(page, studies.patterns(gunpoint, "mpdtw:length=8").sentence())
    choose(page, "Explain", "MPDTW")
    expect_text(page, studies.patterns(gunpoint).sentence())
