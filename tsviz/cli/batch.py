"""The commands for many datasets, recipes and upkeep."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from tsviz import studies
from tsviz.benchmarking.published import SOURCES, Published, published
from tsviz.benchmarking.ranking import TESTS
from tsviz.cli import options
from tsviz.cli.options import Outputs, read_data
from tsviz.cli.report import echo, echo_json, echo_table, progress_bar, report, write_files
from tsviz.compute import cache as results_cache
from tsviz.errors import InputError
from tsviz.files import write_whole
from tsviz.measures import Measure
from tsviz.recipes import Recipe, run_recipe
from tsviz.reproduction import reproduce as run_experiments
from tsviz.studies.benchmark import default_folder, open_results
from tsviz.studies.methods import as_method
from tsviz.studies.tune import Tuned


def _published(text: str, resamples: int, file_resamples: int) -> Published:
    source, _, methods = (text, "", "") if os.path.exists(text) or ":" not in text else text.rpartition(":")
    table = published(source, resamples if source in SOURCES else file_resamples)
    return table.only(methods.split(",")) if methods else table


@click.command()
@click.argument("sources", metavar="[DATA]...", nargs=-1)
@options.methods(classifiers=True)
@click.option("--tuned", is_flag=True, help="Tune every measure on each training split.")
@click.option(
    "--resamples", default=1, show_default=True, help="The given split, and then seeded ones of the same sizes."
)
@click.option(
    "--results", type=click.Path(file_okay=False), help="The folder for the finished cells. With no DATA, report on it."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option(
    "--published",
    "tables",
    multiple=True,
    metavar="SOURCE[:A,B]",
    help=f"Add {', '.join(SOURCES)} or a CSV of datasets by methods.",
)
@click.option(
    "--published-resamples", default=1, show_default=True, help="How many splits a CSV's figures are means of."
)
@click.option("--mix", is_flag=True, help="Allow single splits beside means over resamples.")
@click.option(
    "--post-hoc",
    type=click.Choice(list(TESTS)),
    default="wilcoxon",
    show_default=True,
    help="The test in the critical difference diagram.",
)
@options.outputs("critical_difference", "scatter", "timing")
@options.reading
def benchmark(
    sources: tuple[str, ...],
    methods: tuple[str, ...],
    tuned: bool,
    resamples: int,
    results: str | None,
    scheduler: str | None,
    tables: tuple[str, ...],
    published_resamples: int,
    mix: bool,
    post_hoc: str,
    **given: Any,
) -> int:
    """Score methods on many datasets, and test the ranks. Run it again to resume."""
    if not (sources or results or tables):
        raise InputError("There is nothing to compare. Name datasets, a --results folder, or a --published table.")
    outputs, chosen = Outputs.take(given), [as_method(each) for each in methods]
    chosen = [Tuned(each) if tuned and isinstance(each, Measure) else each for each in chosen]
    others = [_published(text, resamples, published_resamples) for text in tables]
    arguments: dict[str, Any] = {
        "methods": chosen,
        "resamples": resamples,
        "seed": given["seed"],
        "published": others,
        "mix": mix,
    }
    if results and not sources:
        if outputs.recipe:
            raise InputError("A recipe records the data, which a results folder does not hold. Name the datasets too.")
        result = open_results(results, others, mix)
    else:
        if sources:
            click.echo(f"Finished cells are kept in {results or default_folder()}", err=True)
        with progress_bar("benchmark") as progress:
            result = studies.benchmark(
                sources,
                **arguments,
                results=results,
                scheduler=scheduler,
                loader=partial(read_data, options=given),
                progress=progress,
            )
    details: dict[str, Any] = {"failures": [vars(failure) for failure in result.failures]}
    with suppress(InputError):  # too few for ranks, as the summary says
        ranks = result.ranks()
        details |= {
            "mean ranks": dict(zip(ranks.methods, ranks.means, strict=True)),
            "friedman p": ranks.friedman,
            "pairs": ranks.pairs(),
        }
    for failure in result.failures:
        click.echo(str(failure), err=True)
    figure_options = {"test": post_hoc} if outputs.figure in (None, "critical_difference") else {}
    report(
        result,
        Recipe.of(studies.benchmark, result.inputs.values(), arguments),
        "critical_difference",
        outputs,
        details,
        **figure_options,
    )
    if "pairs" in details and not outputs.as_json:
        echo("" if ranks.friedman is None else f"Friedman p = {ranks.friedman:.3g}\n")
        echo_table([{"method": ranks.methods[k], "mean rank": ranks.means[k]} for k in ranks.order])
        echo_table(ranks.pairs()[: max(10, len(ranks.methods) - 1)])
    return int(bool(result.failures))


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
    echo_json(findings) if as_json else echo(text)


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
    echo_json(state) if as_json else echo(
        f"{entries:,} results, {size / 2**20:.1f} of {results_cache.disk_limit() >> 20} MB, in {state['folder']}"
    )


COMMANDS = benchmark, run, reproduce, cache
