"""Tables of the kinds that people have: each is read right, or asked about with answers that work."""

# ruff: noqa: E501
import json
import shlex
from collections import Counter

import dressings
import numpy as np
import pytest
from formats import upload

import tsviz
from tsviz import cli, figures, studies
from tsviz.data.questions import Question, as_flags
from tsviz.recipes import Recipe


def read(content, name="x.csv", **options):
    return tsviz.load(upload(name, content.replace(" / ", "\n") if isinstance(content, str) else content), **options)


def values(data):
    return [each.tolist() for each in data.series]


def answers_to(content, **options):
    with pytest.raises(Question) as asked:
        read(content, **options)
    return asked.value.answers


def test_known_datasets_come_back_or_are_asked_about_and_never_misread():
    outcomes = Counter(map(dressings.outcome, range(250)))
    assert outcomes.keys() == {"right", "asked"}
    assert outcomes["right"] >= 0.9 * outcomes.total()


TRIALS = "person,trial,time,a / " + " / ".join(f"p{k // 6},{k // 3 % 2},{1000 * (k // 3) + k},{k}.5" for k in range(12))
KINDS = {
    "two columns name a series": (TRIALS, np.arange(0.5, 12).reshape(4, 3).tolist(), None),
    "numbers as names": ("tree,500,505,510 / ash,.3,.1,.2 / fir,.9,.7,.8 / ash,.2,.1,.4", [[0.3, 0.1, 0.2], [0.9, 0.7, 0.8], [0.2, 0.1, 0.4]], ["ash", "fir", "ash"]),
    "codes as classes": ("class,t1,t2 / 001,1,2 / 01,3,4 / 2.5,5,6 / 2.50,7,8 / 3E4,9,1", [[1, 2], [3, 4], [5, 6], [7, 8], [9, 1]], ["001", "01", "2.5", "2.50", "3E4"]),
    "ids past a float's digits": ("id,time,v / " + " / ".join(f"{9 * 10**19 + k // 2},{k},{k}" for k in range(4)), [[0, 1], [2, 3]], None),
    "months beside a number": ("shop,Jan,Feb,Mar / 71,5,6,4 / 72,1,3,2", [[5, 6, 4], [1, 3, 2]], None),
    "summaries and a scaled copy": ("part,D1,D2,D3,MAX,N1,N2,N3 / a,1,3,2,3,0,1,.5 / b,1,5,9,9,0,.5,1", [[1, 3, 2], [1, 5, 9]], None),
    "families as channels": ("label,a0,a1,a2,b0,b1,b2 / u,1,3,2,9,1,8 / v,2,5,1,3,3,7", [[[1, 3, 2], [9, 1, 8]], [[2, 5, 1], [3, 3, 7]]], ["u", "v"]),
    "past midnight": ("time,v / 23:59:30,1 / 23:59:50,2 / 00:00:10,3 / 00:00:30,4", [[1, 2, 3, 4]], None),
    "a date in parts": ("day,month,year,v / 1,2,2030,2 / 31,1,2030,1 / 1,1,2031,3", [[1, 2, 3]], None),
    "quarters": ("Obs,year,quarter,v / " + " / ".join(f"{k + 1},{2000 + k // 4},{k % 4 + 1},{k * 7 % 5}" for k in range(8)), [[0, 2, 4, 1, 3, 0, 2, 4]], None),
    "settings as wide as the table": ("Device,X9 / Unit,V / time,level / 0,.5 / 1,.25 / 2,1", [[0.5, 0.25, 1]], None),
    "years under a preamble": ("Source,Tally /  / Land,Code,2001,2002,2003, / Aland,AL,5,7,6, / Bland,BL,1,2,4,", [[5, 7, 6], [1, 2, 4]], None),
    "marks for gaps": ("date,v / 2030-01-01,1 / 2030-01-02,. / 2030-01-03,** / 2030-01-04,ERR / 2030-01-05,5", [[1, 2, 3, 4, 5]], None),
    "a slip in a class and a comment": ("run,time,v,state / A,0,1,Ok / A,1,2,ok / A,2,3,ok / B,0,4,bad / B,1,5,bad / C,0,6,ok / C,1,7,ok / # the end", [[1, 2, 3], [4, 5], [6, 7]], ["ok", "bad", "ok"]),
    "one column with decimal commas": ("level / 1,5 / 2,25 / 3 / 4,5", [[1.5, 2.25, 3, 4.5]], None),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_of_file_is_read_right_and_its_reading_states_it(kind):
    content, series, labels = KINDS[kind]
    data = read(content)
    assert (values(data), data.labels if labels is None else data.labels.tolist()) == (series, labels)
    stated = {name: value for name, value in data.origin.items() if name != "source"}
    assert {"layout", "label", "id", "time", "skip"} <= stated.keys()
    assert read(content, **stated).fingerprint == data.fingerprint


QUESTIONS = {
    "a repeated time": ("time,v / 1,1 / 2,2 / 3,3 / 2,6 / 4,7", [[1, 2, 3, 6, 7]]),
    "time that starts again": ("time,v / 0,1 / 1,2 / 2,3 / 0,4 / 1,5 / 2,6", [[1, 2, 3], [4, 5, 6]]),
    "an empty series": ("name,t0,t1 / a,1,2 / b,, / c,3,4", [[1, 2], [3, 4]]),
    "a word among numbers": ("time,v / 0,1 / 1,OVER / 2,3 / 3,4", [[1, 2, 3, 4]]),
    "a number that marks gaps": ("time,v / 0,1 / 1,-999 / 2,3 / 3,4", [[1, 2, 3, 4]]),
    "a class that changes": ("id,time,v,label / " + " / ".join(f"a,{k},{k}.5,{'xy'[k // 2 % 2]}" for k in range(8)), [np.arange(0.5, 8).tolist()]),
    "a missing class": ("label,t0,t1 / a,1,2 / ,3,4", [[1, 2], [3, 4]]),
    "an unreadable time": ("time,v / 1,5 / soon,6 / 3,7 / 4,8", [[5, 6, 7, 8]]),
    "one number or two": ("1,5 / 2,25 / 7,75", [[1.5, 2.25, 7.75]]),
    "a question behind a question": ("time,v / 0,1 / 1,OVER / 2,3 / 2,4 / 3,5", [[1, 2, 3, 4, 5]]),
}  # fmt: skip


@pytest.mark.parametrize("kind", QUESTIONS)
def test_every_answer_works_as_arguments_and_as_flags_and_one_is_right(kind, tmp_path, capsys):
    content, series = QUESTIONS[kind]
    (path := tmp_path / "x.csv").write_text(content.replace(" / ", "\n"))
    answered = [(answer, read(content, **answer.options)) for answer in answers_to(content)]
    assert series in [values(data) for _, data in answered]
    with pytest.raises(SystemExit):
        cli.main(["info", str(path)])
    message = capsys.readouterr().err
    for answer, data in answered:
        assert as_flags(answer.options) in message
        with pytest.raises(SystemExit):
            cli.main(["info", str(path), "--json", *shlex.split(as_flags(answer.options))])
        assert json.loads(capsys.readouterr().out)["fingerprint"] == data.fingerprint


@pytest.mark.parametrize(("way", "expected"), [("mean", [1, 4, 3]), ("first", [1, 2, 3]), ("last", [1, 6, 3])])
def test_repeated_times(way, expected):
    data = read("time,v / 1,1 / 2,2 / 3,3 / 2,6", repeated=way)
    assert values(data) == [expected]
    assert any("left out 1 row" in note for note in data.notes)


def test_all_that_is_left_out_or_filled_is_reported():
    content = "Title of it / name,t0,t1,t2,MIN / a,1,x,3,1 / b,,,, / c,4,-1,6,4"
    data = read(content, missing=["x", "-1"], empty="drop", skip=["MIN"])
    assert (values(data), data.names.tolist(), data.facts["gaps filled"]) == ([[1, 2, 3], [4, 5, 6]], ["a", "c"], 2)
    assert all(words in " ".join(data.notes) for words in ("Title of it", "'x'", "of -1", "Row 4", "Left out MIN"))


def test_a_named_encoding_is_obeyed_or_refused_and_a_found_one_is_reported():
    content = "label,t0,t1\ncafé,1,2\n".encode() + "café,3,4\n".encode("cp1252")
    with pytest.raises(tsviz.InputError, match="not all utf-8"):
        read(content, encoding="utf-8")
    assert "windows-1252" in read("label,t0,t1\ncafé,1,2\n".encode("cp1252")).notes[0]


def test_a_test_file_is_read_as_its_training_file_was():
    train, test = (
        upload("a.csv", "1,5,9,8\n2,7,3,6\n1,4,2,1\n2,9,9,3\n1,8,1,5\n1,3,5,7\n"),
        upload("b.csv", "2,6,7,1\n"),
    )
    data = tsviz.load(train, test, layout="rows")
    assert (values(data)[-1], data.labels[-1]) == ([6, 7, 1], "2")


def test_a_role_changed_in_the_preview_is_obeyed():
    content = "name,site,t0,t1,t2 / a,x,1,2,3 / b,x,4,5,6 / c,y,7,8,9"
    preview = read(content).preview
    assert preview.roles == ["id", "label", "value", "value", "value"]
    assert values(read(content, **preview.with_role(2, "skip")))[0] == [2, 3]
    assert read(content, **preview.with_role(0, "label")).classes == ["a", "b", "c"]


def test_a_recipe_of_format_1_answers_a_new_question_by_its_fingerprint(tmp_path):
    (tmp_path / "x.csv").write_text("time,v\n0,1\n1,-999\n2,3\n")
    data = tsviz.load(tmp_path / "x.csv", missing="none")
    fields = json.loads(Recipe.of(studies.overview, data, {}).drawn_as(figures.balance, {}).to_json()) | {"format": 1}
    fields["data"] |= {"load": {"source": "x.csv"}, "fingerprint": data.rough_fingerprint}
    (tmp_path / "recipe.json").write_text(json.dumps(fields))
    assert values(tsviz.run_recipe(tmp_path / "recipe.json").result.data) == [[1, -999, 3]]


def observations(slip=("", "")):
    """Four series of nine days in two classes, with one replacement made in the first row."""
    rows = [f"s{k},2024-01-0{day},{k + day / 8},{'rest' if k < 2 else 'run'}" for k in range(4) for day in range(1, 10)]
    return "\n".join(["id,time,value,class", rows[0].replace(*slip), *rows[1:]])


def test_a_slip_in_the_first_row_does_not_make_it_a_title():
    with pytest.raises(tsviz.InputError, match=r"Row 2 has 'about 0\.125' in value"):
        read(observations(("0.125", "about 0.125")))


def test_a_slip_in_one_class_cell_does_not_make_a_series():
    assert values(read(observations(("rest", "REST")))) == values(read(observations()))
    with pytest.raises(Question):
        read(observations(("rest", "rest.")))


@pytest.mark.parametrize("cell", ["{} kg", "${}", "{}%"])
def test_a_column_with_units_in_its_cells_is_asked_about(cell):
    rows = "".join(f"2024-01-{day:02},{cell.format(day * 1.5)},{day % 7 / 4}\n" for day in range(1, 30))
    with pytest.raises(Question, match=r"1\.5.*' in weight"):
        read("date,weight,cost\n" + rows)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("t2,t0,t3,t1", [1.5, 3.5, 0.5, 2.5]),
        ("t11,t12,t1,t2", [0.5, 1.5, 2.5, 3.5]),
        ("lag4,lag3,lag2,lag1", [0.5, 1.5, 2.5, 3.5]),
    ],
)
def test_shuffled_points_are_ordered_but_months_may_wrap_and_lags_count_down(names, expected):
    assert values(read(f"label,{names}\na,0.5,1.5,2.5,3.5\nb,1.5,0.5,2,4\n"))[0] == expected
