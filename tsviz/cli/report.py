"""Results to stdout and to files, and progress to stderr."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from tabulate import tabulate
from tqdm import tqdm

from tsviz import figures
from tsviz.cli.options import Outputs
from tsviz.export import save
from tsviz.files import write_whole
from tsviz.progress import Progress
from tsviz.recipes import Recipe, as_json
from tsviz.results import Result, Row
from tsviz.studies.compare import Comparison
from tsviz.studies.lag import Lag

_MOST_PRINTED = 500


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    interval = 0.1 if sys.stderr.isatty() else 5
    with tqdm(
        total=1,
        desc=title,
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
        delay=0.5,
        mininterval=interval,
        miniters=0,
        leave=False,
    ) as bar:
        yield lambda share: bar.update(share - bar.n)


def echo(text: str) -> None:
    """A file's text must not steer the terminal."""
    click.echo("".join(each if each.isprintable() or each == "\n" else " " for each in text))


def echo_json(value: Any) -> None:
    click.echo(json.dumps(as_json(value), indent=1))


def echo_table(rows: list[Row]) -> None:
    texts = [k for k, name in enumerate(rows[0]) if any(isinstance(row.get(name), str) for row in rows)] if rows else []
    echo(tabulate(rows, "keys", floatfmt=".4g", missingval="-", disable_numparse=texts or False) + "\n")


def echo_result(result: Result, as_json: bool) -> None:
    rows = result.rows()
    if as_json:
        echo_json({"summary": result.sentence(), "rows": rows, **result.details()})
        return
    echo_table(rows[:_MOST_PRINTED])
    if len(rows) > _MOST_PRINTED:
        echo(f"These are the first {_MOST_PRINTED} of {len(rows):,} rows. --json or -o FILE.csv gives all.")
    echo(result.sentence())


def write_files(result: Result, draw: Callable[[], Any], outputs: Outputs) -> None:
    """A CSV holds the result's rows; but the figure's table if one is named, or if it has steps or lags."""
    wants_figures_table = outputs.figure or isinstance(result, Comparison | Lag)
    endings_for_rows = (".tex",) if wants_figures_table else (".tex", ".csv")
    for path in outputs.files:
        save(result if path.suffix.lower() in endings_for_rows else draw(), path, outputs.columns, outputs.dpi)


def report(
    result: Result,
    recipe: Recipe,
    default_figure: str,
    outputs: Outputs,
) -> None:
    echo_result(result, outputs.as_json)
    figure = getattr(figures, outputs.figure or default_figure)
    write_files(result, lambda: figure(result), outputs)
    if outputs.recipe:
        write_whole(outputs.recipe, recipe.drawn_as(figure, {}).to_json().encode())


def run(study: Callable[..., Any], data: Any, **arguments: Any) -> tuple[Any, Recipe]:
    with progress_bar(study.__name__) as progress:
        return study(data, **arguments, progress=progress), Recipe.of(study, data, arguments)
