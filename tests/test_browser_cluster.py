"""From a file without classes to named groups, in Chromium."""

import numpy as np
import pandas as pd
from browsing import download, download_table, expect_text, go_to, upload
from playwright.sync_api import expect

from benchmarks.driver import settle


def test_an_upload_becomes_named_groups_and_then_classes(visit, tmp_path, random):
    busy = np.arange(60) % 3 == 0
    sales = pd.DataFrame(random.poisson(np.where(busy, 40, 3)[:, None], (60, 26))).add_prefix("W")
    sales.insert(0, "Product_Code", [f"P{k}" for k in range(60)])
    sales.to_csv(tmp_path / "sales.csv", index=False)
    page = visit("Dataset")
    links = page.locator(".st-key-menu a").all()
    assert len({link.bounding_box()["y"] for link in links}) == 1
    upload(page, tmp_path / "sales.csv")
    expect_text(page, "sales has 60 series")
    go_to(page, "Classify")
    page.get_by_role("link", name="Find groups on the Cluster page").click()
    expect_text(page, "2 clear groups, of 40 and 20")
    for group, name in enumerate(("slow", "busy")):
        settle(page)
        page.get_by_label(f"Name of group {group}").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-figure-group_shapes").first).to_contain_text(name)
    found = pd.read_csv(download_table(page, "assignments"))
    assert list(found["name"]) == list(sales["Product_Code"])
    assert list(found["group"]) == list(np.where(busy, "busy", "slow"))
    assert download(page, "group_shapes", "Download PDF").read_bytes().startswith(b"%PDF")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Use as classes").click()
    expect_text(page, "18 of 18 test series right")
    page.reload()
    expect(page.locator(".st-key-figure-confusion").first).to_contain_text("busy")
