"""From Classify to labels for new series, in Chromium."""

import numpy as np
import pandas as pd
from browsing import go_to
from playwright.sync_api import expect

import tsviz


def saved(page, button, path):
    with page.expect_download() as started:
        button.click()
    started.value.save_as(path)
    return path


def test_a_model_saved_from_classify_labels_an_upload(visit, gunpoint, tmp_path, random):
    page = visit("Classify", into="Save a model", measures="dtw")
    expect(page.get_by_text("holds its training series")).to_be_visible()
    model = saved(page, page.get_by_role("button", name="Save the model"), tmp_path / "gun.tsviz")
    new = pd.DataFrame([*gunpoint.series[60:70], random.normal(size=150)]).add_prefix("t")
    new.insert(0, "id", [f"shot {k}" for k in range(11)])
    new.to_csv(tmp_path / "new.csv", index=False)

    go_to(page, "Label")
    page.locator("[class*=st-key-drop-model] input[type=file]").set_input_files(model)
    expect(page.get_by_text("Upload the series to label.")).to_be_visible()
    page.locator("[class*=st-key-drop-to-label] input[type=file]").set_input_files(tmp_path / "new.csv")
    expect(page.get_by_text("Vote takes series 10 (shot 10)")).to_contain_text("unlike anything in training")
    found = pd.read_csv(
        saved(page, page.locator(".st-key-csv-labels button"), tmp_path / "labels.csv"), dtype={"class": str}
    )
    expected = tsviz.fit(gunpoint, "vote").label(tmp_path / "new.csv").table.loc[found["series"]]
    for column in "name", "class", "unfamiliar":
        assert list(found[column]) == list(expected[column])
    np.testing.assert_allclose(found["probability"], expected["probability"], rtol=1e-6)
    assert found["probability"][1:].is_monotonic_increasing
