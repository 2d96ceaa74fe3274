"""The app in a real browser."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser
from sklearn.manifold import TSNE

import tsviz
from benchmarks import peers
from benchmarks.driver import APP, chromium, serving, visit
from benchmarks.timing import Row, named_walks, once, ratio_row

BARE = Path(__file__).with_name("bare_page.py")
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


def _repaint_seconds(browser: Browser, url: str, charts: int) -> float:
    page, times = visit(browser, url, charts), []
    track = page.get_by_test_id("stSlider").filter(has_text="alpha").bounding_box()
    assert track
    for share in np.linspace(0.3, 0.9, 12):
        page.wait_for_timeout(400)
        page.evaluate(_WATCH)
        page.mouse.click(track["x"] + share * track["width"], track["y"] + 0.7 * track["height"])
        times.append(page.evaluate("window.repaint") / 1000)
    page.close()
    return statistics.median(times)


def _start_seconds(browser: Browser, script: Path) -> float:
    def start() -> None:
        with serving(script) as server:
            visit(browser, server.url()).close()

    return min(once(start) for _ in range(3))


def _aeon_map(series: np.ndarray) -> None:
    distances = np.asarray(peers.aeon_matrix(series, None, "dtw")())
    TSNE(metric="precomputed", init="random", random_state=0).fit(np.sqrt(distances))


def rows() -> Iterator[Row]:
    with chromium() as browser:
        starts = [_start_seconds(browser, script) for script in (APP, BARE)]
        yield ratio_row("Start to first chart", starts[0], {"a one-chart app": starts[1]}, 1 / 2)
        with serving() as app, serving(BARE) as bare:
            ours = _repaint_seconds(browser, app.url(data=named_walks(40, 512)), 2)
            for charts in 7, 2:  # Align draws seven panels in two figures
                theirs = {f"{charts} bare charts": _repaint_seconds(browser, bare.url(charts=charts), charts)}
                yield ratio_row("Slider release to repaint, length 512", ours, theirs, 1 / 1.5)
            # Both sides import and compile on a small set first.
            visit(browser, app.url("Embedding"), 3).close()
            _aeon_map(tsviz.load("GunPoint").series)
            ours = once(lambda: visit(browser, app.url("Embedding", data="OSULeaf"), 3).close())
            theirs = {"aeon's DTW and one t-SNE": once(partial(_aeon_map, tsviz.load("OSULeaf").series))}
            yield ratio_row("Embedding page, three measures, OSULeaf", ours, theirs, 4)
