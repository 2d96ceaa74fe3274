"""How closely Align's figure follows a slider that is being dragged."""

import itertools
import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.driver import chromium, serving, settle, slider_track, visit
from benchmarks.timing import Row, named_walks
from tsviz.data.archive import on_disk

TARGET = 30
_PANEL_PIXELS = 260, 120
# Counts the paints that showed another frame than the paint before.
_COUNT = """() => {
    const chart = () => document.querySelector('.st-key-figure-alignments .js-plotly-plot');
    let last = chart().dataset.frame;
    window.updates = 0;
    const count = () => {
        window.updates += chart().dataset.frame !== last;
        last = chart().dataset.frame;
        requestAnimationFrame(count);
    };
    count();
}"""
# The titles, and the corners of every line, as the overlay or as Plotly has drawn them.
_DRAWN = """([figure, live]) => {
    const chart = document.querySelector(`.st-key-figure-${figure} .js-plotly-plot`);
    const titles = [...chart.querySelectorAll(live ? '.frame > text' : '.annotation-text')];
    const drawn = live ? '.frame path[fill=none]:not([stroke-linecap])' : '.subplot path.js-line';
    const lines = [...chart.querySelectorAll(drawn)].filter(line => parseFloat(getComputedStyle(line).strokeWidth));
    const lift = -chart._fullLayout.yaxis._offset; // a title that wraps moves all panels down
    const strokes = lines.flatMap(line => {
        const onScreen = line.getScreenCTM(), origin = chart.getBoundingClientRect();
        const place = pair => new DOMPoint(...pair.split(',')).matrixTransform(onScreen);
        const clip = live ? line.closest('svg').viewBox.baseVal
            : chart.querySelector(`.nsewdrag[data-subplot=${line.closest('.subplot').classList[1]}]`).getBBox();
        return line.getAttribute('d').split('M').slice(1).map(stroke => ({
            corners: stroke.split('L').map(place).map(point => [point.x - origin.left, point.y - origin.top + lift]),
            panel: [[clip.x, clip.y + lift], [clip.x + clip.width, clip.y + clip.height + lift]],
        }));
    });
    return [titles.map(title => title.textContent).join(''), strokes];
}"""


def _inked(strokes: list[dict[str, Any]]) -> np.ndarray:
    """A point for every half pixel along the strokes, as far as their panels show them.

    Longer tick labels nudge a panel, so all are brought to one size and set in a row.
    """
    inked = []
    panels = list(dict.fromkeys(str(stroke["panel"]) for stroke in strokes))
    for stroke in strokes:
        low, high = np.array(stroke["panel"])
        place = [2 * panels.index(str(stroke["panel"])), 0]
        for start, end in itertools.pairwise(stroke["corners"]):
            shares = (np.linspace(start, end, 2 + int(2 * math.dist(start, end))) - low) / (high - low)
            inked.append((shares[((shares > 0) & (shares < 1)).all(axis=1)] + place) * _PANEL_PIXELS)
    return np.concatenate(inked)


def release_matches_last_frame(page: Page, figure: str = "alignments") -> bool:
    """Let go of the slider. Are the committed titles the frame's, and its lines the same to a pixel or two?"""
    from scipy.spatial import KDTree

    page.evaluate("new Promise(requestAnimationFrame)")
    live_titles, live_strokes = page.evaluate(_DRAWN, [figure, True])
    page.mouse.up()
    page.wait_for_function(f"!document.querySelector('.st-key-figure-{figure} .js-plotly-plot')?.dataset.frame")
    settle(page, 2)
    titles, strokes = page.evaluate(_DRAWN, [figure, False])
    live, committed = _inked(live_strokes), _inked(strokes)
    apart = max(KDTree(one).query(other)[0].max() for one, other in ((live, committed), (committed, live)))
    return bool(titles == live_titles and apart < 2)


def _drag(page: Page, name: str) -> Row:
    left, right, height = slider_track(page, name)
    page.mouse.move(right, height)
    page.mouse.down()
    page.evaluate("window.updates = 0")
    places = np.linspace(right, left, 25)  # so far apart that each is another stop
    began = time.perf_counter()
    moves = itertools.cycle([*places[1:], *places[-2::-1]])
    while time.perf_counter() < began + 3:
        page.mouse.move(next(moves), height)
    rate = page.evaluate("window.updates") / (time.perf_counter() - began)
    page.mouse.move(0.45 * left + 0.55 * right, height)
    return {
        "Slider": name,
        "Updates a second": f"{rate:.0f}" + (f", under {TARGET}" if rate < TARGET else ""),
        "Last frame is the committed figure": "yes" if release_matches_last_frame(page) else "no",
    }


def rows() -> Iterator[Row]:
    data = "BeetleFly" if "BeetleFly" in on_disk() else named_walks(40, 512)
    with chromium() as browser, serving() as app:
        for noisy, names in (0, ["epsilon", "alpha", "length", "window"]), (1, []):
            page = visit(browser, app.url(data=data, noisy=noisy), 2)
            page.evaluate(_COUNT)
            for name in [f"mpdtw.{name}" for name in names] or ["snr"]:
                yield {"Data": data} | _drag(page, name)
            page.close()
