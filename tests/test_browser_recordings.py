"""Cutting and searching an uploaded recording, in Chromium."""

import numpy as np
import pandas as pd
from browsing import expect_text, go_to, in_address, on_screen, upload
from playwright.sync_api import expect

from benchmarks.driver import settle


def test_a_recording_is_searched_by_dragging_and_cut_into_days(visit, tmp_path, random):
    stamps = pd.date_range("2024-05-01", periods=24 * 30, freq="h", name="time")
    load = pd.Series(np.sin(stamps.hour.to_numpy() * np.pi / 12) + random.normal(size=720) / 20, stamps, name="load")
    load["2024-05-07 10:00":"2024-05-07 14:00"] += 2
    load["2024-05-20 10:00":"2024-05-20 14:00"] += 2.5
    load.to_csv(tmp_path / "load.csv")
    page = visit("Dataset", measures="dtw")
    upload(page, tmp_path / "load.csv")
    expect(page.get_by_role("button", name="Cut into days")).to_be_visible()
    go_to(page, "Search")
    settle(page, 2)
    for press, day in (page.mouse.down, "2024-05-07"), (page.mouse.up, "2024-05-08"):
        page.mouse.move(*on_screen(page, "places", 0, pd.Timestamp(day).timestamp(), 0), steps=4)
        press()
    expect_text(page, "its best match starts at 2024-05-20")
    np.testing.assert_allclose(list(map(int, in_address(page, "stretch").split(","))), (144, 168), atol=1)
    go_to(page, "Dataset")
    settle(page)
    page.get_by_role("button", name="Cut into days").click()
    expect_text(page, "load has 30 series of 24 points")
    go_to(page, "Outliers")
    expect_text(page, "the oddest is series 19 (2024-05-20)")
