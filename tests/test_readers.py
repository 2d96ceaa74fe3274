"""Files as people really have them."""

import zipfile

import formats
import numpy as np
import pandas as pd
import pytest
from formats import FILES, LABELS, SERIES, binary, csv, upload, zipped
from fuzz import assert_sound_or_refused, damaged
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import waves, write_long

import tsviz
from tsviz.data import archive as catalogue
from tsviz.data.limits import LIMITS

TS = "@classLabel true\n@data\n"
FOUR = "2\t5\t6\t7\t8\n1\t9\t8\t7\t6\n"


def read(name, content, **options):
    return tsviz.load(upload(name, content), **options)


def values(data):
    return [each.tolist() for each in data.series]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same(name):
    data, clean = read(name, FILES[name]()), tsviz.load(SERIES, labels=LABELS)
    np.testing.assert_allclose(data.series, SERIES, rtol=1e-15 * name.endswith("xlsx"))  # workbooks keep 16 digits
    assert data.labels.tolist() == LABELS
    assert data.rough_fingerprint == clean.rough_fingerprint
    assert data.fingerprint == clean.fingerprint or "xlsx" in name  # which is written with 16 digits
    assert tsviz.classify(data, "dtw").accuracy == tsviz.classify(clean, "dtw").accuracy


@pytest.mark.parametrize("frame", [formats.wide, formats.long])
def test_dataframes(frame):
    given_frame = frame()
    assert tsviz.load(given_frame).fingerprint == tsviz.load(SERIES, labels=LABELS).fingerprint
    pd.testing.assert_frame_equal(given_frame, frame())


def test_loading_neither_changes_nor_follows_an_array():
    array = np.array([[1, np.nan, 3], [1, 2, 3]])
    data = tsviz.load(array)
    assert np.isnan(array[0, 1])
    array[1] = 0
    assert values(data) == [[1, 2, 3], [1, 2, 3]]


@pytest.mark.parametrize("as_zip", [False, True])
def test_one_file_a_series_in_class_folders(tmp_path, as_zip):
    members = {
        f"set/{label}/rec{k}.csv": csv(pd.DataFrame({"time": range(14), "v": each}))
        for k, (each, label) in enumerate(zip(SERIES, LABELS, strict=True))
    }
    for name, content in members.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    data = read("set.zip", zipped(members)) if as_zip else tsviz.load(tmp_path)
    order = [int(name[3:]) for name in data.names]
    np.testing.assert_array_equal(data.series, SERIES[order])
    assert data.labels.tolist() == [LABELS[k] for k in order]


def test_ways_to_give_a_split(tmp_path):
    train, test = csv(formats.wide()[:8]), csv(formats.wide()[8:])
    (tmp_path / "a.csv").write_bytes(train)
    (tmp_path / "b.csv").write_bytes(test)
    arrays = {"X_train": SERIES[:8], "y_train": LABELS[:8], "X_test": SERIES[8:], "y_test": LABELS[8:]}
    for data in (
        tsviz.load(tmp_path / "a.csv", tmp_path / "b.csv"),
        tsviz.load([upload("Testbed_TEST.csv", test), upload("Testbed_TRAIN.csv", train)]),
        read("x.zip", zipped({"x/test.csv": test, "x/train.csv": train})),
        read("x.zip", zipped({"test/data.csv": test, "train/data.csv": train})),
        read("x.npz", binary(lambda file: np.savez(file, **arrays))),
        read("x.csv", csv(formats.wide().assign(split=["train"] * 8 + ["test"] * 4))),
        tsviz.load(SERIES[:8], SERIES[8:], labels=LABELS[:8], test_labels=LABELS[8:]),
    ):
        assert (data.test.tolist(), data.labels.tolist()) == ([8, 9, 10, 11], LABELS)
        np.testing.assert_array_equal(data.series, SERIES)


def test_padding_is_trimmed():
    assert values(read("x.tsv", "1\t1\t2\t3\tNaN\n" + FOUR)) == [[1, 2, 3], [5, 6, 7, 8], [9, 8, 7, 6]]


@pytest.mark.parametrize("gap", ["NaN", "?", "", "NA", "#N/A"])
def test_gaps_are_filled_and_counted(gap):
    data = read("x.tsv", f"1\t1\t{gap}\t3\t4\n" + FOUR)
    assert (values(data)[0], data.summary()["gaps filled"]) == ([1, 2, 3, 4], 1)


@pytest.mark.parametrize("row", ["1\tNaN\tNaN\tNaN\tNaN\n", "1\t\t\t\t\n", "1\n", "x\t?\t?\t?\t?\n"])
@pytest.mark.parametrize("before", [0, 1])
def test_a_row_without_numbers_is_named(row, before):
    with pytest.raises(tsviz.InputError, match=f"Row {1 + 2 * before} has no numbers"):
        read("x.tsv", FOUR * before + row + FOUR)


