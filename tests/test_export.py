"""Figures and tables as files."""

import csv
import html
import io
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from gallery import GALLERY, make
from PIL import Image
from samples import HOSTILE, waves

import tsviz
from tsviz import figures, studies
from tsviz.export import render


@pytest.fixture(scope="module")
def hostile():
    series, labels = waves(24, classes=HOSTILE)
    return tsviz.load(series, labels=labels)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_gallery_has_every_figure():
    assert sorted(figure.__name__ for figure in GALLERY) == sorted(figures.__all__)


@pytest.mark.parametrize("figure", GALLERY, ids=lambda figure: figure.__name__)
def test_every_figure_is_a_pdf_of_the_right_width_without_type_3_fonts(figure, hostile, gunpoint):
    drawn = make(figure, hostile, gunpoint)[0]
    columns = 1 + list(GALLERY).index(figure) % 2
    pdf = render(drawn, "pdf", columns)
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(72 * {1: 3.4, 2: 7}[columns])
    assert b"/Type3" not in pdf
    assert b"/FontFile2" in pdf
    assert "<b>x</b>" not in str(json.loads(drawn.to_json()))


def test_png_svg_and_html(gunpoint):
    drawn = figures.paths(studies.compare(gunpoint))
    assert Image.open(io.BytesIO(render(drawn, "png", 1, 200))).width == 680
    assert b"<image" not in render(drawn, "svg")
    page = render(drawn, "html").decode()
    assert "Plotly.newPlot" in page
    assert not re.search(r"<script[^>]* src=", page)


def test_a_figures_csv_holds_its_numbers(gunpoint):
    rows = rows_of(render(figures.paths(studies.compare(gunpoint, "dtw", (0, 1))), "csv"))
    drawn = np.array([[row["x"], row["y"], row["value"]] for row in rows if row["trace"] == "DTW"], float)
    alignment = tsviz.align(*gunpoint.series[:2], "dtw")
    np.testing.assert_array_equal(drawn, np.column_stack((alignment.path, alignment.costs)))


def test_labels_are_drawn_as_typed(hostile):
    for drawn in figures.balance(studies.overview(hostile)), figures.maps(tsviz.embed(hostile, "dtw", "mds")):
        texts = html.unescape(" ".join(re.findall("<!-- (.*?) -->", render(drawn, "svg").decode())))
        assert all(label in texts for label in HOSTILE)


def test_labels_are_inert_in_csv(hostile):
    classes = {row["class"] for row in rows_of(render(studies.overview(hostile), "csv"))}
    assert classes == {"'=1+1", *HOSTILE} - {"=1+1"}


def test_labels_are_inert_in_latex():
    table = render([{"a_b": r"\input{x} 50% $a_$ & #"}, {"a_b": "[1] <b>"}], "tex").decode()
    assert r"\textbackslash{}input\{x\} 50\% \$a\_\$ \& \# \\" in table
    assert r"{[}1{]} \textless{}b\textgreater{} \\" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_table_compiles(hostile, tmp_path):
    tsviz.save(studies.overview(hostile), tmp_path / "classes.tex")
    tsviz.save(studies.compare(hostile, ["mpdtw:alpha=0.5"]), tmp_path / "measures.tex")
    page = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{classes}\input{measures}\end{document}"
    run = subprocess.run(["pdflatex", "-halt-on-error", page], cwd=tmp_path, capture_output=True, timeout=60)
    assert run.returncode == 0, run.stdout


def test_a_long_alignment_is_drawn_at_screen_resolution(random):
    result = studies.compare(tsviz.load(random.normal(size=(2, 20_000)).cumsum(axis=1)), "dtw")
    assert len(figures.alignments(result).to_json()) < 1_500_000


def test_a_failed_save_keeps_the_old_file(gunpoint, tmp_path):
    (path := tmp_path / "figure.png").write_text("old")
    with pytest.raises(tsviz.InputError, match="dpi"):
        tsviz.save(figures.paths(studies.compare(gunpoint)), path, dpi=5)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
