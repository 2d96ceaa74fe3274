"""Remakes the pictures in the docs. Run `python -m docs.screenshots` from the project's folder."""

from pathlib import Path

from PIL import Image

from benchmarks.driver import chromium, serving, visit

# Each picture's page, and how many charts that has.
PICTURES = {"align": ("", 2), "anatomy": ("Anatomy", 3), "classify": ("Classify", 3), "embedding": ("Embedding", 3)}

with serving() as server, chromium() as browser:
    for name, (title, charts) in PICTURES.items():
        page = visit(browser, server.url(title), charts)
        page.wait_for_timeout(1000)
        page.screenshot(path=(path := Path(__file__).with_name("images") / f"{name}.png"))
        Image.open(path).quantize(method=Image.Quantize.FASTOCTREE).save(path, optimize=True)
