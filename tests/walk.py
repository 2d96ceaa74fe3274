"""A seeded random walk over the app. The tests take a few steps; for a long run: python tests/walk.py 2000"""

import json
import logging
import os
import random
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from samples import HOSTILE, waves, write_long, write_rows
from streamlit.testing.v1 import AppTest

from tsviz.compute import cache
from tsviz.ui import outputs
from tsviz.ui.fast_repaint import for_screen

ROOT = Path(__file__).parents[1]
PAGES = ["app.py", *sorted(f"pages/{path.name}" for path in ROOT.glob("pages/*.py"))]
KINDS = {
    "plain": lambda path: write_rows(path, *waves(30, classes=HOSTILE, noise=1)),
    "one_class": lambda path: write_rows(path, *waves(8, classes="a")),
    "fifty_classes": lambda path: write_rows(path, *waves(100, 20, [f"c{k}" for k in range(50)])),
    "two_series": lambda path: write_rows(path, *waves(2)),
    "constant": lambda path: write_rows(path, np.ones((9, 12)) * 0.1, "abcabcabc"),
    "tiny": lambda path: write_rows(path, [[0.5, 1.5, 2.5], [0.1], [0.2, 0.3], [0.4]] * 2, "aabbaabb"),
    "unequal": lambda path: write_rows(path, *waves(15, ragged=True)),
    "channels": lambda path: write_long(path, *waves(12, channels=3, ragged=True)),
    "no_labels": lambda path: write_rows(path, waves(10)[0]),
    "recording": lambda path: _write_recording(path),
}
TYPED = ["", "", "12", "1D", "2h", "peaks", "0", "-3", "1e9", "<b>$x_$", "=1+1", "0.2"]
_WIDGETS = (
    "button",
    "toggle",
    "slider",
    "select_slider",
    "number_input",
    "selectbox",
    "multiselect",
    "button_group",
    "text_input",
)
# What is downloaded, or takes minutes.
AVOIDED = ("(download)", "bake-off", "MiniRocket", "WEASEL", "BOSS", "ResNet", "Use Beef", "All on disk", "in full")
# What makes a dataset that only its own visitor has, so that no address brings it back.
AVOIDED += ("as a dataset", "as classes")
_LEADS_TO = {"in Align": "app.py", "in Anatomy": "pages/Anatomy.py"}
COMPARED = Counter()  # how often each figure was held against Python's


def _write_recording(path):
    hours = pd.date_range("2024-05-01", periods=24 * 12, freq="h", name="time")
    load = np.sin(hours.hour.to_numpy() * np.pi / 12) + np.random.default_rng(0).normal(size=len(hours)) / 10
    path.parent.mkdir(parents=True)
    pd.Series(load, hours, name="load").drop(hours[50:53]).to_csv(path)


def write_kinds(folder):
    for name, write in KINDS.items():
        write(folder / name / "data.csv")


def open_app(page="app.py", **view):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
    app.query_params.update(view)
    return app.switch_page(page).run()


def control(app, label):
    """The one widget whose label starts so, or the topmost."""
    return next(widget for kind in _WIDGETS for widget in app.get(kind) if widget.label.startswith(label))


def charts(app):
    """What is drawn, apart from measured times."""
    drawn = [json.loads(each.proto.spec) for each in app.get("plotly_chart") if not each.proto.id.endswith("timing")]
    for chart in drawn:
        chart["layout"]["meta"].pop("live", None)  # which depends on the stops that this visitor has typed
    return [json.dumps(chart, ensure_ascii=False) for chart in drawn]


def _choices(widget):
    if "ataset" in widget.label:
        return [option for option in widget.options if option in KINDS] or [None]
    return [option for option in widget.options if not any(word in option for word in AVOIDED)]


