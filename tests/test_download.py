"""Downloads of datasets and of the bake-offs' results, against a mock on loopback."""

import hashlib
import json
import shutil
import ssl
import subprocess
import sys
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import tsviz
from tsviz.benchmarking.published import _bake_off
from tsviz.data import archive, download, load_named
from tsviz.version import __version__

CONTENT = b"@problemName Coffee\n@classLabel true a b\n@data\n" + b"1,2,3:a\n3,2,1:b\n" * 1000
RECORD = str(archive.aeon_tables()["tsc_zenodo"]["Coffee"])
TRAIN, TEST = "Coffee_TRAIN.ts", "Coffee_TEST.ts"
WEB_PAGE = b"<!DOCTYPE html>\n<html>\n<body>Please sign in</body>\n</html>\n"


def results_file(path):
    """Other numbers for each method. Car is in both bake-offs, ACSF1 in the later one, and Unlisted in neither."""
    datasets = ["Unlisted", "Car", "ACSF1", "Beef"]
    scores = np.random.default_rng(zlib.crc32(path.encode())).random((len(datasets), 3)).astype(str)
    if "2017" in path:
        scores[1, 2] = ""
    header = "folds:,0,1,2\n" if "2023" in path else ""
    return (header + "".join(f"{name},{','.join(row)}\n" for name, row in zip(datasets, scores, strict=True))).encode()


