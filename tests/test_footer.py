"""What an exported figure says of its settings, and where."""

import html
import io
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from samples import waves

import tsviz
from tsviz import figures, studies
from tsviz.export import render

MPDTW = "MPDTW (ε=0.045, α=0.22, l=22, window=1)"


def footer_of(figure):
    return html.unescape(re.search("<footer[^>]*>(.*)</footer>", render(figure, "html").decode())[1])


def test_the_data_the_series_and_every_setting_are_stated(gunpoint):
    data = gunpoint.normalised().distorted("noise", 15, seed=2).sampled(30, seed=1)
    drawn = figures.alignments(studies.compare(data, ["mpdtw", "euclidean"], (10, 20)))
    expected = (
        "GunPoint, z-normalised, Gaussian noise [SNR (dB): 15, seed 2], a sample of 30 (seed 1): "
        f"x is {data.describe(10)}, y is {data.describe(20)}. {MPDTW}; Euclidean."
    )
    assert footer_of(drawn) == expected
    for columns in 1, 2:
        assert expected in html.unescape(" ".join(re.findall("<!-- (.*?) -->", render(drawn, "svg", columns).decode())))


@pytest.mark.parametrize(
    ("draw", "study", "arguments", "expected"),
    [
        (figures.scrubber, studies.scrub, {"measure": "mpdtw:alpha=0"}, ["MPDTW (ε=0.045, α=0, l=22, window=1)"]),
        (figures.truth, studies.known_truth, {"series": 7, "snr": 20, "seed": 3}, ["series 7", "20 dB, seed 3", MPDTW]),
        (figures.maps, studies.embed, {"measures": "dtw", "perplexity": 5, "sample": 20}, ["perplexity 5", "20 of"]),
        (figures.standings, studies.leaderboard, {"methods": ["mpdtw"], "k": 3}, ["k=3", MPDTW]),
        (figures.standings, studies.leaderboard, {"methods": ["tuned-dtw:window=0.3|"]}, ["DTW (window=0.3), tuned"]),
        (
            figures.noise_curves,
            studies.noise,
            {"methods": ["2nn-dtw", "tuned-dtw"], "levels": [9], "repeats": 1, "seed": 4, "test_only": True},
            ["on the test split, 1 repeat, seed 4", "DTW (window=1), 2-NN; DTW (window tuned)"],
        ),
        (figures.tuning_curves, studies.tune, {"grid": {"alpha": [0.5]}}, ["α=0.5, l=22, window=1"]),
        (figures.timing, studies.benchmark, {"methods": ["mpdtw"], "resamples": 2}, ["2 resamples, seed 0", MPDTW]),
    ],
)
def test_a_studys_own_settings_are_stated(draw, study, arguments, expected, gunpoint):
    text = footer_of(draw(study(gunpoint, **arguments)))
    assert [part for part in ["GunPoint", *expected] if part not in text] == []


def test_a_name_is_only_text_in_html():
    data = tsviz.load(waves()[0], name="</footer><script>x</script>")
    page = render(figures.balance(studies.overview(data)), "html").decode()
    assert "&lt;/footer&gt;&lt;script&gt;x" in page
    assert "<script>x" not in page


def test_html_at_one_column_stacks_its_panels(gunpoint):
    drawn = figures.alignments(studies.compare(gunpoint))
    narrow, wide = (int(re.findall(rb'"height":(\d+)', render(drawn, "html", columns))[-1]) for columns in (1, 2))
    assert narrow > 2 * wide


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("name", ["W" * 300, "many words " * 60], ids=["wide letters", "many words"])
def test_a_long_footer_has_a_strip_of_its_own_inside_the_page(name, columns, monkeypatch):
    boxes, savefig = [], Figure.savefig

    def save_and_measure(page, *arguments, **options):
        savefig(page, *arguments, **options)
        boxes[:] = [each.get_tightbbox() for each in (*page.texts, *page.legends, *page.axes)]

    monkeypatch.setattr(Figure, "savefig", save_and_measure)
    series, labels = waves()
    data = tsviz.load(series, labels=labels, name=name)
    for drawn in figures.alignments(studies.compare(data)), figures.maps(tsviz.embed(data, method="mds")):
        inked = np.asarray(Image.open(io.BytesIO(render(drawn, "png", columns, 100))).convert("L")) < 200
        footer, legend, *panels = boxes
        assert 0 < footer.y0 < footer.y1 <= legend.y0 < legend.y1 <= min(panel.y0 for panel in panels)
        assert not inked[-int(footer.y1) :, [0, 1, -2, -1]].any()
