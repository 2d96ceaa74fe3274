"""The app in a real browser."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page
from sklearn.manifold import TSNE

import tsviz
from benchmarks import peers
from benchmarks.driver import APP, Server, chromium, first_picture, serving, settle, visit
from benchmarks.timing import Row, duration, named_walks, once, race, ratio_row
from tsviz.data.archive import on_disk

BARE = Path(__file__).with_name("bare_page.py")
_PAGES = (
    "Align",
    "Anatomy",
    "Embedding",
    "Noise",
    "Classify",
    "Tune",
    "Benchmark",
    "Cluster",
    "Outliers",
    "Search",
    "Label",
)
_WARM_UP_SECONDS = 30
_BARE_CHARTS = 7, 2  # Align draws seven panels in two figures
# From the release of the mouse until every chart holds new data and has been painted.
_WATCH = """() => {
    const charts = () => [...document.querySelectorAll('.js-plotly-plot')];
    const before = charts().map(chart => chart._fullData);
    const fresh = () => charts().filter(c => c._fullData && !before.includes(c._fullData)).length == before.length;
    window.repaint = new Promise(resolve => addEventListener('pointerup', ({timeStamp}) => {
        const poll = () => requestAnimationFrame(fresh() ? () => resolve(performance.now() - timeStamp) : poll);
        poll();
    }, {once: true, capture: true}));
}"""


def _repaint_seconds(page: Page, share: float) -> float:
    track = page.get_by_test_id("stSlider").filter(has_text="alpha").bounding_box()
    assert track
    settle(page)
    page.wait_for_timeout(400)
    page.evaluate(_WATCH)
    page.mouse.click(track["x"] + share * track["width"], track["y"] + 0.7 * track["height"])
    return page.evaluate("window.repaint") / 1000


def _repaints(browser: Browser, app: Server) -> Iterator[Row]:
    with serving(BARE) as bare:
        pages = [visit(browser, app.url(data=named_walks(40, 512)), 2)]
        pages += [visit(browser, bare.url(charts=count), count) for count in _BARE_CHARTS]
        times = [[_repaint_seconds(page, share) for page in pages] for share in np.linspace(0.3, 0.9, 15)]
        for page in pages:
            page.close()
    ours, *theirs = np.median(times, axis=0)
    for count, seconds in zip(_BARE_CHARTS, theirs, strict=True):
        yield ratio_row("Slider release to repaint, length 512", ours, {f"{count} bare charts": seconds}, 1 / 1.5)


def _start(browser: Browser, script: Path) -> None:
    with serving(script) as server:
        visit(browser, server.url()).close()


def _url(app: Server, title: str, **view: str) -> str:
    return app.url("" if title == "Align" else title, **view)


def _seconds_to_picture(browser: Browser, url: str) -> float:
    with browser.new_page() as page:
        began = time.perf_counter()
        page.goto(url)
        first_picture(page)
        seconds = time.perf_counter() - began
    time.sleep(1)  # for the server to notice, and stop refining
    return seconds


def _first_pictures(browser: Browser, app: Server) -> Iterator[Row]:
    name = "Fish" if "Fish" in on_disk() else named_walks(350, 463)  # its size; never a download
    urls = {title: _url(app, title, data=name) for title in ("Dataset", *_PAGES)}
    times = [[_seconds_to_picture(browser, url) for url in urls.values()] for _ in range(3)]
    dataset, *others = np.min(times, axis=0)
    for title, seconds in zip(_PAGES, others, strict=True):
        yield ratio_row(f"{title}'s first picture, {name}", seconds, {"the Dataset page": dataset}, 1 / 1.5)


def _fresh_install(browser: Browser) -> Iterator[Row]:
    """With no compiled kernel on disk. Each one that is compiled leaves a file."""
    with tempfile.TemporaryDirectory() as kernels, browser.new_page() as page:
        began = time.perf_counter()
        with serving(NUMBA_CACHE_DIR=kernels) as app:
            page.goto(app.url())
            first_picture(page)
            first = time.perf_counter() - began
            settle(page, 2)
            whole = time.perf_counter() - began
            yield ratio_row("Fresh install to first chart", first, {"its whole first screen": whole}, 2)
            time.sleep(max(0, began + first + _WARM_UP_SECONDS - time.perf_counter()))
            compiled = set(Path(kernels).rglob("*.nbc"))
            for title in _PAGES:
                visit(browser, _url(app, title)).close()
            late = len(set(Path(kernels).rglob("*.nbc")) - compiled)
    yield {
        "Work": f"Kernels that default pages lack {duration(_WARM_UP_SECONDS)} later",
        "tsviz": str(late),
        "Target": "0" + (", missed" if late else ""),
    }


def _aeon_map(series: np.ndarray) -> None:
    distances = np.asarray(peers.aeon_matrix(series, None, "dtw")())
    TSNE(metric="precomputed", init="random", random_state=0).fit(np.sqrt(distances))


def rows() -> Iterator[Row]:
    with chromium() as browser:
        bare = {"a one-chart app": partial(_start, browser, BARE)}
        yield race("Start to first chart", partial(_start, browser, APP), bare, 1 / 2)
        yield from _fresh_install(browser)
        with serving() as app:
            yield from _repaints(browser, app)
            yield from _first_pictures(browser, app)
            # Both sides import and compile on a small set first.
            visit(browser, app.url("Embedding"), 3).close()
            _aeon_map(tsviz.load("GunPoint").series)
            name = "OSULeaf" if "OSULeaf" in on_disk() else named_walks(442, 427)  # its size; never a download
            ours = once(lambda: visit(browser, app.url("Embedding", data=name), 3).close())
            theirs = {"aeon's DTW and one t-SNE": once(partial(_aeon_map, tsviz.load(name).series))}
            yield ratio_row(f"Embedding page, three measures, {name}", ours, theirs, 4)
