"""Recipes: all that it takes to make one figure again, as a small versioned file or as Python."""

import dataclasses
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tsviz import figures, studies
from tsviz.benchmarking.published import SOURCES, Published
from tsviz.classifiers import Classifier
from tsviz.data import DataLike, Dataset, load
from tsviz.data.questions import Question
from tsviz.data.readers.sources import content_of, files_of
from tsviz.data.readers.text import decode
from tsviz.errors import InputError, require_known, unknown
from tsviz.measures import Measure, Scaled
from tsviz.migrations import recipe_from_format_1
from tsviz.progress import Progress
from tsviz.results import Result, is_missing
from tsviz.studies.registry import REGISTRY, defaults_of, plain_parameters
from tsviz.version import __version__

FORMAT = 2
_KIND = "tsviz recipe"
_STORED = "data", "study", "arguments", "figure", "options"
Loader = Callable[[dict[str, Any]], Dataset]
_DAMAGE = (TypeError, ValueError, KeyError, AttributeError, IndexError, RecursionError, OverflowError)


def as_json(value: Any) -> Any:
    """Arguments and results as plain JSON values. Measures and classifiers become the text that names them."""
    if isinstance(value, Measure | Scaled | Classifier):
        return value.spec
    if isinstance(value, Published):
        return dataclasses.asdict(value)
    if isinstance(value, dict):
        return {name: as_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [as_json(each) for each in value]
    if is_missing(value):
        return None
    return value.item() if isinstance(value, np.generic) else value


@dataclass(frozen=True, eq=False)
class Remade:
    result: Result
    figure: go.Figure
    warnings: list[str]


@dataclass(frozen=True)
class Recipe:
    data: Any  # one dataset's provenance, or a list of them
    study: str
    arguments: dict[str, Any]
    figure: str = ""
    options: dict[str, Any] = dataclasses.field(default_factory=dict)
    warnings: Sequence[str] = ()  # from reading an earlier format; not stored

    @staticmethod
    def of(study: Callable[..., Result], data: Any, arguments: dict[str, Any]) -> Recipe:
        """Defaults are spelled out, so that a later release with other defaults makes the same figure."""
        provenance = (
            data.provenance()
            if isinstance(data, Dataset)
            else [each.provenance() if isinstance(each, Dataset) else each for each in data]
        )
        return Recipe(as_json(provenance), study.__name__, as_json(REGISTRY[study.__name__].settled(data, arguments)))

    def drawn_as(self, figure: Callable[..., go.Figure], options: dict[str, Any]) -> Recipe:
        return dataclasses.replace(self, figure=figure.__name__, options=as_json(defaults_of(figure) | options))

    def to_json(self) -> str:
        stored = {name: getattr(self, name) for name in _STORED}
        return json.dumps({"kind": _KIND, "format": FORMAT, "tsviz": __version__, **stored}, indent=1)

    @staticmethod
    def read(source: Any) -> Recipe:
        """From a path or an open file."""
        text = decode(content_of(files_of(source)[0]), None)
        try:
            fields = json.loads(text)
            if fields["kind"] != _KIND:
                raise KeyError(_KIND)
            if (version := fields["format"]) in range(1, FORMAT + 1):
                fields, warnings = recipe_from_format_1(fields) if version == 1 else (fields, [])
                recipe = Recipe(**{name: fields[name] for name in _STORED}, warnings=warnings)
                recipe._check()
                return recipe
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                "This is not a tsviz recipe, or it is damaged. Export the recipe again from its figure."
            ) from error
        raise InputError(f"This recipe has format {version}, and this tsviz reads up to {FORMAT}. Upgrade tsviz.")

    def _check(self) -> None:
        """A recipe is data from anyone: it names only studies, figures and their plain arguments."""
        for module, name, given in (studies, self.study, self.arguments), (figures, self.figure, self.options):
            if name not in module.__all__:
                raise unknown("study or figure", name, module.__all__)
            allowed = plain_parameters(getattr(module, name))
            require_known(f"argument of {name} named", given.keys(), allowed)
        tables = self.arguments.get("published", [])
        if not (isinstance(tables, list) and all(isinstance(each, dict) or each in SOURCES for each in tables)):
            raise InputError("A recipe holds published figures itself, and cannot point to a file. Export it again.")

    @property
    def datasets(self) -> list[dict[str, Any]]:
        return self.data if isinstance(self.data, list) else [self.data]

    def run(self, loader: Loader, progress: Progress = None) -> Remade:
        """`loader` gets the recorded arguments of `load`, and decides what may be read."""
        try:
            datasets = [_reloaded(loader, each) for each in self.datasets]
            warnings = [
                f"{data.name} differs from the data that this recipe was made with, so the numbers may differ too."
                for data, recorded in zip(datasets, self.datasets, strict=True)
                if not _is_recorded(data, recorded)
            ]
            result = getattr(studies, self.study)(
                datasets if isinstance(self.data, list) else datasets[0], **self.arguments, progress=progress
            )
            return Remade(result, getattr(figures, self.figure)(result, **self.options), [*self.warnings, *warnings])
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"The recipe holds a value that does not fit ({error}). Export it again from its figure."
            ) from error

    def to_python(self) -> str:
        loads = [_load_call(each) for each in self.datasets]
        data = "".join(["[\n", *(f"    {call},\n" for call in loads), "]"]) if isinstance(self.data, list) else loads[0]
        arguments = "".join(f"    {name}={value!r},\n" for name, value in self.arguments.items())
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return (
            f"import tsviz\n\ndata = {data}\nresult = tsviz.studies.{self.study}(\n    data,\n{arguments})\n"
            f"figure = tsviz.figures.{self.figure}(result{options})\ntsviz.save(figure, '{self.figure}.pdf')\n"
        )