class Mock(BaseHTTPRequestHandler):
    """`server.faults` lists, by file name, what happens to the next requests for it. Later ones are served well."""

    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.asked.append(name)
        self.server.agents.add(self.headers["User-Agent"])
        faults = self.server.faults.get(name)
        with suppress(ConnectionError):  # the client may have given up
            (faults.pop(0) if faults else serve)(self, self.content())

    def content(self):
        if self.path.startswith("/results/PublishedResults/"):
            return results_file(self.path)
        if self.path != f"/api/records/{RECORD}":
            return CONTENT
        checksum = f"md5:{hashlib.md5(CONTENT).hexdigest()}"
        names = ("Coffee_eq_TRAIN.ts", TEST, TRAIN, "Coffee_nmv_TEST.ts")
        files = [{"key": name, "checksum": checksum, "links": {"self": f"{self.server.url}/{name}"}} for name in names]
        return json.dumps({"files": files}).encode()

    def begin(self, code, headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def serve(reply, content):
    reply.begin(200, {"Content-Length": len(content)})
    reply.wfile.write(content)


def trickle(reply, content):
    reply.begin(200, {"Content-Length": len(content)})
    for start in range(0, len(content), 700):  # 14 kB a second
        reply.wfile.write(content[start : start + 700])
        time.sleep(0.05)


def stay_silent(reply, content):
    reply.server.finished.wait()


def cut_off(reply, content):
    reply.begin(200, {"Content-Length": len(content)})
    reply.wfile.write(content[:-8])  # what is left still parses


def fall_silent(reply, content):
    cut_off(reply, content)
    stay_silent(reply, content)


def cut_off_with_no_length(reply, content):
    reply.begin(200, {})
    reply.wfile.write(content[:-30])


def alter(reply, content):
    serve(reply, content.replace(b"1,2,3", b"1,2,4", 1))


def show_web_page(reply, content):
    serve(reply, WEB_PAGE)


def refuse(reply, content):
    reply.send_error(403)


def busy_for(seconds):
    return lambda reply, content: reply.begin(429, {"Retry-After": seconds, "Content-Length": 0})


@contextmanager
def mirror(monkeypatch, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.faults, server.asked, server.agents, server.finished = {}, [], set(), threading.Event()
        monkeypatch.setenv("TSVIZ_MIRROR", server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()


@pytest.fixture(autouse=True)
def nothing_downloaded(monkeypatch, tmp_path):
    monkeypatch.setenv("TSVIZ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield
    _bake_off.cache_clear()


@pytest.fixture
def mock(monkeypatch):
    with mirror(monkeypatch) as server:
        yield server


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.6)


def on_disk():
    folder = archive.downloads_folder()
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


ONLY_COFFEE = ["Coffee", f"Coffee/{TEST}", f"Coffee/{TRAIN}"]


def test_the_catalogue_has_the_whole_archive():
    assert len(set(archive.ucr_names())) == 128
    assert set(archive.ucr_names()) < set(archive.names())
    assert set(archive.ucr_names()) <= set(archive.aeon_tables()["tsc_zenodo"])
    with pytest.raises(tsviz.InputError, match="Nearest: GunPoint"):
        tsviz.load("GunPiont")


def test_the_mirror_stands_in_for_both_sites_and_no_other(monkeypatch):
    monkeypatch.setenv("TSVIZ_MIRROR", "http://127.0.0.1:1/copy/")
    for site in download.ZENODO, download.RESULTS_SITE:
        assert download.mirrored(f"{site}/a/b.ts") == "http://127.0.0.1:1/copy/a/b.ts"
    assert download.mirrored("http://127.0.0.1:2/b.ts") == "http://127.0.0.1:2/b.ts"


def test_only_train_and_test_are_fetched_in_tsvizs_name_and_they_are_kept(mock):
    sizes = []
    assert load_named("coffee", sizes.append).series.tolist() == [[1, 2, 3], [3, 2, 1]] * 2000
    assert sizes[-1] == 2 * len(CONTENT)
    assert tsviz.load("Coffee").labels.tolist() == ["a", "b"] * 2000
    assert mock.asked == [RECORD, TRAIN, TEST]
    assert mock.agents == {f"tsviz/{__version__}"}
    assert on_disk() == ONLY_COFFEE


def test_a_slow_but_steady_link_finishes_and_shows_its_progress(mock, impatient):
    mock.faults[TEST] = [trickle]  # twice as long as a silence may last
    seen = []
    archive.fetch("Coffee", lambda size: seen.append((size, "Coffee" in archive.on_disk())))
    sizes, listed = zip(*seen, strict=True)
    assert list(sizes) == sorted(sizes)
    assert any(len(CONTENT) < size < 2 * len(CONTENT) for size in sizes)
    assert not any(listed)
    assert on_disk() == ONLY_COFFEE


@pytest.mark.parametrize("asked_seconds, longest_pause", [(1, 60), (3600, 1)])
def test_a_busy_server_is_asked_again_after_a_bounded_pause(mock, monkeypatch, asked_seconds, longest_pause):
    monkeypatch.setattr(download, "LONGEST_PAUSE_SECONDS", longest_pause)
    mock.faults[TRAIN] = [busy_for(asked_seconds)]
    started = time.monotonic()

    def give_up_in_the_end(size):
        assert time.monotonic() - started < 20

    archive.fetch("Coffee", give_up_in_the_end)
    assert time.monotonic() - started >= 1
    assert mock.asked == [RECORD, TRAIN, TRAIN, TEST]


@pytest.mark.parametrize(
    "faults, message",
    [
        ([stay_silent], "stopped answering. Try again"),
        ([fall_silent], "stopped answering. Try again"),
        ([cut_off], "cut off. Try again"),
        ([alter], f"{TEST} does not match its checksum. Try again"),
        ([refuse], r"refused the request \(HTTP 403\). Try again"),
        ([busy_for(0)] * (download.RETRIES + 1), "too busy.*in a few minutes"),
    ],
)
def test_a_failure_says_what_to_do_and_does_not_cost_the_file_that_arrived(
    mock, impatient, monkeypatch, faults, message
):
    monkeypatch.setattr(download, "LONGEST_PAUSE_SECONDS", 0)
    mock.faults[TEST] = list(faults)
    with pytest.raises(tsviz.InputError, match=f"{message}.*by hand.*TSVIZ_DATA"):
        tsviz.load("Coffee")
    assert "Coffee" not in archive.on_disk()
    archive.fetch("Coffee")
    assert mock.asked.count(TRAIN) == 1
    assert on_disk() == ONLY_COFFEE


@pytest.mark.parametrize(
    "fault, message", [(refuse, "checksums.*HTTP 403.*TSVIZ_MIRROR"), (show_web_page, "does not list.*Sign in")]
)
def test_without_checksums_nothing_is_fetched_or_deleted(mock, fault, message):
    mock.faults = {RECORD: [serve, fault], TEST: [cut_off]}
    for expected in "cut off", message:
        with pytest.raises(tsviz.InputError, match=expected):
            archive.fetch("Coffee")
    archive.fetch("Coffee")
    assert mock.asked == [RECORD, TRAIN, TEST, RECORD, RECORD, TEST]


@pytest.mark.parametrize("fetch, name", [(tsviz.load, "Coffee"), (tsviz.published, "bakeoff2017")])
def test_no_connection_is_called_that(fetch, name):
    with pytest.raises(tsviz.InputError, match=r"no connection.*Go online.*by hand"):
        fetch(name)  # from the suite's dead mirror


def test_a_mirror_that_is_no_address_is_named(monkeypatch):
    monkeypatch.setenv("TSVIZ_MIRROR", "/a/folder")
    with pytest.raises(tsviz.InputError, match="Check TSVIZ_MIRROR"):
        archive.fetch("Coffee")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the mock's certificate")
def test_an_unknown_certificate_is_refused_and_the_remedy_works(monkeypatch, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with mirror(monkeypatch, tls):
        with pytest.raises(tsviz.InputError, match=r"certificate could not be verified.*REQUESTS_CA_BUNDLE"):
            archive.fetch("Coffee")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        archive.fetch("Coffee")
    assert on_disk() == ONLY_COFFEE


@pytest.mark.parametrize("name, fault", [(RECORD, stay_silent), (TRAIN, busy_for(2)), (TRAIN, fall_silent)])
def test_status_is_called_while_waiting_and_may_cancel(mock, name, fault):
    mock.faults[name] = [fault]
    callers = []

    def cancel_soon(size):
        callers.append(threading.current_thread())
        if len(callers) == 4:
            raise TimeoutError("the caller's own")  # an OSError, which must not be taken for the network's

    started = time.monotonic()
    with pytest.raises(TimeoutError, match="the caller's own"):
        archive.fetch("Coffee", cancel_soon)
    assert time.monotonic() - started < download.SILENCE_SECONDS / 2
    assert set(callers) == {threading.current_thread()}
    assert on_disk() == []


def test_two_processes_download_at_once_and_import_only_what_they_need(mock):
    both_are_downloading = threading.Barrier(2, timeout=60)

    def serve_together(reply, content):
        both_are_downloading.wait()
        serve(reply, content)

    mock.faults[TEST] = [serve_together] * 2
    script = (
        "import sys, tsviz; assert 'requests' not in sys.modules; "
        "tsviz.data.archive.fetch('Coffee'); assert 'aeon' not in sys.modules"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert on_disk() == ONLY_COFFEE
    assert (archive.downloads_folder() / "Coffee" / TEST).read_bytes() == CONTENT


@pytest.mark.parametrize("year", [2017, 2023])
def test_a_bake_off_has_the_numbers_that_aeon_reads(mock, monkeypatch, year):
    from aeon.benchmarking import published_results

    parse = published_results._load_to_dict

    def parse_from_the_mock(path, **options):
        return parse(path=f"{mock.url}/{path.split('/', 3)[3]}", **options)

    monkeypatch.setattr(published_results, "_load_to_dict", parse_from_the_mock)
    for resamples in 1, 3:
        theirs = getattr(published_results, f"load_classification_bake_off_{year}_results")(resamples)
        ours = tsviz.published(f"bakeoff{year}", resamples)
        assert ours.resamples == resamples
        assert ours.accuracies == {
            method: {dataset: np.mean(values) for dataset, values in scores.items() if not np.isnan(values).any()}
            for method, scores in theirs.items()
        }
    with pytest.raises(tsviz.InputError, match="only 3 resamples"):
        tsviz.published(f"bakeoff{year}", 4)


def test_a_bake_off_works_offline_afterwards(monkeypatch):
    with monkeypatch.context() as online, mirror(online):
        first = tsviz.published("bakeoff2023")
    _bake_off.cache_clear()
    assert tsviz.published("bakeoff2023") == first


@pytest.mark.parametrize("name, file_name", [("bakeoff2017", "BOSS.csv"), ("bakeoff2023", "BOSS_TESTFOLDS.csv")])
@pytest.mark.parametrize(
    "fault, cause",
    [
        (stay_silent, "stopped answering"),
        (cut_off, "cut off"),
        (cut_off_with_no_length, "not a whole table"),
        (show_web_page, "not a whole table"),
    ],
)
def test_a_bad_reply_for_a_bake_off_is_refused_and_not_kept(mock, impatient, tmp_path, name, file_name, fault, cause):
    mock.faults[file_name] = [fault]
    with pytest.raises(tsviz.InputError, match=f"bake-off could not be downloaded.*{cause}.*CSV"):
        tsviz.published(name)
    assert [path.name for path in tmp_path.rglob("*.csv")] == mock.asked[:1]
    assert "Beef" in tsviz.published(name).accuracies["BOSS"]
    assert mock.asked.count(mock.asked[0]) == 1