def test_spellings_of_a_number_are_one_class():
    data = tsviz.load(upload("a.tsv", "1\t.5\t.6\n1.0\t.1\t.2\n"), upload("b.ts", TS + ".3,.2:1.0000000e+00\n"))
    assert data.labels.tolist() == ["1", "1", "1"]


@pytest.mark.parametrize(
    "labels",
    [
        ["A", "a", "Banana", "NA", "None"],
        ["=1+1", "<b>x</b>", "![](x)", "$a_$", "_x", "50%"],
        ["true", "false", "007", "7", "中文"],
        ["Момо Вовозу", "b"],
    ],
)
@pytest.mark.parametrize("name", ["x.tsv", "x.ts"])
def test_labels_stay_as_spelled(labels, name):
    rows = [f"0.5,{k}.25:{label}\n" if name == "x.ts" else f"{label}\t0.5\t{k}.25\n" for k, label in enumerate(labels)]
    data = read(name, TS * (name == "x.ts") + "".join(rows))
    assert data.labels.tolist() == labels
    assert any("only in case" in note for note in data.notes) == ("A" in labels)


@pytest.mark.parametrize("name", ["x.tsv", "x.txt"])
@pytest.mark.parametrize("separator", [",", "   ", ", "])
def test_the_ending_does_not_fix_the_separator(name, separator):
    assert read(name, FOUR.replace("\t", separator)).fingerprint == read("x.tsv", FOUR).fingerprint


def test_grouped_thousands():
    for content in "a\t1 234,5\t2,5\n", "a;1.234,5;2,5\n", 'a,"1,234.5",2.5\n':
        assert values(read("x.csv", content)) == [[1234.5, 2.5]]


def test_another_encoding_can_be_named():
    assert read("x.csv", "насос,1.5,2\n".encode("cp1251"), encoding="cp1251").classes == ["насос"]


def test_ragged_rows_with_the_shortest_first():
    assert values(read("x.tsv", "1\t5\n2\t1\t2\t3\n1\t4\t4\n")) == [[5], [1, 2, 3], [4, 4]]


def test_ts_quirks():
    assert values(read("x.ts", "\ufeff@equalLength true\r\n" + TS + "1,2,3:a\n4,?,6,7:b\n\n")) == [
        [1, 2, 3],
        [4, 5, 6, 7],
    ]
    stamped = read("x.ts", "@timeStamps true\n" + TS + "(0,-1.5),(1,2),(9,3.5e-3):a\n")
    assert values(stamped) == [[-1.5, 2, 0.0035]]
    assert "uneven" in stamped.notes[0]


def test_arff_quirks():
    data = read(
        "x.arff",
        "@ATTRIBUTE a REAL\n@attribute b numeric\n@attribute c {'x, y',z}\n@DATA\n1,2,'x, y'\n% note\n3, 4, \"z\"\n",
    )
    assert (values(data), data.labels.tolist()) == ([[1, 2], [3, 4]], ["x, y", "z"])


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("1,.5,.6,.7\n2,.1,.2,.3\n", ["1", "2"]),
        (".5,.6,.7,1\n.1,.2,.3,2\n", ["1", "2"]),
        (".5,.6,.7\n.1,.2,.3\n", None),
        ("0,1,2\n.5,.6,.7\n.1,.2,.3\n", None),
        ("0,1,2,3\n1,.5,.6,.7\n2,.1,.2,.3\n", ["1", "2"]),
        ("label,0,1,2\n a ,.5,.6,.7\nb,.1,.2,.3\n", ["a", "b"]),
        ("id,t0,t1,t2\n17,.5,.6,.7\n4,.1,.2,.3\n", None),
        ("time,one,two\n0,.5,.1\n1,.6,.2\n2,.7,.3\n", None),
        ("time,one,two\nclass,a,b\n0,.5,.1\n1,.6,.2\n2,.7,.3\n", ["a", "b"]),
    ],
)
def test_where_the_class_is(content, labels):
    data = read("x.csv", content)
    assert values(data) == [[0.5, 0.6, 0.7], [0.1, 0.2, 0.3]]
    assert (data.labels if data.labels is None else data.labels.tolist()) == labels


