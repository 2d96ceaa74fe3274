"""Bringing one's own files, in Chromium."""

import json

from browsing import choose, download, expect_text, go_to, in_address, upload
from playwright.sync_api import expect
from samples import waves, write_rows

from benchmarks import driver


def test_an_upload_stays_with_its_browser_and_no_other(site, visit, tmp_path):
    server, browser = site
    train = write_rows(tmp_path / "waves_TRAIN.csv", *waves(12))
    test = write_rows(tmp_path / "waves_TEST.csv", *waves(6, seed=1))
    with browser.new_context() as owner:
        page = owner.new_page()
        page.goto(server.url("Dataset", measures="dtw"))
        upload(page, train)
        expect_text(page, "waves has 12 series")
        upload(page, test)
        expect_text(page, "waves has 18 series")
        go_to(page, "Benchmark")
        driver.settle(page, 0)
        page.get_by_role("button", name="Run the benchmark").click()
        page.wait_for_url("**run=**")
        link, name = page.url, in_address(page, "data")
        assert not any(cookie["value"] in link for cookie in owner.cookies())
        page.close()

        stranger = visit("Benchmark", charts=0, data=name)
        expect_text(stranger, "This upload is not here")
        go_to(stranger, "Dataset")
        upload(stranger, write_rows(tmp_path / "theirs.csv", *waves(9)))
        expect_text(stranger, "theirs has 9 series")
        stranger.go_back()
        expect_text(stranger, "This upload is not here")
        expect(stranger.locator(".js-plotly-plot")).to_have_count(0)

        page = owner.new_page()
        page.goto(link)
        expect(page.get_by_test_id("stDataFrame").first).to_contain_text("waves")
        go_to(page, "Dataset")
        driver.settle(page)
        page.get_by_role("button", name="Remove waves").last.click()
        expect_text(page, "waves has 12 series")
        driver.settle(page)
        page.get_by_role("button", name="Remove waves").click()
        expect_text(page, "GunPoint has 200 series")


def test_a_changed_role_survives_a_reload_and_can_be_undone(visit, tmp_path):
    page = visit("Dataset")
    upload(page, write_rows(tmp_path / "waves.csv", *waves(12, 20)))
    expect_text(page, "of 12 series, 20 points")
    choose(page, "Role of t19", "skip")
    expect_text(page, "of 12 series, 19 points")
    page.reload()
    expect_text(page, "of 12 series, 19 points")
    driver.settle(page)
    page.get_by_role("button", name="Back to automatic").click()
    expect_text(page, "of 12 series, 20 points")


def test_a_recipe_asks_for_its_file_and_waits(visit, tmp_path):
    data = write_rows(tmp_path / "waves.csv", *waves(12))
    page = visit("Dataset")
    upload(page, data)
    expect_text(page, "waves has 12 series")
    driver.settle(page, 2)
    recipe = json.loads(download(page, "balance", "Download recipe").read_bytes())
    recipe["data"]["load"]["source"] = str(data.rename(tmp_path / "needed.csv"))  # a path that this server could read
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    page.keyboard.press("Escape")
    go_to(page, "Recipe")
    upload(page, tmp_path / "recipe.json", "recipe")
    expect_text(page, "This recipe needs needed.csv.")
    page.reload()
    expect_text(page, "This recipe needs needed.csv.")
    upload(page, tmp_path / "needed.csv", "recipe-data")
    expect_text(page, "needed has 12 series")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
