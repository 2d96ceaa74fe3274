"""Remakes the pictures in the docs. Run `python -m docs.screenshots` from the project's folder."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.driver import chromium, serving, slider_track, visit

FOLDER = Path(__file__).with_name("images")
# Each still picture's page, and how many charts that has.
STILLS = {"anatomy": ("Anatomy", 3), "classify": ("Classify", 3), "cluster": ("Cluster", 3), "search": ("Search", 2)}
FRAME_MS = 110
# A screenshot leaves the pointer out, so the page gets a ring that follows it.
_SHOW_POINTER = """() => {
    const ring = document.body.appendChild(document.createElement('div'));
    ring.style.cssText = `position: fixed; z-index: 9999999; pointer-events: none; width: 26px; height: 26px;
        margin: -13px; border: 3px solid #D55E00; border-radius: 50%; box-sizing: border-box`;
    addEventListener('pointermove', at => Object.assign(ring.style, {left: `${at.x}px`, top: `${at.y}px`}), true);
}"""


def picture_of(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def drag_alpha(page: Page) -> list[Image.Image]:
    """From 0, where MPDTW is DTW, to the far end and back."""
    left, right, height = slider_track(page, "mpdtw.alpha")
    page.evaluate(_SHOW_POINTER)
    page.mouse.move(left, height)
    page.mouse.down()
    frames = []
    for across in np.linspace(left, right, 20):
        page.mouse.move(across, height)
        page.wait_for_timeout(100)
        frames.append(picture_of(page))
    return [*frames, *frames[-2:0:-1]]


with serving() as server, chromium() as browser:
    for name, (title, charts) in STILLS.items():
        page = visit(browser, server.url(title), charts)
        page.wait_for_timeout(1000)
        picture_of(page).quantize(method=Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)
    page = visit(browser, server.url("", **{"mpdtw.alpha": 0}), 2, viewport={"width": 1280, "height": 780})
    page.wait_for_timeout(3000)  # for the drag's frames to arrive
    frames = drag_alpha(page)
    palette = frames[10].quantize(method=Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(FOLDER / "drag.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)
