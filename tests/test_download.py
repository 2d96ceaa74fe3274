"""Downloads, against a mock of the archive on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tsviz
from tsviz.data import archive, download, load_named

CONTENT = b"@problemName Coffee\n@classLabel true a b\n@data\n1,2,3:a\n3,2,1:b\n"


class Archive(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, content = self.server.fault, CONTENT
        if self.path.startswith("/api/"):
            checksum, root = f"md5:{hashlib.md5(CONTENT).hexdigest()}", f"http://{self.headers['Host']}"
            names = ("Coffee_TRAIN.ts", "Coffee_TEST.ts")
            files = [{"key": name, "checksum": checksum, "links": {"self": f"{root}/{name}"}} for name in names]
            fault, content = None, json.dumps({"files": files}).encode()
        if fault == "fails":
            return self.send_error(500)
        if fault == "stalls":
            return self.server.finished.wait()
        self.send_response(200)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return self.wfile.write(content[:-8] if fault == "cuts off" else content)  # what is left still parses

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Archive) as server:
        server.fault, server.finished = None, threading.Event()
        monkeypatch.setenv("TSVIZ_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TSVIZ_CACHE_DIR", str(tmp_path))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_the_catalogue_has_the_whole_archive():
    assert len(set(archive.ucr_names())) == 128
    assert set(archive.ucr_names()) < set(archive.names())
    with pytest.raises(tsviz.InputError, match="Nearest: GunPoint"):
        tsviz.load("GunPiont")


def test_a_download_reports_its_status_and_is_kept(mock):
    sizes = []
    assert load_named("coffee", sizes.append).series.tolist() == [[1, 2, 3], [3, 2, 1]] * 2
    assert sizes[-1] == 2 * len(CONTENT)
    mock.fault = "fails"
    assert tsviz.load("Coffee").labels.tolist() == ["a", "b"] * 2


@pytest.mark.parametrize("fault", ["fails", "stalls", "cuts off"])
def test_a_broken_download_leaves_nothing_and_says_what_to_do(mock, fault, monkeypatch):
    mock.fault = fault
    if fault == "stalls":
        monkeypatch.setattr(download, "STALL_SECONDS", 6)
    cause = "stopped answering" if fault == "stalls" else "did not arrive whole"
    with pytest.raises(tsviz.InputError, match=f"{cause}.*by hand.*TSVIZ_DATA"):
        tsviz.load("Coffee")
    assert list(archive.downloads_folder().iterdir()) == []
