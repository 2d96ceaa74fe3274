"""Results as LaTeX tables."""

import os
import shutil
import subprocess

import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from samples import HOSTILE, waves

import tsviz
from tsviz import studies
from tsviz.benchmarking.published import Published
from tsviz.export import render

LABELS = ("≥ 5", "−1", "αβΩ", "Żółć ș", "中文", "😀", "a\x00\x1b\u202e", *HOSTILE)


def cells_of(item):
    lines = render(item, "tex").decode("ascii").splitlines()
    header, *body = (line.removesuffix(r" \\").split(" & ") for line in lines if line.endswith(r"\\"))
    return [dict(zip(header, row, strict=True)) for row in body]


def is_bold(cell):
    return cell.startswith(r"\textbf{")


def noisy(name, seed=0):
    series, labels = waves(30, seed=seed, noise=1)
    return tsviz.load(series, labels=labels, name=name)


def test_labels_are_inert():
    table = render([{"a_b": r"\input{x} 50% $a_$ & #"}, {"a_b": "[1] <b>"}], "tex").decode()
    assert r"\textbackslash{}input\{x\} 50\% \$a\_\$ \& \# \\" in table
    assert r"{[}1{]} \textless{}b\textgreater{} \\" in table


@pytest.mark.parametrize(
    ("label", "written"),
    [
        ("≥", r"{\ensuremath{\geq}}"),
        ("−", r"{\ensuremath{-}}"),
        ("e\u0301", r"{\'e}"),
        ("ạ", r"\d{a}"),
        ("a--b", "a-{}-b"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_characters(label, written):
    assert cells_of([{"label": label}]) == [{"label": written}]


def test_a_benchmark_marks_the_best_of_each_dataset_and_ends_with_mean_ranks():
    accuracies = {"A": {"p": 0.9, "q": 0.5, "r": 0.3}, "B": {"p": 0.9, "q": 0.7}, "C": {"p": 0.1, "q": 0.6, "r": 0.4}}
    rows = cells_of(tsviz.benchmark([], published=[Published("paper", accuracies)]))
    assert [list(row.values()) for row in rows] == [
        ["p", r"\textbf{0.900}", r"\textbf{0.900}", "0.100"],
        ["q", "0.500", r"\textbf{0.700}", "0.600"],
        ["r", "0.300", "--", r"\textbf{0.400}"],
        ["mean rank (2 datasets)", "2.250", r"\textbf{1.250}", "2.500"],
    ]


def test_a_benchmark_gives_the_tuned_settings_even_from_its_folder(tmp_path):
    datasets = [noisy("p"), noisy("q", 1)]
    result = tsviz.benchmark(datasets, ["3nn-euclidean", "tuned-dtw"], results=tmp_path)
    expected = [f"window={tsviz.tune(data, 'dtw').best.window:g}" for data in datasets]
    for each in result, tsviz.open_results(tmp_path):
        rows = cells_of(each)
        assert [name for name in rows[0] if "settings" in name] == ["DTW, tuned: settings"]
        assert [row["DTW, tuned: settings"] for row in rows] == [*expected, ""]


def test_over_resamples_the_most_frequent_setting_is_given():
    result = tsviz.benchmark([noisy("p")], ["tuned-dtw"], resamples=5)
    windows = [float(cell.learned.partition("=")[2]) for cell in result.cells]
    usual = max(windows, key=windows.count)
    assert cells_of(result)[0]["DTW, tuned: settings"] == f"window={usual:g} ({windows.count(usual)} of 5 splits)"


def test_a_leaderboard_marks_its_leaders_and_gives_tuned_settings(gunpoint):
    board = studies.leaderboard(gunpoint, ["ddtw", "ddtw", "euclidean", "tuned-dtw"])
    rows = {row["method"]: row for row in cells_of(board)}
    assert [name for name, row in rows.items() if is_bold(row["accuracy"])] == ["DDTW", r"DDTW \#2"]
    assert rows["DTW, tuned"]["tuned settings"] == f"window={board.results['DTW, tuned'].learned.window:g}"
    assert rows["Euclidean"]["tuned settings"] == "--"


def test_the_smallest_error_and_the_best_at_each_level_are_marked(gunpoint):
    for result, column, within, best in (
        (studies.truth_errors(gunpoint, count=2), "mean error", "strength", "min"),
        (tsviz.noise(gunpoint, ["dtw", "ddtw"], levels=[40, 0], repeats=1), "accuracy", "level", "max"),
    ):
        expected = result.table[column] == result.table.groupby(within, dropna=False)[column].transform(best)
        assert [is_bold(row[column]) for row in cells_of(result)] == list(expected)


def test_settings_are_not_rounded_and_test_accuracy_is_not_marked(gunpoint):
    rows = cells_of(tsviz.tune(gunpoint, "mpdtw", {"alpha": [0.0015, 0.0016]}, test=True))
    assert [row["alpha"] for row in rows] == ["0.0015", "0.0016"]
    assert any(is_bold(row["leave-one-out accuracy"]) for row in rows)
    assert not any(is_bold(row["test accuracy"]) for row in rows)


@pytest.mark.skipif(not (shutil.which("pdflatex") or os.environ.get("CI")), reason="pdflatex is not installed")
def test_tables_compile_whatever_their_characters(tmp_path):
    series, labels = waves(3 * len(LABELS), classes=LABELS)
    data = tsviz.load(series, labels=labels, name="≥ −1")
    codes = sorted({*range(0x500), *range(0x1E00, 0x1F00), *get_builtin_uni2latex_dict()})
    tables = {
        "classes": studies.overview(data),
        "board": studies.leaderboard(data, ["mpdtw:alpha=0.5", "paper-mpdtw"]),
        "ranks": tsviz.benchmark([data, noisy("[a]_é")], ["twe:penalty=2", "paper-mpdtw"]),
        "characters": [{"text": "x".join(map(chr, codes[k : k + 20]))} for k in range(0, len(codes), 20)],
    }
    for name, item in tables.items():
        tsviz.save(item, tmp_path / f"{name}.tex")
    inputs = r"\par".join(rf"\input{{{name}}}" for name in tables)
    page = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{inputs}\end{{document}}"
    run = subprocess.run(["pdflatex", "-halt-on-error", page], cwd=tmp_path, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-2000:]
