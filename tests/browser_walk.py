"""The random walk in Chromium, with quick repeated clicks, Back, Forward and reload, and several visitors at once.

After each step the screen must come to show what a new visitor gets from its address, which must be Python's answer.
For a long run of 8 visitors with 50 steps each: python tests/browser_walk.py 50 8
"""

import json
import logging
import multiprocessing
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Error
from walk import AVOIDED, KINDS, ROOT, TYPED, checked_visit, scratch_kinds

sys.path.insert(0, str(ROOT))
from benchmarks import driver

PATIENCE_SECONDS = 60
_CLICKED = "[data-testid=stButton] button, [data-testid=stButtonGroup] button, [data-testid=stCheckbox] label, summary"
_DRAWN = """() => [...document.querySelectorAll('[class*=st-key-figure-] .js-plotly-plot')]
    .filter(chart => chart.offsetParent && !chart.closest('.st-key-figure-timing')).map(chart => chart.data ?? [])"""


def _numbers(traces):
    """Arrays stay as they were sent, but Plotly adds keys of its own to them."""
    values = [trace.get(axis) for trace in traces for axis in "xyz"]
    return [each["bdata"] if isinstance(each, dict) else each for each in values]


@cache
def _expected(url):
    address = urlsplit(url)
    page = f"pages{address.path}.py" if address.path.strip("/") else "app.py"
    app = checked_visit(page, dict(parse_qsl(address.query, keep_blank_values=True)))
    figures = [each.proto for each in app.get("plotly_chart") if "-figure." in each.proto.id]
    return [_numbers(json.loads(each.spec)["data"]) for each in figures if not each.id.endswith("timing")]


def _assert_shows_its_address(page, where):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        page.wait_for_timeout(300)  # for the last click to reach the server
        driver.settle(page, 0)
        assert not page.get_by_test_id("stException").count(), where
        if "/Benchmark" in page.url:  # which changes by itself while it runs
            return 0
        expected = _expected(page.url)
        if list(map(_numbers, page.evaluate(_DRAWN))) == expected:
            return len(expected)
        assert time.monotonic() < deadline, f"{where}: {page.url} shows something else"


def _any_of(page, selector, draw):
    found = page.locator(selector).filter(visible=True)
    wanted = [k for k, text in enumerate(found.all_inner_texts()) if not any(word in text for word in AVOIDED)]
    return found.nth(draw.choice(wanted or [0]))


def _click(selector, page, draw):
    """At one spot, up to four times, without waiting for the page."""
    target = _any_of(page, selector, draw)
    target.hover()
    for _ in range(draw.choice([1, 1, 2, 3, 4])):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(draw.choice([0, 40, 150]))


def _slide(page, draw):
    _any_of(page, "input[type=range]", draw).focus()
    for _ in range(draw.randint(1, 6)):
        page.keyboard.press(draw.choice(["ArrowLeft", "ArrowRight", "ArrowRight"]), delay=draw.choice([0, 100]))


def _choose(page, draw):
    _any_of(page, "[data-testid=stMain] :is([data-testid=stSelectbox], [data-testid=stMultiSelect])", draw).click()
    page.get_by_role("option").first.wait_for()
    _any_of(page, "[role=option]", draw).click()
    page.keyboard.press("Escape")


def _change_dataset(page, draw):
    name = draw.choice(list(KINDS))
    page.get_by_test_id("stSidebar").get_by_role("combobox", name="Dataset").fill(name)
    page.get_by_role("option", name=name).first.click()


def _type(page, draw):
    field = _any_of(page, "[data-testid=stTextInput] input, [data-testid=stNumberInput] input", draw)
    field.fill(draw.choice(TYPED if field.get_attribute("type") == "text" else ["", "2", "3", "7"]))
    field.press("Enter")


def _go_back(page, draw):
    for _ in range(draw.choice([1, 1, 2])):
        page.go_back()
        if page.url == "about:blank":
            page.go_forward()


ACTIONS = {
    "click": (6, partial(_click, _CLICKED)),
    "menu": (4, partial(_click, ".st-key-menu a")),
    "slide": (2, _slide),
    "choose": (2, _choose),
    "dataset": (2, _change_dataset),
    "type": (2, _type),
    "back": (2, _go_back),
    "forward": (1, lambda page, _: page.go_forward()),
    "reload": (1, lambda page, _: page.reload()),
}


def browser_walk(browser, url, steps, seed):
    """Counts the actions that were taken, and the figures that were checked."""
    draw, done = random.Random(seed), Counter()
    page = driver.visit(browser, url, viewport={"width": 1366, "height": 900})
    page.set_default_timeout(5_000)
    for step in range(steps):
        names = draw.choices(list(ACTIONS), [weight for weight, _ in ACTIONS.values()], k=draw.choice([1, 1, 2]))
        for name in names:
            with suppress(Error):  # this page has no such control, or has just replaced it
                ACTIONS[name][1](page, draw)
                done[name] += 1
        done["figures"] += _assert_shows_its_address(page, f"Seed {seed}, step {step}, after {names}")
    page.close()
    return done


def _as_a_visitor(url, steps, seed):
    logging.disable(logging.WARNING)
    with driver.chromium() as browser:
        return browser_walk(browser, url, steps, seed)


if __name__ == "__main__":
    steps, visitors, first_seed = map(int, [*sys.argv, 0][1:4])
    spawning = multiprocessing.get_context("spawn")
    with scratch_kinds(), driver.serving() as server, ProcessPoolExecutor(visitors, spawning) as pool:
        url = server.url(data="plain", datasets="plain,unequal")
        walks = [pool.submit(_as_a_visitor, url, steps, first_seed + k) for k in range(visitors)]
        for each in walks:
            print(each.exception() or dict(each.result()))
    sys.exit(any(each.exception() for each in walks))
