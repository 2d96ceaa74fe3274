"""From a file without classes to named groups, in Chromium."""

import numpy as np
import pandas as pd
from browsing import download, go_to, upload
from playwright.sync_api import expect


def test_an_upload_becomes_named_groups_and_then_classes(visit, tmp_path, random):
    busy = np.arange(60) % 3 == 0
    sales = pd.DataFrame(random.poisson(np.where(busy, 40, 3)[:, None], (60, 26))).add_prefix("W")
    sales.insert(0, "Product_Code", [f"P{k}" for k in range(60)])
    sales.to_csv(tmp_path / "sales.csv", index=False)
    page = visit("Dataset")
    links = page.locator(".st-key-menu a").all()
    assert len({link.bounding_box()["y"] for link in links}) == 1
    upload(page, tmp_path / "sales.csv")
    expect(page.get_by_text("sales has 60 series")).to_be_visible()
    go_to(page, "Classify")
    page.get_by_role("link", name="Find groups on the Cluster page").click()
    expect(page.get_by_text("2 clear groups, of 40 and 20")).to_be_visible()
    for group, name in enumerate(("slow", "busy")):
        page.get_by_label(f"Name of group {group}").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-figure-group_shapes").first).to_contain_text(name)
    with page.expect_download() as started:
        page.locator(".st-key-csv-assignments button").click()
    found = pd.read_csv(started.value.path())
    assert list(found["name"]) == list(sales["Product_Code"])
    assert list(found["group"]) == list(np.where(busy, "busy", "slow"))
    assert download(page, "group_shapes", "Download PDF").read_bytes().startswith(b"%PDF")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Use as classes").click()
    expect(page.get_by_text("18 of 18 test series right").first).to_be_visible()
    page.reload()
    expect(page.locator(".st-key-figure-confusion").first).to_contain_text("busy")
