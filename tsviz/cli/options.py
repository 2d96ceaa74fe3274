"""Options that several commands share."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from tsviz.classifiers import offered
from tsviz.data import Dataset, load
from tsviz.data.options import Reading
from tsviz.measures import available
from tsviz.studies.registry import REGISTRY, Option
from tsviz.wording import listed

Decorator = Callable[[Any], Any]


def _all_of(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _add_plugins(_context: Any, _option: Any, paths: Sequence[str]) -> None:
    if paths:
        os.environ["TSVIZ_PLUGINS"] = os.pathsep.join(
            [os.environ.get("TSVIZ_PLUGINS", ""), *map(os.path.abspath, paths)]
        )
        available()


plugin = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_add_plugins,
    help="A file with measures or classifiers of your own.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option("--seed", default=0, show_default=True, help="Seeds the split, the noise and the layout.")

file_options = _all_of(
    *(
        click.option(
            f"--{field.name.replace('_', '-')}",
            multiple=field.metadata["several"],
            type=click.Choice(field.metadata["choices"]) if field.metadata["choices"] else str,
            help=field.metadata["help"] + ".",
        )
        for field in dataclasses.fields(Reading)
    ),
)
reading = _all_of(
    click.option("--test", "test_file", metavar="FILE", help="A second file that holds the test split."),
    click.option("--name", help="What results call the data."),
    file_options,
    click.option(
        "--test-size", default=0.3, show_default=True, help="The share held out where the files give no split."
    ),
    click.option("--channels", metavar="A,B", help="The channels to keep, by name or from 0."),
    click.option("--even", is_flag=True, help="Interpolate uneven times to an even grid."),
    click.option(
        "--cut", metavar="BY", help="Cut recordings: by points, by 1h, 1D, 1W or 1Y, at peaks, or by a label column."
    ),
    click.option("--step", metavar="POINTS", help="Start a piece every so many points, or so much time."),
    click.option("--resample", type=int, metavar="POINTS", help="Stretch or squeeze every series to this length."),
    click.option("--normalise", "--normalize", "-z", is_flag=True, help="Z-normalise each series."),
    click.option("--snr", type=float, metavar="DB", help="Add Gaussian noise at this signal-to-noise ratio."),
    click.option("--sample", type=int, metavar="SERIES", help="Use a stratified sample of this size."),
    seed,
)


def read_data(source: str, options: dict[str, Any]) -> Dataset:
    """`options` are those of `reading`."""
    options = {name: None if value == () else value for name, value in options.items()}
    channels, snr, sample = (options.pop(name, None) for name in ("channels", "snr", "sample"))
    data = load(
        source,
        options.pop("test_file"),
        channels=channels and [int(each) if each.isdecimal() else each.strip() for each in channels.split(",")],
        **options,
    )
    data = data if sample is None else data.sampled(sample, options["seed"])
    return data if snr is None else data.distorted("noise", snr, options["seed"])


def _methods_flag(name: str, default: Sequence[Any]) -> Decorator:
    classifiers = f", or {', '.join(offered())}" if name == "methods" else ""
    return click.option(
        "-m",
        "--measure",
        name,
        multiple=True,
        default=[each.spec for each in default],
        show_default=True,
        metavar="NAME[:P=V,...]",
        help=f"Such as mpdtw:alpha=0.02,length=30{classifiers}. Repeat it for several; 'tsviz measures' lists them.",
    )


def _measure_flag(default: Any) -> Decorator:
    return click.option(
        "-m",
        "--measure",
        default=getattr(default, "spec", default),
        show_default=default is not None,
        metavar="NAME[:P=V,...]",
        help="Such as mpdtw:alpha=0.02,length=30; 'tsviz measures' lists them.",
    )


def _option_flag(name: str, kind: Any, option: Option, default: Any) -> Decorator:
    flag = option.flag or "--" + name.replace("_", "-")
    hint = f"{option.help or option.label}."
    if kind is bool:
        return click.option(flag, name, is_flag=True, help=hint)
    kind = int if kind == int | None else kind
    values = click.Choice(list(option.choices)) if option.choices else kind if kind in (int, float, str) else (int, int)
    return click.option(flag, name, type=values, default=default, show_default=default is not None, help=hint)


def of_study(study: Callable[..., Any], *but: str) -> Decorator:
    """The flags that a study's declaration asks for. Its seed and sample are those of `reading`."""
    declared = REGISTRY[study.__name__]
    flags = []
    for name, argument in declared.arguments.items():
        if name in (*but, "seed", "sample"):
            continue
        if name in ("measures", "methods"):
            flags.append(_methods_flag(name, argument.default))
        elif name == "measure":
            flags.append(_measure_flag(argument.default))
        elif name in declared.options:
            flags.append(_option_flag(name, *declared.options[name], argument.default))
    return _all_of(*flags)


def take_arguments(study: Callable[..., Any], given: dict[str, Any]) -> dict[str, Any]:
    """Move a study's arguments out of the command's. The seed serves the reading too."""
    names = [name for name in REGISTRY[study.__name__].arguments if name in given]
    arguments = {name: given[name] if name == "seed" else given.pop(name) for name in names}
    return {name: value for name, value in arguments.items() if value is not None}


@dataclasses.dataclass(frozen=True)
class Outputs:
    files: Sequence[Path]
    figure: str | None
    recipe: Path | None
    columns: int
    dpi: int
    as_json: bool

    @staticmethod
    def take(options: dict[str, Any]) -> Outputs:
        return Outputs(*(options.pop(field.name, None) for field in dataclasses.fields(Outputs)))


def ending_in(*endings: str) -> Callable[..., Any]:
    """Checks the paths of an option before the work, and not after it."""

    def check(_context: Any, _option: Any, given: Any) -> Any:
        for path in given if isinstance(given, tuple) else filter(None, [given]):
            if path.suffix.lower().removeprefix(".") not in endings or not path.parent.is_dir():
                allowed = listed([f".{ending}" for ending in endings], "or")
                raise click.BadParameter(f"{path} must lie in a folder that exists, and end in {allowed}.")
        return given

    return check


def outputs(*figures: str) -> Decorator:
    file = click.Path(dir_okay=False, path_type=Path)
    choosing = [
        click.option(
            "--figure",
            type=click.Choice(figures),
            help=f"Which figure -o writes; a .csv then holds that figure's numbers.  [default: {figures[0]}]",
        ),
        click.option("--recipe", type=file, help="Also write the figure's recipe."),
    ] if figures else []  # fmt: skip
    return _all_of(
        click.option(
            "-o",
            "--output",
            "files",
            multiple=True,
            type=file,
            callback=ending_in("pdf", "svg", "png", "html", "csv", "tex"),
            help="The figure as .pdf, .svg, .png or .html, or the table as .csv or .tex. "
            "An alignment's .csv has a row for each step.",
        ),
        *choosing,
        click.option(
            "--columns",
            type=click.IntRange(1, 2),
            default=2,
            show_default=True,
            help="The figure's width on a two-column page.",
        ),
        click.option("--dpi", type=click.IntRange(30, 1200), default=300, show_default=True, help="For PNG."),
        as_json,
        plugin,
    )
