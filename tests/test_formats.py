"""Formats other than text tables, and sets of files."""

import gzip
from datetime import datetime, time, timedelta

import numpy as np
import pytest
from formats import binary, upload, zipped
from openpyxl import Workbook
from scipy.io import savemat

import tsviz
from tsviz.data.limits import LIMITS
from tsviz.data.questions import Question
from tsviz.data.readers.workbooks import sheet_as_text

X = np.array([[0.5, 1.5, 2.5, 4.5], [3.5, 2.5, 0.5, 0.25], [1.5, 1.25, 2.5, 3.5]])
ARFF = "@attribute site {n,s}\n@attribute a real\n@attribute 'b c' real\n@attribute state {ok,'it\\'s 5%'}\n@data\n"
RUNS = {f"run_{k}.csv": f"u,v\n{k}.5,2.5\n1.25,3.5\n0.5,0.75\n" for k in (1, 2)}


def read(name, content, **options):
    return tsviz.load(upload(name, content), **options)


def values(data):
    return [each.tolist() for each in data.series]


def npz(**arrays):
    return binary(lambda file: np.savez(file, **arrays))


def mat(**arrays):
    return binary(lambda file: savemat(file, arrays, do_compression=True))


def workbook(*sheets, merged=()):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    del book["Sheet"]
    return binary(book.save)


def test_arff_as_weka_defines_it():
    text = ARFF + "n,1,2,ok % one\n\"s\"\t3\t4\t'it\\'s 5%',{2}\n{2 7}\n{0 s, 1 5, 2 ERR}, {3}\n"
    data = read("x.arff", text, missing="ERR")
    assert values(data) == [[1, 2], [3, 4], [0, 7], [5]]
    assert data.labels.tolist() == ["ok", "it's 5%", "ok", "ok"]
    assert "site" in data.notes[0]
    for label in "site", "first", 1:
        assert read("x.arff", text, label=label, missing="ERR").labels.tolist() == list("nsns")
    assert values(read("x.arff", text, skip="b c")) == [[1], [3], [0], [5]]
    with pytest.raises(tsviz.InputError, match="no attribute 'kind'"):
        read("x.arff", text, label="kind")


def test_ts_aligns_channels_in_time():
    data = read("x.ts", "@timeStamps true\n@classLabel false\n@data\n(0,1),(2,3),(1,2),(3,5):(1,10),(3,30)\n")
    assert values(data) == [[[1, 2, 3, 5], [10, 10, 20, 30]]]


def test_ts_reports_a_length_against_its_header():
    data = read("x.ts", "@equalLength true\n@seriesLength 3\n@classLabel false\n@data\n1,2,3\n1,2\n")
    assert "Line 6 has length 2" in data.notes[0]


def test_tsf_and_its_encoding():
    text = "@attribute name string\n@attribute area string\n@data\nA:007:1.5,?,3.5\nB:Süd:2,1\n".encode("cp1252")
    data = read("x.tsf", text)
    assert (values(data), data.names.tolist(), data.labels) == ([[1.5, 2.5, 3.5], [2, 1]], ["A", "B"], None)
    assert "not UTF-8" in data.notes[0]
    assert read("x.tsf", text, label="area").labels.tolist() == ["007", "Süd"]


@pytest.mark.parametrize("ending", ["", ".csv.gz"])
def test_a_pair_with_no_ending_or_compressed(tmp_path, ending):
    for side, content in ("TRAIN", b"1,0.5,1.5,0.25\n2,2.5,0.5,0.75\n"), ("TEST", b"2,3.5,0.5,1.25\n1,0.1,1.2,0.3\n"):
        (tmp_path / f"Fern_{side}{ending}").write_bytes(gzip.compress(content) if ending else content)
    data = tsviz.load(tmp_path)
    assert (data.labels.tolist(), data.test.tolist(), values(data)[2]) == (list("1221"), [2, 3], [3.5, 0.5, 1.25])


