"""Starting the app."""

import runpy
import sys
from pathlib import Path

import click

from tsviz.cli import options


def app_script() -> Path:
    """In a checkout it lies beside the package; a wheel carries it inside."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free one.")
@click.option("--address", help="By default localhost. 0.0.0.0 lets other machines in.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@options.plugin
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(port: int | None, address: str | None, headless: bool, streamlit_options: tuple[str, ...]) -> None:
    """Start the app. Other options, such as --server.baseUrlPath, go to Streamlit."""
    chosen = {"port": port, "address": address, "headless": headless and "true"}
    sys.argv = [
        "streamlit",
        "run",
        str(app_script()),
        *(f"--server.{name}={value}" for name, value in chosen.items() if value),
        *streamlit_options,
    ]
    runpy.run_module("streamlit", run_name="__main__")
