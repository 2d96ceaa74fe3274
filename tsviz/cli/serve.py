"""Starting the app."""

import itertools
import json
import os
import re
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tsviz.cli import options
from tsviz.studies import warm_up


def app_script() -> Path:
    """In a checkout it lies beside the package; a wheel carries it inside."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def _given(name: str, streamlit_options: Sequence[str]) -> str | None:
    """A server option's value, from Streamlit's own flag or environment variable."""
    words = [part for word in streamlit_options for part in word.split("=", 1)]
    flagged = [value for flag, value in itertools.pairwise(words) if flag == f"--server.{name}"]
    return flagged[-1] if flagged else os.environ.get("STREAMLIT_SERVER_" + re.sub("([A-Z])", r"_\1", name).upper())


def _is_local(address: str | None) -> bool:
    return address in (None, "localhost", "127.0.0.1", "::1")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option(
    "--data",
    "paths",
    multiple=True,
    type=click.Path(exists=True),
    metavar="FILE",
    help="A file or folder to open. Repeat it for a train and test pair.",
)
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free one.")
@click.option("--address", help="By default localhost. 0.0.0.0 lets other machines in.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@options.plugin
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(
    paths: tuple[str, ...], port: int | None, address: str | None, headless: bool, streamlit_options: tuple[str, ...]
) -> None:
    """Start the app. Other options, such as --server.baseUrlPath, go to Streamlit."""
    if paths:
        os.environ["TSVIZ_OPENED"] = json.dumps([os.path.abspath(path) for path in paths])
    chosen = {"port": port, "address": address, "headless": headless and "true"}
    if not _is_local(address or _given("address", streamlit_options)) and not _given("allowedHosts", streamlit_options):
        chosen["allowedHosts"] = "*"  # other machines come by names that are not known here
    sys.argv = [
        "streamlit",
        "run",
        str(app_script()),
        *(f"--server.{name}={value}" for name, value in chosen.items() if value),
        *streamlit_options,
    ]
    warm_up.start()
    runpy.run_module("streamlit", run_name="__main__")
