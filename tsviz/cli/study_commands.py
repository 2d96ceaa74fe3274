"""The commands that run a study. DATA is an archive name, a file, a folder or a zip."""

import inspect
import os
from functools import partial
from typing import Any

import click

from tsviz import figures, studies
from tsviz.benchmarking.folders import default_folder, open_results
from tsviz.benchmarking.published import SOURCES, Published, published
from tsviz.classifiers import Classifier, Tuned, as_method
from tsviz.classifiers.tuned import as_tunable
from tsviz.cli import options
from tsviz.cli.options import Outputs, read_data, take_arguments
from tsviz.cli.report import echo, echo_json, echo_table, progress_bar, report, run, write_files
from tsviz.errors import InputError
from tsviz.figures import series_by_class
from tsviz.measures import available
from tsviz.measures.registry import parse_setting
from tsviz.recipes import Recipe
from tsviz.studies.noise import KINDS
from tsviz.studies.registry import REGISTRY, Study, defaults_of

_DATA = click.argument("source", metavar="DATA")


@click.command()
@_DATA
@options.reading
@options.outputs()
def info(source: str, **given: Any) -> None:
    """Say how DATA was read, and what it holds."""
    outputs = Outputs.take(given)
    data = read_data(source, given)
    if outputs.as_json:
        echo_json(data.summary())
    else:
        for name, value in data.summary().items():
            value = [f"{label} ({size})" for label, size in value.items()] if isinstance(value, dict) else value
            items = value if isinstance(value, list) else [value]
            echo(f"{name:<16}{', '.join(map(str, items[:30])) or 'none'}{', ...' if len(items) > 30 else ''}")
    write_files(result := studies.overview(data), lambda: series_by_class(result), outputs)


@click.command()
@options.plugin
def measures() -> None:
    """List the measures and their parameters."""
    for key, kind in available().items():
        echo(f"{key:<11}{kind.summary()}")
        for name, parameter in kind.parameters().items():
            echo(f"{'':<13}{name}={parameter.default} ({parameter.describe_range()}). {parameter.help}")


def _plain_command(study: Study) -> click.Command:
    """All that most studies need follows from their declaration."""
    drawn = figures.of_study(study.function)

    @click.command(study.command, help=(inspect.getdoc(study.function) or "").split("\n")[0])
    @_DATA
    @options.of_study(study.function)
    @options.outputs(*drawn)
    @options.reading
    def command(source: str, **given: Any) -> None:
        outputs = Outputs.take(given)
        arguments = take_arguments(study.function, given)
        report(*run(study.function, read_data(source, given), **arguments), drawn[0], outputs)

    return command


@click.command()
@click.argument("sources", metavar="DATA...", nargs=-1, required=True)
@click.option(
    "-m",
    "--measure",
    default=defaults_of(studies.tune)["measure"],
    show_default=True,
    metavar="NAME[:P=V,...]",
    help="The measure, with the settings to hold fixed.",
)
@click.option(
    "-p",
    "--parameter",
    "parameters",
    multiple=True,
    metavar="NAME[=V,V,...]",
    help="Vary only this, over its range or these values.",
)
@click.option("--grid", metavar="NAME", help="A named grid: 'paper' is MPDTW's choice between two alphas.")
@options.of_study(studies.tune, "measure")
@options.outputs(*figures.of_study(studies.tune))
@options.reading
def tune(sources: tuple[str, ...], parameters: tuple[str, ...], **given: Any) -> None:
    """Choose a measure's settings by leave-one-out on the training split."""
    outputs = Outputs.take(given)
    arguments = take_arguments(studies.tune, given)
    if parameters:
        if "grid" in arguments:
            raise InputError("--grid and --parameter both say what to try. Give one of them.")
        kind = type(as_tunable(arguments["measure"]))
        arguments["grid"] = {
            name: [parse_setting(kind, name, text) for text in listed.split(",")] if listed else None
            for name, _, listed in (each.partition("=") for each in parameters)
        }
    report(*run(studies.tune, [read_data(source, given) for source in sources], **arguments), "tuning_curves", outputs)


