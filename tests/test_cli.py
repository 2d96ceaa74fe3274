"""The command line gives what Python gives."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from samples import waves, write_rows

import tsviz
from tsviz import cli


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("a.csv", "b.csv")):
        write_rows(tmp_path / name, *waves(30, seed=seed, noise=1))

    def run(line, code=0):
        with pytest.raises(SystemExit) as stopped:
            cli.main(line.split())
        printed = capsys.readouterr()
        assert (stopped.value.code or 0) == code, printed.err
        return json.loads(printed.out) if "--json" in line else printed.err if code == 2 else printed.out

    return run


@pytest.mark.parametrize(
    ("line", "call"),
    [
        (
            "align a.csv --pair 1 4 -m mpdtw:alpha=0.02,length=30 -z",
            lambda data: tsviz.studies.compare(data.normalised(), tsviz.MPDTW(alpha=0.02, length=30), (1, 4)),
        ),
        ("tune a.csv -m dtw -p window=0,0.5", lambda data: tsviz.tune(data, "dtw", {"window": [0, 0.5]})),
        ("embed a.csv -m dtw --method mds", lambda data: tsviz.embed(data, "dtw", "mds")),
        ("noise a.csv -m dtw --level 3 --repeats 2", lambda data: tsviz.noise(data, "dtw", levels=[3], repeats=2)),
        ("noise a.csv -m dtw --kind all", lambda data: tsviz.studies.stress(data, "dtw")),
        (
            "benchmark a.csv b.csv --tuned -m dtw -m erp",
            lambda data: tsviz.benchmark([data, "b.csv"], ["tuned-dtw", "tuned-erp"]),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_study_prints_json_and_writes_its_figure_and_recipe(run, line, call, tmp_path):
    printed = run(f"{line} --json -o figure.svg -o table.tex --recipe recipe.json")
    assert printed["rows"] == call(tsviz.load("a.csv")).rows() == run("run recipe.json --json")["rows"]
    assert printed["summary"] in run(line)
    assert "<svg" in (tmp_path / "figure.svg").read_text()
    assert "toprule" in (tmp_path / "table.tex").read_text()


def test_classify_and_info(run):
    expected = tsviz.classify(tsviz.load("a.csv", seed=2), "dtw", 3).predictions.tolist()
    assert run("classify a.csv -m dtw -k 3 --seed 2 --json")["predictions"] == {"DTW": expected}
    assert run("info a.csv --json")["classes"] == {"a": 10, "b": 10, "c": 10}
    assert "a (10), b (10), c (10)" in run("info a.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info missing.csv", "no such file"),
        ("align a.csv -m dtw:window=2.5", "from 0 to 1"),
        ("align a.csv -m dwt", "Choose from: dtw"),
        ("align a.csv --pair 0 99", "no series 99"),
        ("align a.csv -o figure.doc", ".pdf"),
        ("benchmark", "nothing to compare"),
        ("run a.csv", "not a tsviz recipe"),
        ("reproduce GunPiont", "Nearest: GunPoint"),
        ("noise a.csv --kind all --level 3", "--severity"),
    ],
)
def test_bad_input_exits_with_2(run, line, message):
    assert message in run(line, code=2)


def test_a_failed_dataset_exits_with_1(run):
    printed = run("benchmark a.csv missing.csv -m dtw --json", code=1)
    assert [row["dataset"] for row in printed["rows"]] == ["a"]
    assert printed["failures"][0]["dataset"] == "missing.csv"


def test_cache(run, monkeypatch, tmp_path):
    monkeypatch.setenv("TSVIZ_CACHE_DIR", str(tmp_path / "cache"))
    run("classify GunPoint -m dtw")
    assert run("cache --json")["entries"] == 1
    assert run("cache clear --json")["entries"] == 0


def test_reproduce(run, tmp_path):
    findings = run("reproduce GunPoint ItalyPowerDemand -o out --json")
    assert "equal to three decimals on 2 of 2" in next(
        line for line in next(iter(findings.values())) if line.startswith("shapeDTW")
    )
    assert {"report.md", "fig09_critical_difference.pdf"} < {path.name for path in (tmp_path / "out").iterdir()}


def test_options_may_come_before_the_command_and_be_named_like_one(run):
    expected = run("noise a.csv -m dtw --repeats 1 --json")
    assert run("--json noise a.csv -m dtw --repeats 1 --kind noise") == expected
    assert run("--name tune info a.csv --json")["name"] == "tune"


def test_the_summary_is_the_chosen_post_hoc_tests(run):
    assert "Nemenyi" in run("benchmark --published table1 --post-hoc nemenyi --json")["summary"]
    run("benchmark a.csv b.csv -m dtw -m erp --post-hoc nemenyi --recipe recipe.json")
    assert "Nemenyi" in run("run recipe.json --json")["summary"]


@pytest.mark.parametrize(
    ("line", "opened"),
    [
        ("--headless", False),
        ("--address 127.0.0.1", False),
        ("--address 0.0.0.0", True),
        ("--server.address 0.0.0.0", True),
        ("--address 0.0.0.0 --server.allowedHosts=lab.example", False),
    ],
)
def test_any_host_name_is_allowed_only_when_serving_others(run, monkeypatch, line, opened):
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr("sys.argv", [])
    run(line)
    assert ("--server.allowedHosts=*" in sys.argv) == opened


@pytest.mark.parametrize("command", cli.commands.commands.values(), ids=list(cli.commands.commands))
def test_no_reading_option_takes_the_name_of_a_commands_own(command):
    flags = [flag for parameter in command.params for flag in parameter.opts]
    assert len(flags) == len(set(flags))


def test_greek_reaches_a_pipe_in_windows_encoding(tmp_path):
    path = write_rows(tmp_path / "a.csv", *waves(classes=("άλφα", "βήτα")))
    command = [sys.executable, "-m", "tsviz", "info", str(path)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "άλφα (12), βήτα (12)" in printed.decode()


def test_wildcards_are_expanded_on_windows(run, monkeypatch, capsys):
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("sys.argv", ["tsviz", "benchmark", "*.csv", "-m", "dtw", "--json"])
    with pytest.raises(SystemExit):
        cli.main()
    assert sorted(row["dataset"] for row in json.loads(capsys.readouterr().out)["rows"]) == ["a", "b"]