def _change(widget, draw):
    if widget.type == "button":
        widget.click()
    elif widget.type == "toggle":
        widget.set_value(not widget.value)
    elif widget.type == "text_input":
        widget.set_value(draw.choice(TYPED))
    elif widget.type == "slider":
        steps = round((widget.max - widget.min) / widget.step)
        place = draw.choice([0, steps, draw.randint(0, steps), draw.randint(0, steps)])
        widget.set_value(type(widget.value)(min(widget.max, round(widget.min + place * widget.step, 9))))
    elif widget.type == "number_input":
        empties = [None] * 3 * bool(widget.proto.placeholder)
        typed = max(widget.min or 0, 0) + draw.choice([0, 1, 2, 7])
        typed = typed if widget.max is None else min(widget.max, typed)
        widget.set_value(draw.choice([*empties, typed if isinstance(widget.value, float) else int(typed)]))
    else:
        # AppTest takes values and formats them, but lists only the formatted ones.
        several, options = widget.type == "multiselect", [each for each in _choices(widget) if each]
        picked = draw.sample(options, min(len(options), draw.choice([0, 1, 2, 2, 3, 4]) if several else 1))
        widget.root.session_state["$$STREAMLIT_INTERNAL_KEY_TESTING"][widget.id] = str
        widget.set_value(picked if several else picked[0])


def _widgets(block):
    usable = (widget for kind in _WIDGETS for widget in block.get(kind) if not widget.disabled)
    return [widget for widget in usable if not any(word in widget.label for word in AVOIDED)]


def _traces(figure):
    return json.loads(for_screen(figure, 1000).to_json())["data"]


def in_python(recipe):
    """The figure by the Python that its Export menu shows, with nothing taken from the cache."""
    names = {}
    with cache.bypassed():
        exec(recipe.to_python().rpartition("tsviz.save")[0], names)
    return names["figure"]


def checked_visit(page, view):
    """A new visitor's page, each of whose figures must be the one that Python makes."""
    with mock.patch.object(outputs, "export_menu", wraps=outputs.export_menu) as menus:
        app = open_app(page, **view)
    assert not app.exception, (page, view, app.exception[0].value)
    shown = {each.proto.id.rpartition("-figure.")[2]: json.loads(each.proto.spec) for each in app.get("plotly_chart")}
    for _, recipe, name in (call.args for call in menus.call_args_list):
        if recipe and name != "timing":
            assert shown[name]["data"] == _traces(in_python(recipe)), (name, page, view)
            COMPARED[name] += 1
    return app


def _page_after(button, page):
    return next((script for words, script in _LEADS_TO.items() if words in button), page)


def walk(steps, seed):
    """Yields the number of charts at each step. They must be what a new visitor gets from the same address."""
    draw, page = random.Random(seed), "app.py"
    app = open_app(data="plain", datasets="plain,unequal")
    for step in range(steps):
        luck, action = draw.random(), "switch"
        if luck < 0.15:
            app.switch_page(page := draw.choice(PAGES))
        elif widgets := _widgets(app.main if luck < 0.6 else app.sidebar):
            widget = app.sidebar.selectbox[0] if luck > 0.88 and app.sidebar.selectbox else draw.choice(widgets)
            _change(widget, draw)
            action = widget.label
            page = _page_after(action, page)
        app.run()
        view = dict(app.session_state["view"])
        where = f"Seed {seed}, step {step}: {action} on {page} with {view}"
        assert not app.exception, f"{where}\n{app.exception[0].value}\n{''.join(app.exception[0].stack_trace)}"
        app.switch_page(page)
        if "Benchmark" not in page:  # which changes by itself while it runs
            assert charts(app) == charts(checked_visit(page, view)), where
        yield len(charts(app))


@contextmanager
def scratch_kinds():
    """For a long run outside pytest: the kinds of data, and neither the user's cache nor their results."""
    with tempfile.TemporaryDirectory() as scratch:
        write_kinds(Path(scratch, "data"))
        os.environ.update(TSVIZ_DATA=f"{scratch}/data", TSVIZ_CACHE_DIR=scratch, TSVIZ_RESULTS=scratch)
        yield


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with scratch_kinds():
        drawn = list(walk(int(sys.argv[1]), int([*sys.argv, 0][2])))
    print(f"{len(drawn):,} steps, {sum(drawn):,} charts, no traceback and none stale")
    print(f"{COMPARED.total():,} figures of {len(COMPARED)} kinds were as in Python")
