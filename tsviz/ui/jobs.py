"""Benchmarks run in the background, so that they outlive the tab that started them."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache

from tsviz.progress import Progress


@dataclass
class _Job:
    outcome: Future[Any] = field(default_factory=Future)
    share: float = 0.0
    stopping: bool = False

    def report(self, share: float) -> None:
        if self.stopping:
            raise CancelledError
        self.share = share

    def run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.outcome.set_result(work(self.report))
        except CancelledError:
            self.outcome.cancel()
        except Exception as error:  # raised again on the page that asks for the result
            self.outcome.set_exception(error)


# A key holds the fingerprint of any upload, so only someone with the same data can find its job.
_jobs: LRUCache[str, _Job] = LRUCache(64)
_lock = threading.Lock()


def _start(key: str, work: Callable[[Progress], Any]) -> None:
    with _lock:
        if key not in _jobs or _jobs[key].outcome.done():
            _jobs[key] = job = _Job()
            threading.Thread(target=job.run, args=(work,), daemon=True).start()


@st.fragment(run_every=0.5)
def _watch(job: _Job) -> None:
    if job.outcome.done():
        st.rerun()
    st.progress(job.share, "Running. It goes on if you close this tab; open the same address to come back.")


def background(key: str, work: Callable[[Progress], Any], label: str) -> Any:
    """A button that starts `work`, then its progress and a way to stop it. Returns its result once there is one."""
    with _lock:
        job = _jobs.get(key)
    if job and not job.outcome.done():
        _watch(job)
        st.button(
            "Stop",
            on_click=setattr,
            args=(job, "stopping", True),
            help="Finished cells are kept, and the next run resumes from them",
        )
        return None
    finished = job is not None and not job.outcome.cancelled()
    st.button(
        "Run again" if finished else label,
        on_click=_start,
        args=(key, work),
        type="secondary" if finished else "primary",
        help="Cells that are already stored are not repeated",
    )
    return job.outcome.result() if job and finished else None