@pytest.mark.parametrize(
    ("content", "question", "answer", "first"),
    [
        ("1,.5,.6,2\n2,.1,.2,1\n", "several ways", {"label": "last"}, [1, 0.5, 0.6]),
        ("".join(f"{k * 7 % 11}.5,{k * 5 % 13}.25\n" for k in range(30)), "layout", {"layout": "rows"}, [0.5, 0.25]),
        ("a\t1,234\t2,500\nb\t3,000\t1,000\n", "decimal", {"decimal": "point"}, [1234, 2500]),
        (
            "0,1,2\n5,3,9\n4,8,7\n",
            "header",
            {"header": False, "layout": "rows", "label": "none", "id": "none"},
            [0, 1, 2],
        ),
        ("date,v\n01/02/2024,1\n02/01/2024,2\n01/01/2024,3\n", "day or the month", {"dates": "day-first"}, [3, 2, 1]),
        (
            "id,time,v\n1,0,5\n1,0,6\n",
            "Row 2 and row 3 have the same time",
            {"time": "none", "layout": "long", "channels": ["v"]},
            [5, 6],
        ),
        ("site,genre,t0,t1\nx,a,1.5,2\nx,b,2.5,3\ny,a,1,2\n", "several ways", {"label": "genre"}, [1.5, 2]),
    ],
)
def test_ambiguity_is_asked_about_and_can_be_settled(content, question, answer, first):
    with pytest.raises(tsviz.InputError, match=question):
        read("x.csv", content)
    assert values(read("x.csv", content, **answer))[0] == first


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", b"", "empty"),
        ("x.csv", b" \r\n", "empty"),
        ("x.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "picture"),
        ("x.csv", "just words\nand more\n", "no column of numbers"),
        ("x.ts", "@classLabel true a\n1,2:a\n", "@data"),
        ("x.ts", TS + "1,2:a\n1,2:3,4:b\n", "Line 4 has 2 channels"),
        ("x.csv", "label,t0,t1\na,1,2\nb,oops,3\na,4,5\n", "Row 3 has 'oops' in t0"),
        ("x.csv", "label,t0,t1\na,1,inf\n", "Row 2 has inf"),
        ("x.csv", "label,t0,t1\na,1,2\n,2,3\n", "Row 3 has no class"),
        ("x.csv", "id,t,v,class\n1,0,5,a\n1,1,6,b\n", "class changes within a series"),
        ("x.npy", binary(lambda file: np.save(file, np.array([{}, 1]))), "pickled"),
        ("x.zip", zipped({"a.png": b"x"}), "no data file"),
        ("x.zip", zipped({"a.csv": b"1"}).replace(b"a.csv", b"\0.csv"), "no data file"),
        ("x.csv", b"label,t0,t1\n\x81\xdd\xff\xf2\xc3\xa9\xd9,1,2\n", "name the encoding"),
        ("x.xlsx", b"not a workbook", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_name_the_cause(name, content, message):
    with pytest.raises(tsviz.InputError, match=message):
        read(name, content)


def test_channels_gaps_and_unequal_lengths_in_a_long_file(tmp_path):
    series, labels = waves(9, 20, channels=2, ragged=True)
    series[0][1, 3] = np.nan
    data = tsviz.load(write_long(tmp_path / "x.csv", series, labels))
    series[0][1, 3] = series[0][1, [2, 4]].mean()
    assert (data.channels, data.facts["gaps filled"]) == (("sensor a", "sensor b"), 1)
    for found, expected in zip(data.series, series, strict=True):
        np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize("order", [range(8), [5, 0, 7, 2, 4, 1, 6, 3]])
def test_runs_in_one_continuous_log_are_series_in_any_row_order(order):
    content = "Messung,time,level\n" + "".join(f"M{t // 4},{t},{t}.5\n" for t in order)
    assert sorted(tsviz.load(upload("x.csv", content)).series.tolist()) == [[0.5, 1.5, 2.5, 3.5], [4.5, 5.5, 6.5, 7.5]]


def test_a_grouped_split_keeps_groups_whole():
    frame = formats.wide().assign(subject=np.repeat(range(4), 3))
    data = tsviz.load(frame, group="subject")
    assert data.series.shape == SERIES.shape
    for each in data, data.reshuffled(5):
        assert len(each.test)
        assert not set(frame.subject[each.train]) & set(frame.subject[each.test])


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("bytes", "rows.csv"),
        ("columns", "rows.csv"),
        ("series", "long.csv"),
        ("values", "rows.parquet"),
        ("values", "arrays.npz"),
        ("values", "rows.xlsx"),
        ("bytes when unpacked", "one.zip"),
    ],
)
def test_limits(limit, name, monkeypatch):
    monkeypatch.setitem(LIMITS, limit, 10)
    with pytest.raises(tsviz.InputError, match=f"{limit}; the limit is 10"):
        read(name, FILES[name]())


