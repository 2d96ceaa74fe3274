"""Each feature through Python, the command line and the page, at its usual size and at ten times that."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from playwright.sync_api import Browser

import tsviz
from benchmarks.driver import SETTLE_MS, Server, chromium, serving, settle, visit
from benchmarks.timing import Row, duration, named_walks, once
from tsviz import studies
from tsviz.benchmarking.folders import default_folder
from tsviz.benchmarking.store import Store
from tsviz.data.archive import on_disk
from tsviz.measures import PAPER_MEASURES

_MANY = (200, 150), (2000, 150)  # GunPoint's size, and ten times as many series
_LONG = (4, 500), (4, 5000)
_RECORDINGS = (10, 10_000), (10, 100_000)


type CommandLine = list[str]


def _one_command(feature: str, name: str, folder: str) -> list[CommandLine]:
    return [[feature, name, "-o", f"{folder}/table.csv"]]


def _fit_then_predict(_feature: str, name: str, folder: str) -> list[CommandLine]:
    model = f"{folder}/model.tsviz"
    return [["fit", name, "-o", model], ["predict", model, f"{on_disk()[name]}/{name}_TEST.tsv"]]


class Feature(NamedTuple):
    """All with their defaults."""

    call: Callable[[Any], object]
    page: str
    sizes: tuple[tuple[int, int], ...] = _MANY
    view: tuple[tuple[str, str], ...] = ()
    commands: Callable[[str, str, str], list[CommandLine]] = _one_command


_FEATURES = {
    "info": Feature(studies.overview, "Dataset"),
    "align": Feature(studies.compare, "", _LONG),
    "lag": Feature(studies.lag, "", _LONG, (("align", "Lag"),)),
    "search": Feature(studies.recurrences, "Search", _RECORDINGS),
    "embed": Feature(studies.embed, "Embedding"),
    "cluster": Feature(studies.cluster, "Cluster"),
    "stability": Feature(studies.stability, "Cluster", view=(("cluster", "Compare measures"),)),
    "outliers": Feature(studies.outliers, "Outliers"),
    "classify": Feature(studies.leaderboard, "Classify"),
    "tune": Feature(studies.tune, "Tune"),
    "noise": Feature(studies.noise, "Noise"),
    "benchmark": Feature(lambda data: studies.benchmark([data]), "Benchmark"),
    "fit, predict": Feature(
        lambda data: tsviz.fit(data, "vote").label(data.series[data.test]), "Label", commands=_fit_then_predict
    ),
}


def _in_browser(browser: Browser, server: Server, feature: Feature, name: str) -> None:
    """Until the final result is shown, agreeing to the work if the page asks."""
    page = visit(browser, server.url(feature.page, data=name, datasets=name, **dict(feature.view)), 0)
    go_ahead = page.get_by_role("button", name="Run it in full")
    if feature.page == "Benchmark":
        page.get_by_role("button", name="Run the benchmark").click(timeout=SETTLE_MS)
        while len(Store(default_folder()).cells()) < len(PAPER_MEASURES):
            page.wait_for_timeout(50)
        done = page.get_by_role("button", name="CSV")
    else:
        done = page.locator("[class*=st-key-figure-] .js-plotly-plot")
    done.or_(go_ahead).first.wait_for(timeout=SETTLE_MS)
    if go_ahead.count():
        go_ahead.click()
        done.first.wait_for(timeout=SETTLE_MS)
    settle(page, 0)
    page.close()


def _by_command(lines: list[CommandLine]) -> None:
    for line in lines:
        subprocess.run([sys.executable, "-m", "tsviz", *line], check=True, capture_output=True)


def _afresh(work: Callable[[], object]) -> str:
    """Without the cells that an earlier benchmark stored."""
    for cell in default_folder().glob("*.json"):
        cell.unlink()
    return duration(once(work))


def rows() -> Iterator[Row]:
    warm_up = named_walks(60, 60)
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        server = stack.enter_context(serving())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        for command, feature in _FEATURES.items():
            feature.call(tsviz.load(warm_up))
            _in_browser(browser, server, feature, warm_up)
            for count, length in feature.sizes:
                name = named_walks(count, length)
                yield {
                    "Feature": command,
                    "Series × length": f"{count:,} × {length:,}",
                    "Python": _afresh(partial(feature.call, tsviz.load(name))),
                    "Command line": _afresh(partial(_by_command, feature.commands(command, name, folder))),
                    "Page": _afresh(partial(_in_browser, browser, server, feature, name)),
                }
