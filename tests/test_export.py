"""Figures and tables as files."""

import codecs
import csv
import errno
import html
import io
import json
import re
import tracemalloc

import plotly.graph_objects as go
import pytest
from gallery import GALLERY, make
from PIL import Image
from samples import HOSTILE, waves

import tsviz
from tsviz import cli, figures, studies
from tsviz.export import render, saving
from tsviz.export.csv_text import blocks_to_csv, rows_to_csv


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


def test_a_copied_figure_has_no_csv(gunpoint):
    copy = go.Figure(figures.paths(studies.compare(gunpoint)))
    with pytest.raises(tsviz.InputError, match="is a copy"):
        render(copy, "csv")


def test_labels_are_drawn_as_typed(hostile):
    for drawn in figures.balance(studies.overview(hostile)), figures.maps(tsviz.embed(hostile, "dtw", "mds")):
        texts = html.unescape(" ".join(re.findall("<!-- (.*?) -->", render(drawn, "svg").decode())))
        assert all(label in texts for label in HOSTILE)


def test_labels_are_inert_in_csv(hostile):
    overview = studies.overview(hostile)
    for item in overview, figures.balance(overview), figures.series_by_class(overview):
        assert {row["class"] for row in rows_of(render(item, "csv"))} == {"'=1+1", *HOSTILE} - {"=1+1"}


@pytest.mark.parametrize("label", ['a,"b"', "größer ≥ 中"])
def test_a_csv_keeps_labels_whole_and_is_marked_as_unicode_only_if_it_needs_to_be(label):
    series, labels = waves(6, classes=("a", label))
    overview = studies.overview(tsviz.load(series, labels=labels))
    for item in overview, figures.series_by_class(overview):
        content = render(item, "csv")
        assert {row["class"] for row in rows_of(content)} == {"a", label}
        assert content.startswith(codecs.BOM_UTF8) != label.isascii()


def test_a_large_table_is_saved_in_less_memory_than_it_takes_on_disk(random, tmp_path):
    drawn = figures.paths(studies.compare(tsviz.load(random.normal(size=(2, 1_000_000))), "euclidean"))
    render(figures.balance(studies.overview(random.normal(size=(2, 5)))), "csv")  # imports the writer
    tracemalloc.start()
    try:
        tsviz.save(drawn, tmp_path / "steps.csv")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (tmp_path / "steps.csv").stat().st_size


@pytest.mark.parametrize(
    ("command", "column"),
    [
        ("align GunPoint -m dtw", "step"),
        ("classify GunPoint -m dtw", "seconds"),
        ("classify GunPoint -m dtw --figure confusion", "predicted class"),
    ],
)
def test_which_table_a_command_writes(command, column, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in f"{command} -o first.csv --recipe recipe.json", "run recipe.json -o again.csv":
        with pytest.raises(SystemExit) as stopped:
            cli.main(line.split())
        assert not stopped.value.code
    first, again = (rows_of((tmp_path / name).read_bytes()) for name in ("first.csv", "again.csv"))
    assert column in first[0]
    if command.startswith("align"):
        assert again == first
    else:
        assert "seconds" in again[0]


def test_a_long_alignment_is_drawn_at_screen_resolution(random):
    result = studies.compare(tsviz.load(random.normal(size=(2, 20_000)).cumsum(axis=1)), "dtw")
    assert len(figures.alignments(result).to_json()) < 1_500_000


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left on device"), tsviz.InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_save_that_fails_halfway_keeps_the_old_file(gunpoint, tmp_path, monkeypatch, failure, raised):
    (path := tmp_path / "figure.csv").write_text("old")
    sizes_halfway = []

    def half_a_table(_table):
        yield b"1,2\n" * 100_000
        sizes_halfway.extend(sorted(each.stat().st_size for each in tmp_path.iterdir()))
        raise failure

    monkeypatch.setattr(saving, "blocks_to_csv", half_a_table)
    with pytest.raises(raised):
        tsviz.save(figures.paths(studies.compare(gunpoint)), path)
    assert sizes_halfway[-1] > 100_000
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_resolution_out_of_range_is_refused(gunpoint, tmp_path):
    with pytest.raises(tsviz.InputError, match="dpi"):
        tsviz.save(figures.paths(studies.compare(gunpoint)), tmp_path / "figure.png", dpi=5)


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1+1", "\t1"])
def test_every_start_of_a_formula_stays_text_in_csv(formula):
    for table in rows_to_csv([{formula: formula}]), b"".join(blocks_to_csv([{formula: [formula]}])):
        assert list(csv.reader(io.StringIO(table.decode()))) == [[f"'{formula}"]] * 2