def test_damaged_parquet_metadata_does_not_abort_the_process():
    content = binary(pd.DataFrame({"t0": [0.5, 1.5], "t1": [2.5, 3.5]}).to_parquet)
    required = content.replace(b"%\x02\x18\x02t0", b"%\x00\x18\x02t0")  # no longer what its statistics describe
    assert required != content
    assert_sound_or_refused("x.parquet", required)


def test_a_zip_that_lies_about_its_size_is_not_unpacked():
    content = bytearray(zipped({"x.csv": b"1.5,2.5\n" * 100_000}))
    entry = content.rindex(zipfile.stringCentralDir)
    content[entry + 24 : entry + 28] = (16).to_bytes(4, "little")
    with pytest.raises(tsviz.InputError, match="CRC"):
        read("x.zip", bytes(content))


numbers = st.floats(-1e90, 1e90).filter(lambda value: value != 0)
words = st.text("abcXYZ é中_-%$=<", min_size=1, max_size=6).map(lambda text: "k" + text.strip())


@given(
    st.lists(st.tuples(st.lists(numbers, min_size=2, max_size=9), words), min_size=2, max_size=8),
    st.sampled_from(["rows", "long", "ts"]),
    st.sampled_from([",.", ";,", "\t.", "|."]),
)
@settings(max_examples=150)
def test_what_is_written_is_read_back(records, layout, marks):
    series, labels = map(list, zip(*records, strict=True))
    rows = [(k, t, value, label) for k, (each, label) in enumerate(records) for t, value in enumerate(each)]
    frame = (
        formats.wide(series, labels)
        if layout == "rows"
        else pd.DataFrame(rows, columns=["id", "time", "value", "label"])
    )
    data = (
        read("x.ts", formats.ts(series, labels))
        if layout == "ts"
        else read("x.csv", csv(frame, sep=marks[0], decimal=marks[1]))
    )
    assert (values(data), data.labels.tolist()) == (series, labels)


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes_give_a_sound_dataset_or_our_error(name):
    random, content = np.random.default_rng(1), FILES[name]()
    for _ in range(12):
        assert_sound_or_refused(name, damaged(content, random))


@pytest.mark.parametrize("name", sorted(catalogue._bundled()))
def test_aeons_sets_load_as_aeon_loads_them(name):
    from aeon.datasets import load_classification

    data, (series, labels) = tsviz.load(name), load_classification(name)
    assert len(data.train) == len(load_classification(name, "train")[1])
    assert [label.lower() for label in data.labels] == [label.removesuffix(".0") for label in labels]
    for ours, theirs in zip(data.collection, series, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_archive_folders_load_as_numpy_reads_them(archive):
    folders = [folder for folder in catalogue.on_disk().values() if (folder / f"{folder.name}_TEST.tsv").exists()]
    for folder in folders:
        data = archive(folder.name)
        train, test = (np.loadtxt(folder / f"{folder.name}_{side}.tsv") for side in ("TRAIN", "TEST"))
        assert data.train.tolist() == list(range(len(train)))
        for ours, label, row in zip(data.series, data.labels, [*train, *test], strict=True):
            known = np.flatnonzero(~np.isnan(row[1:]))
            assert (float(label), len(ours)) == (row[0], known[-1] + 1)
            assert (ours[known] == row[1:][known]).all()


@pytest.mark.filterwarnings("error")
def test_parquet_lists_of_unequal_length(tmp_path):
    series = [[1.5, 2.5, 3.5], [1.5, 5.5], [2.5, 3.5, 4.5, 5.5], [1.5, 2.5, 9.5]]
    pd.DataFrame({"label": list("abab"), "values": series}).to_parquet(path := tmp_path / "lists.parquet")
    assert [each.tolist() for each in tsviz.load(path).series] == series


def test_names_that_count_down_keep_their_order_and_say_so():
    data = tsviz.load(pd.DataFrame({"t2": [1.5, 4.5], "t1": [2.5, 5.5], "t0": [3.5, 6.5], "label": ["a", "b"]}))
    assert data.series[0].tolist() == [1.5, 2.5, 3.5]
    assert any("count down" in note for note in data.notes)


@pytest.mark.parametrize("gap", ["", "?", "NaN"])
def test_a_very_wide_table_reads_exactly_with_any_mark_of_a_gap(gap, tmp_path, random):
    values = random.normal(size=(4, 1500)).cumsum(axis=1)
    values[2, 700] = (values[2, 699] + values[2, 701]) / 2
    rows = [list(map(repr, row)) for row in values.tolist()]
    rows[2][700] = gap
    (path := tmp_path / "wide.csv").write_text("\n".join(map(",".join, rows)))
    np.testing.assert_allclose(tsviz.load(path, layout="rows", label="none").series, values, rtol=1e-14)
