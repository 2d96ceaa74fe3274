"""The commands that fit a model and use it."""

from pathlib import Path
from typing import Any

import click

from tsviz import classifiers
from tsviz.classifiers.model_files import ENDING, HOLDS_SERIES, open_model
from tsviz.cli import options
from tsviz.cli.options import read_data
from tsviz.cli.report import echo, echo_result, progress_bar
from tsviz.data import load
from tsviz.export import save

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "-m",
    "--measure",
    "method",
    default="vote",
    show_default=True,
    metavar="NAME[:P=V,...]",
    help="Vote, or a measure such as dtw:window=0.1 or tuned-mpdtw.",
)
@click.option("-k", default=1, show_default=True, help="The number of neighbours, for measures.")
@click.option("--both-splits", is_flag=True, help="Learn from the test split too.")
@click.option(
    "-o", "--output", type=_FILE, required=True, callback=options.ending_in(ENDING), help=f"The model, as .{ENDING}."
)
@options.plugin
@options.reading
def fit(source: str, method: str, k: int, both_splits: bool, output: Path, **given: Any) -> None:
    """Fit a model on the training split of DATA, and save it."""
    with progress_bar("fit") as progress:
        model = classifiers.fit(read_data(source, given), method, k, both_splits=both_splits, progress=progress)
    save(model, output)
    echo(f"{model.sentence()} Saved as {output}.\n{HOLDS_SERIES}")


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option(
    "-o", "--output", type=_FILE, callback=options.ending_in("csv", "tex"), help="The labels, as .csv or .tex."
)
@options.as_json
@options.plugin
@options.file_options
def predict(model_file: str, source: str, output: Path | None, as_json: bool, **given: Any) -> None:
    """Label every series of DATA with a saved MODEL, which also prepares them."""
    model = open_model(model_file)
    stated = {name: value for name, value in given.items() if value}
    with progress_bar("predict") as progress:
        labels = model.label(load(source, **stated) if stated else source, progress=progress)
    if output:
        save(labels, output)
    echo_result(labels, as_json)


COMMANDS = fit, predict
