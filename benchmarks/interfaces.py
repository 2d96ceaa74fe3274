"""Each feature through Python, the command line and the page, on a small and a large dataset."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from playwright.sync_api import Browser

import tsviz
from benchmarks.driver import Server, chromium, serving, settle, visit
from benchmarks.timing import Row, duration, named_walks, once
from tsviz import studies
from tsviz.benchmarking.folders import default_folder

# The call, the command's arguments and the page, all with their defaults.
_FEATURES: dict[str, tuple[Callable[[Any], object], list[str], str]] = {
    "info": (studies.overview, [], "Dataset"),
    "align": (studies.compare, [], ""),
    "embed": (studies.embed, [], "Embedding"),
    "noise": (studies.noise, [], "Noise"),
    "classify": (studies.leaderboard, [], "Classify"),
    "tune": (studies.tune, [], "Tune"),
    "benchmark": (lambda data: studies.benchmark([data]), [], "Benchmark"),
}


def _in_browser(browser: Browser, server: Server, title: str, name: str) -> None:
    page = visit(browser, server.url(title, data=name, datasets=name), 0)
    page.locator(".js-plotly-plot, button:has-text('Run ')").first.wait_for(timeout=300_000)
    if (go_ahead := page.get_by_role("button", name="Run it in full")).count():
        go_ahead.click()
    if title == "Benchmark":
        page.get_by_role("button", name="Run the benchmark").click()
        page.get_by_role("button", name="CSV").first.wait_for(timeout=300_000)
    settle(page, 0 if title == "Benchmark" else 1)
    page.close()


def _afresh(work: Callable[[], object]) -> str:
    """Without the cells that an earlier benchmark stored."""
    for cell in default_folder().glob("*.json"):
        cell.unlink()
    return duration(once(work))


def rows() -> Iterator[Row]:
    warm_up = named_walks(40, 60)
    sizes = (named_walks(60, 128), named_walks(400, 256))
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        server = stack.enter_context(serving())
        figure = f"{stack.enter_context(tempfile.TemporaryDirectory())}/figure.csv"
        for feature, (call, arguments, title) in _FEATURES.items():
            call(tsviz.load(warm_up))
            _in_browser(browser, server, title, warm_up)
            for name in sizes:
                command = [sys.executable, "-m", "tsviz", feature, name, *arguments, "-o", figure]
                yield {
                    "Feature": feature,
                    "Series × length": name.removeprefix("Walks").replace("x", " × "),
                    "Python": _afresh(partial(call, tsviz.load(name))),
                    "Command line": _afresh(partial(subprocess.run, command, check=True, capture_output=True)),
                    "Page": _afresh(partial(_in_browser, browser, server, title, name)),
                }
