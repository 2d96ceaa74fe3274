"""Fetching one file over HTTP. Import this module late: requests is slow to load, and most runs need none of it."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from http import HTTPStatus

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ProtocolError, ReadTimeoutError
from urllib3.util import Retry

from tsviz.version import __version__

ZENODO = "https://zenodo.org"
RESULTS_SITE = "https://timeseriesclassification.com"

SILENCE_SECONDS = 30.0  # between one byte and the next, so a slow link may take as long as it needs
LONGEST_PAUSE_SECONDS = 60  # before a retry, whatever Retry-After asks for
RETRIES = 3
_STATUS_SECONDS = 0.2
_CHUNK_BYTES = 4096  # small, so that the count moves on a slow link too
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class DownloadError(Exception):
    """Its cause and its remedy are clauses, for a message that also says what was wanted."""

    def __init__(self, cause: str, remedy: str = "Try again later") -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy


class RefusedError(DownloadError):
    """The server answered, with an error status."""


def mirrored(url: str) -> str:
    """`TSVIZ_MIRROR` stands in for either site, under the same paths."""
    mirror = os.environ.get("TSVIZ_MIRROR")
    for site in ZENODO, RESULTS_SITE:
        if mirror and url.startswith(f"{site}/"):
            return mirror.rstrip("/") + url.removeprefix(site)
    return url


def download(url: str, status: Callable[[int], object] | None = None) -> bytes:
    """`status` gets the bytes so far, a few times a second and on the caller's thread, and may raise to cancel."""
    url = mirrored(url)
    received = bytearray()
    cancelled = threading.Event()
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            _receive(url, received, cancelled)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    # requests blocks while a server is silent, so it gets a thread: a daemon, which cannot hold up Python's exit.
    threading.Thread(target=work, name="tsviz download", daemon=True).start()
    try:
        finished = False
        while not finished:
            finished = bool(wait([outcome], _STATUS_SECONDS).done)
            if status:
                status(len(received))
    finally:
        cancelled.set()
    outcome.result()
    return bytes(received)


def _receive(url: str, received: bytearray, cancelled: threading.Event) -> None:
    only_when_busy = Retry(
        total=RETRIES,
        connect=0,
        read=False,
        other=0,
        status_forcelist=_BUSY,
        backoff_factor=2,
        backoff_max=LONGEST_PAUSE_SECONDS,
        retry_after_max=LONGEST_PAUSE_SECONDS,
        raise_on_status=False,
    )
    try:
        with requests.Session() as session:
            session.headers["User-Agent"] = f"tsviz/{__version__}"
            for scheme in "http://", "https://":
                session.mount(scheme, HTTPAdapter(max_retries=only_when_busy))
            with session.get(url, stream=True, timeout=SILENCE_SECONDS) as response:
                _require_success(response)
                for chunk in response.iter_content(_CHUNK_BYTES):
                    if cancelled.is_set():
                        return
                    received.extend(chunk)
    except (OSError, ValueError) as error:  # requests' own errors are OSErrors, and a malformed address may be either
        raise _explained(error) from error


def _require_success(response: requests.Response) -> None:
    if response.status_code in _BUSY:
        raise DownloadError(f"the server is too busy (HTTP {response.status_code})", "Try again in a few minutes")
    if not response.ok:
        raise RefusedError(f"the server refused the request (HTTP {response.status_code})")


def _explained(error: Exception) -> DownloadError:
    # requests calls several different failures a ConnectionError; urllib3's error inside it tells them apart.
    inner = error.args[0] if error.args else None
    if isinstance(error, requests.exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
        return DownloadError(
            "the server's certificate could not be verified",
            "Check this computer's clock, and if your network inspects HTTPS, "
            "set REQUESTS_CA_BUNDLE to its certificate file",
        )
    if isinstance(inner, ReadTimeoutError):
        return DownloadError("the server stopped answering")
    if isinstance(inner, ProtocolError):
        return DownloadError("the reply was cut off", "Try again")
    if isinstance(error, requests.ConnectionError):
        return DownloadError(
            "there is no connection to the server", "Go online, and check HTTPS_PROXY and TSVIZ_MIRROR if you set them"
        )
    return DownloadError(str(error).rstrip("."), "Check TSVIZ_MIRROR and REQUESTS_CA_BUNDLE if you set them")
