"""Bringing one's own files, in Chromium."""

import json

from browsing import choose, download, go_to, in_address, upload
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
        expect(page.get_by_text("waves has 12 series")).to_be_visible()
        upload(page, test)
        expect(page.get_by_text("waves has 18 series")).to_be_visible()
        go_to(page, "Benchmark")
        page.get_by_role("button", name="Run the benchmark").click()
        page.wait_for_url("**run=**")
        link, name = page.url, in_address(page, "data")
        assert not any(cookie["value"] in link for cookie in owner.cookies())
        page.close()

        stranger = visit("Benchmark", charts=0, data=name)
        expect(stranger.get_by_text("This upload is not here")).to_be_visible()
        go_to(stranger, "Dataset")
        upload(stranger, write_rows(tmp_path / "theirs.csv", *waves(9)))
        expect(stranger.get_by_text("theirs has 9 series")).to_be_visible()
        stranger.go_back()
        expect(stranger.get_by_text("This upload is not here")).to_be_visible()
        expect(stranger.locator(".js-plotly-plot")).to_have_count(0)

        page = owner.new_page()
        page.goto(link)
        expect(page.get_by_test_id("stDataFrame").first).to_contain_text("waves")
        go_to(page, "Dataset")
        page.get_by_role("button", name="Remove waves").last.click()
        expect(page.get_by_text("waves has 12 series")).to_be_visible()
        driver.settle(page)
        page.get_by_role("button", name="Remove waves").click()
        expect(page.get_by_text("GunPoint has 200 series")).to_be_visible()


def test_a_changed_role_survives_a_reload_and_can_be_undone(visit, tmp_path):
    page = visit("Dataset")
    upload(page, write_rows(tmp_path / "waves.csv", *waves(12, 20)))
    expect(page.get_by_text("of 12 series, 20 points")).to_be_visible()
    driver.settle(page, 3)
    choose(page, "Role of t19", "skip")
    expect(page.get_by_text("of 12 series, 19 points")).to_be_visible()
    page.reload()
    expect(page.get_by_text("of 12 series, 19 points")).to_be_visible()
    page.get_by_role("button", name="Back to automatic").click()
    expect(page.get_by_text("of 12 series, 20 points")).to_be_visible()


def test_a_recipe_asks_for_its_file_and_waits(visit, tmp_path):
    data = write_rows(tmp_path / "waves.csv", *waves(12))
    page = visit("Dataset")
    upload(page, data)
    expect(page.get_by_text("waves has 12 series")).to_be_visible()
    driver.settle(page, 2)
    recipe = json.loads(download(page, "balance", "Download recipe").read_bytes())
    recipe["data"]["load"]["source"] = str(data.rename(tmp_path / "needed.csv"))  # a path that this server could read
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    page.keyboard.press("Escape")
    go_to(page, "Recipe")
    driver.settle(page, 0)
    upload(page, tmp_path / "recipe.json")
    expect(page.get_by_text("This recipe needs needed.csv.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("This recipe needs needed.csv.")).to_be_visible()
    page.get_by_test_id("stFileUploader").nth(1).locator("input").set_input_files(tmp_path / "needed.csv")
    expect(page.get_by_text("needed has 12 series")).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
