"""An array, list or frame means the same to every function."""

import numpy as np
import pandas as pd
import pytest

import tsviz
from tsviz.data.questions import Question

A, B = np.array([0.0, 0, 7, 2, 0, 0, 0]), np.array([0.0, 0, 0, 7, 2, 0, 0])
BLOCK = np.random.default_rng(0).normal(size=(4, 2, 7))
ROWS, DAYS = BLOCK[:, 0], pd.date_range("2031-03-01", periods=7)
TURNED = BLOCK.transpose(0, 2, 1)


def panel(names=None, times=range(7)):
    return pd.DataFrame(TURNED.reshape(-1, 2), pd.MultiIndex.from_product([list("dcba"), times], names=names))


def nested():
    return pd.DataFrame({f"dim_{k}": [pd.Series(each) for each in BLOCK[:, k]] for k in range(2)})


@pytest.mark.parametrize("dress", [lambda x: x[:, None], pd.DataFrame, lambda x: x[:, None].tolist(), pd.Series])
def test_a_last_axis_of_one_is_the_channel(dress):
    assert tsviz.distance(dress(A), dress(B), "dtw") == tsviz.DTW()(dress(A), B) == 0
    assert tsviz.align(dress(A), dress(B), "dtw").path.max() == 6
    assert tsviz.load(dress(A)).series.tolist() == [A.tolist()]


def test_more_channels_than_points_needs_time_axis():
    x, y = np.c_[A, 2 * A], np.c_[B, 2 * B]
    for function in tsviz.distance, tsviz.align:
        with pytest.raises(tsviz.InputError, match=r"\(7, 2\).*time_axis"):
            function(x, y, "dtw")
    assert tsviz.distance(x, y, "dtw", time_axis=0) == tsviz.align(x, y, "dtw", time_axis=0).distance == 0
    assert tsviz.distance(x, y, "dtw", time_axis=1) == tsviz.distance(x, y, "dtw", time_axis=-1) > 0
    assert tsviz.distance(pd.DataFrame(x), pd.DataFrame(y, DAYS), "dtw") == 0
    with pytest.raises(tsviz.InputError, match="time_axis must be"):
        tsviz.distance(A, B, "dtw", time_axis=2)


COLLECTIONS = {
    "tslearn": (ROWS[:, :, None], ROWS),
    "columns in a list": (list(ROWS[:, :, None]), ROWS),
    "dated": (pd.DataFrame(ROWS.T, DAYS)[::-1], ROWS),
    "periods": (pd.DataFrame(ROWS.T, DAYS.to_period(), list("wxyz")), ROWS),
    "dated columns": (pd.DataFrame(ROWS, columns=DAYS), ROWS),
    "rows": (pd.DataFrame(ROWS).add_prefix("t"), ROWS),
    "nullable": (pd.DataFrame(ROWS).astype("Float64"), ROWS),
    "frames": ([pd.DataFrame(each, columns=["u", "v"]) for each in TURNED], BLOCK),
    "swapped frames": ([pd.DataFrame(TURNED[0]), *(pd.DataFrame(each)[[1, 0]] for each in TURNED[1:])], BLOCK),
    "panel": (panel(), BLOCK),
    "named panel": (panel(["instances", "timepoints"]), BLOCK),
    "panel by date": (panel(times=DAYS).swaplevel().sort_index(level=0, sort_remaining=False), BLOCK),
    "panel of one column": (panel()[0], ROWS),
    "nested": (nested(), BLOCK),
}


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_is_the_same_everywhere(name):
    given, meant = COLLECTIONS[name]
    np.testing.assert_array_equal(tsviz.load(given).series, meant)
    np.testing.assert_array_equal(tsviz.pairwise(given, None, "dtw"), tsviz.pairwise(meant, None, "dtw"))
    assert tsviz.nearest(given, meant, "dtw").indices[:, 0].tolist() == [0, 1, 2, 3]
    assert tsviz.KNeighborsClassifier().fit(given, list("abcd")).predict(meant).tolist() == list("abcd")
    assert tsviz.KNeighborsClassifier().fit(meant, list("abcd")).predict(given).tolist() == list("abcd")


def test_padding_in_tslearns_shape_is_trimmed():
    data = tsviz.load(np.array([[1, 2, 4, np.nan], [4, 3, 2, 0]])[:, :, None])
    assert [each.tolist() for each in data.series] == [[1, 2, 4], [4, 3, 2, 0]]


@pytest.mark.parametrize("given", [TURNED, list(TURNED)])
def test_time_first_collections(given):
    with pytest.raises(tsviz.InputError, match="time_axis"):
        tsviz.pairwise(given, None, "dtw")
    assert not tsviz.nearest(given, list(TURNED), "dtw", time_axis=0).distances.any()
    fitted = tsviz.KNeighborsClassifier(time_axis=0).fit(given, list("abcd"))
    assert fitted.model_.predict(BLOCK).tolist() == fitted.predict(given).tolist() == list("abcd")
    with pytest.raises(Question) as asked:
        tsviz.load(given)
    for answer, meant in zip(asked.value.answers, (BLOCK, TURNED), strict=True):
        np.testing.assert_array_equal(tsviz.load(given, **answer.options).series, meant)


def test_axis_one_of_a_block_is_not_taken_against_its_shape():
    with pytest.raises(tsviz.InputError, match="time_axis=0"):
        tsviz.pairwise(TURNED, None, "dtw", time_axis=1)
    for axis in 1, 2, -1:
        assert (tsviz.pairwise(BLOCK, None, "dtw", time_axis=axis) == tsviz.pairwise(BLOCK, None, "dtw")).all()


def test_unequal_lengths_show_which_axis_is_time():
    assert [each.shape for each in tsviz.load([np.ones((3, 1)), np.ones((3, 5))]).series] == [(3, 1), (3, 5)]


def test_a_table_is_not_taken_for_rows_of_points():
    walks = np.random.default_rng(0).normal(size=(50, 2)).cumsum(axis=0) + np.array([0, 40])
    for frame in pd.DataFrame(ROWS).assign(label=[0, 1, 0, 1]), pd.DataFrame(walks).add_prefix("sensor"):
        with pytest.raises(tsviz.InputError, match=r"tsviz\.load"):
            tsviz.pairwise(frame, None, "dtw")


def test_a_nested_frame_keeps_its_classes():
    assert tsviz.load(nested().assign(class_vals=list("abab"))).labels.tolist() == list("abab")


@pytest.mark.parametrize("length", [1, 2])
def test_studies_take_more_channels_than_points(length):
    data = tsviz.load(np.arange(12.0 * length).reshape(4, 3, length), labels=list("abab"), layout="rows")
    expected = tsviz.distance(*data.series[:2], "dtw", time_axis=-1)
    assert tsviz.studies.chosen_pair.Pair.of(data, (0, 1)).align(tsviz.DTW()).distance == expected
    assert tsviz.align(*data.series[:2], "cid", time_axis=-1).path.max() == length - 1