def _is_recorded(data: Dataset, recorded: dict[str, Any]) -> bool:
    if "rough fingerprint" in recorded:
        return data.rough_fingerprint == recorded["rough fingerprint"]
    return data.fingerprint == recorded["fingerprint"]


def _reloaded(loader: Loader, recorded: dict[str, Any]) -> Dataset:
    """A recipe of format 1 states only part of its reading. If that is now a question, its fingerprint answers it."""
    try:
        return loader(dict(recorded["load"])).replay(recorded["steps"])
    except Question as question:
        for answer in question.answers:
            if _is_recorded(data := loader(recorded["load"] | answer.options).replay(recorded["steps"]), recorded):
                return data
        raise


def _call(positional: Sequence[Any], named: dict[str, Any]) -> str:
    return ", ".join([*map(repr, positional), *(f"{name}={value!r}" for name, value in named.items())])


def _load_call(provenance: dict[str, Any]) -> str:
    options = dict(provenance["load"])
    return f"tsviz.load({_call([options.pop('source')], options)})" + "".join(
        f".{name}({_call([], arguments)})" for name, arguments in provenance["steps"]
    )


def run_recipe(path: str | os.PathLike[str], data: DataLike | None = None, *, progress: Progress = None) -> Remade:
    """Make a recipe's figure again.

    Parameters
    ----------
    path : path
        The recipe. The files that it names are looked for beside it, then in the working folder.
    data : Dataset or source, optional
        Replaces the recipe's own data.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Remade
        With `.result`, `.figure` and `.warnings`.

    Examples
    --------
    >>> remade = tsviz.run_recipe("pair.json")  # from: tsviz align GunPoint --recipe pair.json
    >>> list(remade.warnings)
    []
    """

    def locate(source: Any) -> Any:
        if isinstance(source, list):
            return [locate(each) for each in source]
        if source is None:
            raise InputError("This recipe was made from data in memory. Give that data again (data).")
        beside = Path(path).parent / source
        return beside if os.path.exists(beside) else source

    def loader(options: dict[str, Any]) -> Dataset:
        if isinstance(data, Dataset):
            return data
        source = options.pop("source")
        test = options.pop("test", None)
        if data is not None:
            return load(data, **options)
        return load(locate(source), test and locate(test), **options)

    return Recipe.read(path).run(loader, progress)
