"""Serving a Streamlit script and driving it in Chromium. The tests and the screenshots use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright

APP = Path(__file__).parents[1] / "app.py"
SETTLE_MS = 300_000
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_SETTLED = """charts => document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && ![...document.querySelectorAll('.stProgress')].some(bar => /Computing|Refining/.test(bar.textContent))
    && document.querySelectorAll('.js-plotly-plot .main-svg:first-child').length >= charts"""


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def url(self, page: str = "", **view: Any) -> str:
        return f"{self.address}/{page}?{urlencode(view)}"


def browser_path() -> str | None:
    return os.environ.get("TSVIZ_BROWSER") or next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path(), args=_QUIET)


@contextmanager
def serving(script: Path = APP, log: Any = subprocess.DEVNULL, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", str(script), *options, "--browser.gatherUsageStats=false"]
    with subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    raise RuntimeError(f"Streamlit exited with {process.returncode}")
                time.sleep(0.01)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def settle(page: Page, charts: int = 1) -> None:
    """Wait until the script has run, with no draft left to refine, and this many charts are drawn."""
    page.wait_for_function(_SETTLED, arg=charts, timeout=SETTLE_MS)


def first_picture(page: Page) -> None:
    """Wait until some chart shows data, be it provisional."""
    page.wait_for_selector(".js-plotly-plot .trace", state="attached", timeout=SETTLE_MS)


def slider_track(page: Page, name: str) -> tuple[float, float, float]:
    """The left and right end of a slider's track, and its height on screen. `name` is as in the address."""
    slider = page.locator(f".st-key-slider-{name.replace('.', '-')}")
    box, thumb = (each.bounding_box() for each in (slider, slider.locator("input[type=range]")))
    assert box and thumb
    return box["x"] + 6, box["x"] + box["width"] - 6, thumb["y"] + thumb["height"] / 2


def visit(browser: Browser, url: str, charts: int = 1, **options: Any) -> Page:
    """As a new visitor."""
    options.setdefault("viewport", {"width": 1366, "height": 768})
    page = browser.new_page(**options)
    page.goto(url)
    settle(page, charts)
    return page
