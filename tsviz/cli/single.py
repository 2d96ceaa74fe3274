"""The commands that study one dataset. DATA is an archive name, a file, a folder or a zip."""

from typing import Any

import click

from tsviz import studies
from tsviz.cli import options
from tsviz.cli.options import Outputs, read_data
from tsviz.cli.report import echo, echo_json, report, run, write_files
from tsviz.data.distortions import DISTORTIONS
from tsviz.errors import InputError
from tsviz.figures import series_by_class
from tsviz.measures import as_measure, available
from tsviz.studies.embed import DEFAULT_SAMPLE, METHODS
from tsviz.studies.tune import grid_of, sweep_grid

_DATA = click.argument("source", metavar="DATA")


@click.command()
@_DATA
@options.reading
@options.outputs()
def info(source: str, **given: Any) -> None:
    """Say how DATA was read, and what it holds."""
    outputs, data = Outputs.take(given), read_data(source, given)
    if outputs.as_json:
        echo_json(data.summary())
    else:
        for name, value in data.summary().items():
            value = [f"{label} ({size})" for label, size in value.items()] if isinstance(value, dict) else value
            items = value if isinstance(value, list) else [value]
            echo(f"{name:<16}{', '.join(map(str, items[:30])) or 'none'}{', ...' * (len(items) > 30)}")
    write_files(result := studies.overview(data), lambda: series_by_class(result), outputs)


@click.command()
@options.plugin
def measures() -> None:
    """List the measures and their parameters."""
    for key, kind in available().items():
        echo(f"{key:<11}{kind.summary()}")
        for name, parameter in kind.parameters().items():
            echo(f"{'':<13}{name}={parameter.default} ({parameter.describe_range()}). {parameter.help}")


@click.command()
@_DATA
@click.option(
    "--pair",
    type=(int, int),
    metavar="I J",
    help="Two series, from 0.  [default: the first, and the next of its class]",
)
@options.methods()
@options.outputs("alignments", "paths")
@options.reading
def align(source: str, pair: tuple[int, int] | None, methods: tuple[str, ...], **given: Any) -> None:
    """Align two series of DATA under each measure."""
    outputs = Outputs.take(given)
    result, recipe = run(
        studies.compare, read_data(source, given), measures=[as_measure(each) for each in methods], pair=pair
    )
    paths = {name: alignment.path.tolist() for name, alignment in result.alignments.items()} if outputs.as_json else {}
    report(result, recipe, "alignments", outputs, {"pair": result.pair.indices, "paths": paths})


@click.command()
@_DATA
@options.methods(classifiers=True)
@click.option("-k", default=1, show_default=True, help="The number of neighbours.")
@options.outputs("standings", "confusion")
@options.reading
def classify(source: str, methods: tuple[str, ...], k: int, **given: Any) -> None:
    """Classify the test split of DATA, and rank the methods."""
    outputs = Outputs.take(given)
    result, recipe = run(studies.leaderboard, read_data(source, given), methods=methods, k=k)
    report(
        result,
        recipe,
        "standings",
        outputs,
        {"predictions": {name: each.predictions.tolist() for name, each in result.results.items()}},
    )


@click.command()
@click.argument("sources", metavar="DATA...", nargs=-1, required=True)
@click.option(
    "-m",
    "--measure",
    default="mpdtw",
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
@click.option("--show-test", is_flag=True, help="Also show test accuracy. It never chooses.")
@options.outputs("tuning_curves", "tuning_grid")
@options.reading
def tune(
    sources: tuple[str, ...], measure: str, parameters: tuple[str, ...], grid: str | None, show_test: bool, **given: Any
) -> None:
    """Choose a measure's settings by leave-one-out on the training split."""
    if grid and parameters:
        raise InputError("--grid and --parameter both say what to try. Give one of them.")
    outputs, chosen = Outputs.take(given), as_measure(measure)
    values: dict[str, list[Any]] = {}
    for name, _, listed in (each.partition("=") for each in parameters):
        values |= (
            {name: [chosen.parameter(name).parse(name, text) for text in listed.split(",")]}
            if listed
            else sweep_grid(chosen, [name], 11)
        )
    if not grid and not parameters:  # what -m spells out stays fixed
        fixed = [setting.partition("=")[0].strip() for setting in measure.partition(":")[2].split(",")]
        values = {name: list(each) for name, each in grid_of(chosen, None).items() if name not in fixed}
    result, recipe = run(
        studies.tune,
        [read_data(source, given) for source in sources],
        measure=chosen,
        grid=grid or values,
        test=show_test,
    )
    report(result, recipe, "tuning_curves", outputs, {"best": result.best, "accuracy": result.accuracy})


@click.command()
@_DATA
@options.methods()
@click.option("--method", type=click.Choice(list(METHODS)), default="tsne", show_default=True)
@click.option("--perplexity", default=30.0, show_default=True, help="Lowered to fit a small set.")
@options.outputs("maps", "matrices")
@options.reading
def embed(source: str, methods: tuple[str, ...], method: str, perplexity: float, **given: Any) -> None:
    """Map DATA under each measure. Without --sample, at most 500 series are used."""
    outputs, sample = Outputs.take(given), given["sample"] or DEFAULT_SAMPLE
    data = read_data(source, given | {"sample": None})
    result, recipe = run(
        studies.embed,
        data,
        measures=[as_measure(each) for each in methods],
        method=method,
        perplexity=perplexity,
        sample=sample,
        seed=given["seed"],
    )
    report(
        result,
        recipe,
        "maps",
        outputs,
        {"series": result.members, "points": {name: each.points.tolist() for name, each in result.maps.items()}},
    )


@click.command()
@_DATA
@options.methods(classifiers=True)
@click.option(
    "--kind",
    type=click.Choice([*DISTORTIONS, "all"]),
    default="noise",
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
@click.option(
    "--severity",
    type=click.IntRange(1, 5),
    default=3,
    show_default=True,
    help="The level of each kind under --kind all.",
)
@click.option("--repeats", default=3, show_default=True, help="The number of random draws.")
@click.option("--test-only", is_flag=True, help="Leave the training split clean.")
@options.outputs("noise_curves", "damaged_series", "survival")
@options.reading
def noise(
    source: str,
    methods: tuple[str, ...],
    kind: str,
    levels: tuple[float, ...],
    severity: int,
    repeats: int,
    test_only: bool,
    **given: Any,
) -> None:
    """Measure 1-NN accuracy on DATA under noise or another distortion."""
    outputs = Outputs.take(given)
    data, shared = (
        read_data(source, given),
        {"methods": methods, "repeats": repeats, "seed": given["seed"], "test_only": test_only},
    )
    if kind == "all":
        report(*run(studies.stress, data, severity=severity, **shared), "survival", outputs)
    else:
        report(*run(studies.noise, data, kind=kind, levels=levels or None, **shared), "noise_curves", outputs)


COMMANDS = info, measures, align, classify, tune, embed, noise