@click.command()
@_DATA
@click.option(
    "--kind",
    type=click.Choice([*KINDS, "all"]),
    default=defaults_of(studies.noise)["kind"],
    show_default=True,
    help="'all' makes one grid of every kind.",
)
@click.option(
    "--level",
    "levels",
    type=float,
    multiple=True,
    help="A level to try; for noise, the SNR in dB. Repeat it for several.",
)
@options.of_study(studies.stress)
@options.outputs(*figures.of_study(studies.noise))
@options.reading
def noise(source: str, kind: str, levels: tuple[float, ...], **given: Any) -> None:
    """Measure 1-NN accuracy on DATA under noise or another distortion."""
    outputs = Outputs.take(given)
    arguments = take_arguments(studies.stress, given)
    data = read_data(source, given)
    if kind != "all":
        del arguments["severity"]
        report(*run(studies.noise, data, kind=kind, levels=levels or None, **arguments), "noise_curves", outputs)
    elif levels:
        raise InputError("Each kind has levels of its own, so --kind all takes --severity and not --level.")
    else:
        report(*run(studies.stress, data, **arguments), "survival", outputs)


def _published(text: str, resamples: int, file_resamples: int) -> Published:
    source, _, methods = (text, "", "") if os.path.exists(text) or ":" not in text else text.rpartition(":")
    table = published(source, resamples if source in SOURCES else file_resamples)
    return table.only(methods.split(",")) if methods else table


@click.command()
@click.argument("sources", metavar="[DATA]...", nargs=-1)
@options.of_study(studies.benchmark)
@click.option("--tuned", is_flag=True, help="Tune every measure on each training split.")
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
@options.outputs(*figures.of_study(studies.benchmark))
@options.reading
def benchmark(
    sources: tuple[str, ...],
    tuned: bool,
    results: str | None,
    scheduler: str | None,
    tables: tuple[str, ...],
    published_resamples: int,
    **given: Any,
) -> int:
    """Score methods on many datasets, and test the ranks. Run it again to resume."""
    if not (sources or results or tables):
        raise InputError("There is nothing to compare. Name datasets, a --results folder, or a --published table.")
    outputs = Outputs.take(given)
    arguments = take_arguments(studies.benchmark, given)
    if tuned:
        methods = map(as_method, arguments["methods"])
        arguments["methods"] = [each if isinstance(each, Classifier) else Tuned(each) for each in methods]
    from_folder = bool(results and not sources)
    if from_folder and outputs.recipe:
        raise InputError("A recipe records the data, which a results folder does not hold. Name the datasets too.")
    resamples = open_results(str(results)).resamples if from_folder else arguments["resamples"]
    arguments["published"] = [_published(text, resamples, published_resamples) for text in tables]
    if from_folder:
        result = open_results(str(results), arguments["published"], arguments["mix"], arguments["post_hoc"])
    else:
        if sources:
            click.echo(f"Finished cells are kept in {results or default_folder()}", err=True)
        where: dict[str, Any] = {
            "results": results,
            "scheduler": scheduler,
            "loader": partial(read_data, options=given),
        }
        with progress_bar("benchmark") as progress:
            result = studies.benchmark(sources, **arguments, **where, progress=progress)
    for failure in result.failures:
        click.echo(str(failure), err=True)
    report(result, Recipe.of(studies.benchmark, result.inputs.values(), arguments), "critical_difference", outputs)
    if "pairs" in result.details() and not outputs.as_json:
        ranks = result.ranks()
        echo("" if ranks.friedman is None else f"Friedman p = {ranks.friedman:.3g}\n")
        echo_table([{"method": ranks.methods[k], "mean rank": ranks.means[k]} for k in ranks.order])
        if result.post_hoc == "nemenyi":
            echo(f"Mean ranks differ if they are more than {ranks.critical_difference:.3f} apart.")
        else:
            echo_table(ranks.pairs()[: max(10, len(ranks.methods) - 1)])
    return int(bool(result.failures))


_WRITTEN_OUT = {command.name: command for command in (tune, noise, benchmark)}
COMMANDS = (
    info,
    measures,
    *(_WRITTEN_OUT.get(study.command) or _plain_command(study) for study in REGISTRY.values() if study.command),
)
