"""What format 1 of recipes and results meant, in today's terms.

There, all defaults and grids were literal, and a tuning varied every parameter of its grid, whatever was given.
"""

import copy
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from tsviz.classifiers import as_classifier, as_method
from tsviz.errors import InputError
from tsviz.measures import Measure, Scale, as_measure, label, labelled
from tsviz.measures.registry import split_text

EARLIER_VOTE = "Vote (0.1.0)"


def _literal_tuning(text: str, grid: Any) -> tuple[str, dict[str, list[Any]]]:
    """The measure with nothing left to follow the data's scale, and the values that were tried."""
    measure = as_measure(text)
    if grid is None:
        grid = {name: each.grid for name, each in measure.parameters().items() if each.grid}
    elif isinstance(grid, str):
        grid = measure.named_grids[grid]
    return measure.text_with(measure.settings), {name: list(values) for name, values in grid.items()}


def _is_tuned(text: str) -> bool:
    return "-" in text.partition(":")[0]


def method_from_format_1(text: str) -> str:
    if not _is_tuned(text):
        return text
    grid_name, _, measure = text.partition("-")
    literal, grid = _literal_tuning(measure, None if grid_name == "tuned" else grid_name)
    name, settings = split_text(literal)
    settings |= {key: "|".join(map(str, values)) + "|" for key, values in grid.items()}
    return f"tuned-{name}:" + ",".join(f"{key}={value}" for key, value in settings.items())


def _labels_in_format_1(texts: list[str]) -> list[str]:
    """A tuned method was labelled by the settings that it was given, even those that it went on to vary."""

    def stand_in(text: str) -> Any:
        if not _is_tuned(text):
            return as_method(text)
        grid_name, _, measure = text.partition("-")
        return SimpleNamespace(
            name=label(as_measure(measure)) + (", tuned" if grid_name == "tuned" else f", {grid_name}'s rule")
        )

    return list(labelled([stand_in(text) for text in texts]))


def recipe_from_format_1(fields: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The recipe in format 2, and what could not be carried over."""
    fields = copy.deepcopy(fields)
    warnings = []
    arguments, options = fields["arguments"], fields["options"]
    for data in fields["data"] if isinstance(fields["data"], list) else [fields["data"]]:
        data["rough fingerprint"] = data.pop("fingerprint")
    if fields["study"] == "tune":
        arguments["measure"], arguments["grid"] = _literal_tuning(arguments["measure"], arguments["grid"])
    if fields["study"] == "scrub":
        measure = as_measure(arguments["measure"])
        name = arguments["parameter"]
        declared = measure.parameter(name)
        arguments["values"] = sorted({getattr(measure, name), *declared.grid, *declared.spread(36)})
    if fields["study"] == "benchmark":
        arguments["post_hoc"] = options.get("test", "wilcoxon")
        arguments["split_seeds"] = list(range(arguments["seed"] + 1, arguments["seed"] + arguments["resamples"]))
    earlier = arguments.get("methods", [])
    earlier = [earlier] if isinstance(earlier, str) else earlier
    if earlier:
        arguments["methods"] = [method_from_format_1(text) for text in earlier]
        methods = [as_method(text) for text in arguments["methods"]]
        if "method" in options:
            renamed = dict(zip(_labels_in_format_1(earlier), labelled(methods), strict=True))
            options["method"] = renamed.get(options["method"], options["method"])
        if arguments.get("k", 1) != 1 and any(map(_is_tuned, earlier)):
            warnings.append("When this recipe was made, tuned measures ignored k. They use it now.")
        elif "k" in arguments and not any(isinstance(method, Measure) for method in methods):
            arguments["k"] = 1
    if fields["study"] == "ballot" or "vote" in earlier:
        warnings.append(
            "This recipe was made with the Vote of tsviz 0.1.0, an earlier method. These numbers are today's Vote's."
        )
    return fields, warnings


def cell_from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Its fingerprint stays a rough one, and its code unknown, so it is shown but never taken for done."""
    spec, _, edition = fields["spec"].partition("@")  # a digest of a plugin's file
    fields = fields | {"spec": spec, "literal_spec": spec, "edition": edition, "code": None}
    if spec == "vote":
        return fields | {"method": EARLIER_VOTE}
    if not edition and _is_tuned(spec):
        with suppress(InputError):
            tuned = as_classifier(method_from_format_1(spec))
            return fields | {"method": tuned.name, "spec": tuned.spec, "literal_spec": tuned.literal_spec(Scale())}
    return fields
