"""The commands for recipes, the papers' experiments and the cache."""

from pathlib import Path
from typing import Any

import click

from tsviz.cli import options
from tsviz.cli.options import Outputs
from tsviz.cli.report import echo, echo_json, echo_table, progress_bar, write_files
from tsviz.compute import cache as results_cache
from tsviz.files import write_whole
from tsviz.recipes import run_recipe
from tsviz.reproduction import reproduce as run_experiments


@click.command()
@click.argument("recipe_file", metavar="RECIPE.json")
@click.option("--data", metavar="DATA", help="Use this in place of the file that the recipe names.")
@options.outputs()
def run(recipe_file: str, data: str | None, **given: Any) -> None:
    """Make a recipe's figure again. Without -o, only its numbers are printed."""
    outputs = Outputs.take(given)
    with progress_bar("run") as progress:
        remade = run_recipe(recipe_file, data, progress=progress)
    for warning in remade.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if outputs.as_json:
        echo_json({"summary": remade.result.sentence(), "rows": remade.result.rows(), "warnings": remade.warnings})
    else:
        echo_table(remade.result.rows())
        echo(remade.result.sentence())
    write_files(remade.result, lambda: remade.figure, outputs)


@click.command()
@click.argument("datasets", metavar="[NAME]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="reproduction",
    show_default=True,
)
@click.option("--weasel", is_flag=True, help="Add WEASEL to the noise curves, which is slow.")
@options.as_json
def reproduce(datasets: tuple[str, ...], folder: Path, weasel: bool, as_json: bool) -> None:
    """Run both papers' experiments on the named datasets, or on all that are on disk."""
    with progress_bar("reproduce") as progress:
        findings = run_experiments(folder, list(datasets), weasel, progress)
    text = "\n".join(f"## {title}\n\n" + "".join(f"- {line}\n" for line in lines) for title, lines in findings.items())
    write_whole(folder / "report.md", text.encode())
    if as_json:
        echo_json(findings)
    else:
        echo(text)


@click.command()
@click.argument("action", type=click.Choice(["info", "clear"]), default="info")
@options.as_json
def cache(action: str, as_json: bool) -> None:
    """Show or clear the cache of computed results. Downloads and benchmark results stay."""
    if action == "clear":
        results_cache.clear()
    entries, size = results_cache.usage()
    state = {
        "folder": str(results_cache.folder()),
        "entries": entries,
        "bytes": size,
        "limit": results_cache.disk_limit(),
    }
    if as_json:
        echo_json(state)
    else:
        echo(f"{entries:,} results, {size / 2**20:.1f} of {results_cache.disk_limit() >> 20} MB, in {state['folder']}")


COMMANDS = run, reproduce, cache
