"""From Classify to labels for new series, in Chromium."""

import re

import numpy as np
import pandas as pd
from browsing import download_table, downloaded_by, expect_text, go_to, upload

import tsviz


def test_a_model_saved_from_classify_labels_an_upload(visit, gunpoint, tmp_path, random):
    page = visit("Classify", into="Save a model", measures="dtw")
    expect_text(page, "holds its training series")
    model = downloaded_by(page.get_by_role("button", name="Save the model")).copy(tmp_path / "gun.tsviz")
    new = pd.DataFrame([*gunpoint.series[60:70], random.normal(size=150)]).add_prefix("t")
    new.insert(0, "id", [f"shot {k}" for k in range(11)])
    new.to_csv(tmp_path / "new.csv", index=False)

    go_to(page, "Label")
    upload(page, model, "model")
    expect_text(page, "Upload the series to label.")
    upload(page, tmp_path / "new.csv", "to-label")
    expect_text(page, re.compile(r"Vote takes series 10 \(shot 10\).*unlike anything in training"))
    found = pd.read_csv(download_table(page, "labels"), dtype={"class": str})
    expected = tsviz.fit(gunpoint, "vote").label(tmp_path / "new.csv").table.loc[found["series"]]
    for column in "name", "class", "unfamiliar":
        assert list(found[column]) == list(expected[column])
    np.testing.assert_allclose(found["probability"], expected["probability"], rtol=1e-6)
    assert found["probability"][1:].is_monotonic_increasing