@pytest.mark.parametrize(
    ("name", "content"),
    [("x.csv.gz", gzip.compress(b"1,2\n" * 999)), ("x.mat", mat(X=np.zeros(999)))],
    ids=["gz", "mat"],
)
def test_the_unpacked_size_is_limited(name, content, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes when unpacked", 1000)
    with pytest.raises(tsviz.InputError, match="bytes when unpacked"):
        read(name, content)


def test_arrays_in_files():
    for data in (
        read("x.npz", npz(X=X[:, :, None], y=[1, 2, 1])),
        read("x.mat", mat(set={"X": X.T, "y": [1.0, 2, 1]}, fs=9)),
    ):
        assert (values(data), data.labels.tolist()) == (X.tolist(), list("121"))
    cells = np.array([X[0], X[1, :2]], object)
    assert values(read("x.mat", mat(runs=cells))) == [each.tolist() for each in cells]


def test_merged_cells_count_in_each_place_but_a_title_does_not():
    content = workbook(
        [["Trial"], ["t", "new", None], [0, 1.5, 2.5], [None, 3.5, 4.5]], merged=["A1:C1", "B2:C2", "A3:A4"]
    )
    assert [line.split() for line in sheet_as_text(content, None).splitlines()] == [
        ["Trial"],
        ["t", "new", "new"],
        ["0", "1.5", "2.5"],
        ["0", "3.5", "4.5"],
    ]


@pytest.mark.parametrize(
    "times", [[timedelta(hours=k) for k in (12, 23, 34)], [time(12), time(23), datetime(1900, 1, 1, 10)]]
)
def test_durations_run_past_a_day(times):
    assert sheet_as_text(workbook([[each] for each in times]), None).split() == ["43200.0", "82800.0", "122400.0"]


@pytest.mark.parametrize("keys", [("2", "01"), ("run_2", "run_1"), ("run_2.csv", "run_1.csv")])
def test_a_label_table_names_the_classes(keys):
    data = read(
        "x.zip", zipped(RUNS | {"labels.csv": "file,state\n{},007\n{},b\n".format(*keys), "about.txt": "Two runs.\n"})
    )
    assert (data.labels.tolist(), data.channels) == (["b", "007"], ("u", "v"))
    assert any("about.txt" in note for note in data.notes)


QUESTIONS = {
    "nominal.arff": "@attribute p {a}\n@attribute q {b}\n@attribute v real\n@data\na,b,1\n",
    "series.npz": npz(left=X, right=X),
    "classes.npz": npz(X=X, site=[1, 1, 2], state=[0, 1, 1]),
    "ids.npz": npz(X=X, serial=[5, 6, 7]),
    "short.npz": npz(X=X, y=[1, 2]),
    "split.npz": npz(X_train=X, y_train=[1, 2, 1], X_test=X),
    "axis.npz": npz(X=np.ones((2, 5, 3))),
    "tall.mat": mat(X=X.T),
    "sheets.xlsx": workbook(*[[["label", "t1", "t2", "t3", "t4"], *(["a", *row] for row in X.tolist())]] * 2),
    "unlisted.zip": zipped(RUNS | {"labels.csv": "id,class\n1,a\n3,b\n"}),
    "columns.zip": zipped(RUNS | {"labels.csv": "id,site,state\n1,n,a\n2,s,b\n"}),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_answer_works(name):
    with pytest.raises(Question) as asked:
        read(name, QUESTIONS[name])
    assert asked.value.answers
    for answer in asked.value.answers:
        assert len(read(name, QUESTIONS[name], **answer.options))


REFUSED = {
    "class.ts": ("@classLabel true a b\n@data\n1,2:a\n1,2:3\n", "Line 4 has the class '3'"),
    "channels.ts": ("@dimensions 3\n@classLabel false\n@data\n1,2:3,4\n", "2 channels; the header says 3"),
    "twice.ts": ("@timeStamps true\n@classLabel false\n@data\n(0,1),(0,2)\n", "one time twice"),
    "fields.tsf": ("@attribute name string\n@data\nA:2020:1,2\n", "Line 3"),
    "class.arff": (ARFF + "n,1,2,bad\n", "class 'bad'"),
    "sparse.arff": (ARFF + "{9 1}\n", "attribute numbers"),
    "formula.xlsx": (workbook([[1.5, 2.5, 3.5], [1.5, "=B1*2", 0.5]]), "Cell B2 has a formula"),
    "hdf.mat": (b"MATLAB 7.3".ljust(124) + b"\0\2IM" + bytes(400), "-v7"),
    "cut.csv.gz": (gzip.compress(b"1,2\n" * 99)[:-9], "gzip"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_cause(name):
    content, message = REFUSED[name]
    with pytest.raises(tsviz.InputError, match=message):
        read(name, content)
