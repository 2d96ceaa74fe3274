import os
import socket
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import tsviz
from benchmarks import driver
from tsviz.studies import warm_up

settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

ARCHIVE = os.environ.get("TSVIZ_DATA")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test touches the user's cache or results, sees their datasets unasked, or reaches the network."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        patch.setenv("TSVIZ_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TSVIZ_RESULTS", str(tmp_path_factory.mktemp("results")))
        patch.setenv("TSVIZ_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        for name in "TSVIZ_DATA", "TSVIZ_PLUGINS", "TSVIZ_CACHE_MB", "TSVIZ_THREADS":
            patch.delenv(name, raising=False)
        patch.setattr(warm_up, "start", lambda: None)  # its thread would run on into other tests
        yield


@pytest.fixture(autouse=True)
def registry_restored():
    before = dict(tsviz.measures.base.REGISTRY)
    yield
    tsviz.measures.base.REGISTRY.clear()
    tsviz.measures.base.REGISTRY.update(before)


@pytest.fixture
def archive(monkeypatch):
    if not ARCHIVE:
        pytest.skip("TSVIZ_DATA does not point to a folder of UCR datasets")
    monkeypatch.setenv("TSVIZ_DATA", ARCHIVE)

    def load(name):
        if not (Path(ARCHIVE) / name).is_dir():
            pytest.skip(f"{name} is not under TSVIZ_DATA")
        return tsviz.load(name)

    return load


@pytest.fixture(scope="session")
def gunpoint(isolated):
    return tsviz.load("GunPoint")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def site(isolated):
    if not driver.browser_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium on PATH or in TSVIZ_BROWSER")
    with driver.serving() as server, driver.chromium() as browser:
        yield server, browser


@pytest.fixture
def visit(site):
    server, browser = site
    pages = []

    def visit(title="", charts=1, width=1366, **view):
        pages.append(driver.visit(browser, server.url(title, **view), charts, viewport={"width": width, "height": 900}))
        return pages[-1]

    yield visit
    for page in pages:
        assert page.get_by_test_id("stException").count() == 0
        page.close()
