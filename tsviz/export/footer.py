"""What an exported figure says of its data and settings, so that it can be understood and made again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import Any

from tsviz.benchmarking.ranking import Benchmark
from tsviz.classifiers.explanations import Explanation
from tsviz.clustering.algorithms import TITLES
from tsviz.data import Dataset
from tsviz.data.distortions import DISTORTIONS
from tsviz.export.method_names import in_full, stored_method
from tsviz.figures.source import Source
from tsviz.measures import Measure
from tsviz.results import Result
from tsviz.studies.chosen_pair import Pair
from tsviz.studies.cluster import Clustering
from tsviz.studies.compare import Comparison
from tsviz.studies.descriptor import Descriptor
from tsviz.studies.embed import METHODS, Embedding
from tsviz.studies.known_truth import KnownTruth, TruthErrors
from tsviz.studies.lag import Lag
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.mistake import Mistake
from tsviz.studies.noise import Curves
from tsviz.studies.outliers import Outliers
from tsviz.studies.overview import Overview
from tsviz.studies.patterns import Patterns
from tsviz.studies.recurrences import Recurrences
from tsviz.studies.scales import Scales
from tsviz.studies.scrub import Scrub
from tsviz.studies.stability import KEPT_SHARE, NOISE_DRAWS, RESAMPLES, SNR, Stability
from tsviz.studies.summary import Summaries
from tsviz.studies.tune import Tuning
from tsviz.studies.typical import ClassShapes
from tsviz.wording import counted, listed

_MOST_NAMED = 8


def footer(source: Source) -> str:
    """One paragraph: the data and its preparation, the series, the measures, and the study's own settings."""
    text = " ".join(f"{statement}." for statement in _statements(source.result, source.options) if statement)
    return "".join(character if character.isprintable() else " " for character in text)


def _some(names: Sequence[str], noun: str, plural: str = "") -> str:
    return listed(list(names)) if len(names) <= _MOST_NAMED else counted(len(names), noun, plural)


def _step(name: str, arguments: dict[str, Any]) -> str:
    match name:
        case "with_channels":
            return f"only {_some(arguments['channels'], 'channel')}"
        case "resampled":
            return f"resampled to {counted(arguments['length'], 'point')}"
        case "normalised":
            return "z-normalised"
        case "distorted":
            kind = DISTORTIONS[arguments["kind"]]
            where = " on the test split" if arguments["test_only"] else ""
            return f"{kind.title}{where} [{kind.axis}: {arguments['level']:g}, seed {arguments['seed']}]"
        case "with_classes":
            return "with groups as classes"
        case "on_even_grid":
            return "on an even grid"
        case "cut":
            return f"cut by {arguments['by']}" + (f" every {arguments['step']}" if arguments["step"] else "")
        case "stretches":
            return counted(len(arguments["spans"]), "chosen stretch", "chosen stretches")
        case "sampled":
            return f"a sample of {arguments['size']:,} (seed {arguments['seed']})"
        case _:
            return f"{name} (seed {arguments['seed']})"


def _prepared(data: Dataset) -> str:
    return ", ".join([data.name, *(_step(*step) for step in data.steps)])


def _with_split(data: Dataset) -> str:
    drawn = f" (split seed {data.origin['seed']})" if "test_size" in data.origin else ""
    return f"{_prepared(data)}: {len(data.train):,} training and {len(data.test):,} test series{drawn}"


def _channel(data: Dataset, channel: int | None) -> str:
    return f"Channel {data.channels[channel]}" if channel is not None and len(data.channels) > 1 else ""


def _pair(pair: Pair) -> Iterator[str]:
    x, y = map(pair.data.describe, pair.indices)
    yield f"{_prepared(pair.data)}: x is {x}, y is {y}"
    yield _channel(pair.data, pair.channel)


def _methods(methods: dict[str, Any]) -> str:
    return "; ".join(map(in_full, methods.values()))


def _copy(result: KnownTruth | TruthErrors) -> str:
    noise = "no noise" if result.snr is None else f"SNR {result.snr:g} dB"
    return f"change of amplitude {result.rescale:g}, {noise}, seed {result.seed}"


@singledispatch
def _statements(result: Result, options: dict[str, Any]) -> Iterator[str]:
    raise NotImplementedError(f"{type(result).__name__} has a figure, so it needs a footer.")


@_statements.register
def _overview(result: Overview, options: dict[str, Any]) -> Iterator[str]:
    yield _with_split(result.data)
    yield _channel(result.data, result.channel)


@_statements.register
def _comparison(result: Comparison | Lag, options: dict[str, Any]) -> Iterator[str]:
    yield from _pair(result.pair)
    yield _methods(result.measures)
    yield "Free ends" if isinstance(result, Lag) and result.free_ends else ""


@_statements.register
def _recurrences(result: Recurrences, options: dict[str, Any]) -> Iterator[str]:
    (start, end), data = result.stretch, result.data
    yield f"{_prepared(data)}: the query is points {start:,} to {end - 1:,} of {data.describe(result.series)}"
    yield _channel(data, options["channel"])
    yield _methods(result.measures)
    yield ("Level and scale ignored" if result.normalise else "")


@_statements.register
def _one_measure(result: Patterns | Descriptor | Scales | Scrub | Summaries, options: dict[str, Any]) -> Iterator[str]:
    yield from _pair(result.pair)
    yield in_full(result.measure)
    if isinstance(result, Scrub):
        yield f"In HTML, the slider changes {result.parameter}"


@_statements.register
def _known_truth(result: KnownTruth, options: dict[str, Any]) -> Iterator[str]:
    yield f"{_prepared(result.data)}: x is {result.data.describe(result.series)}"
    yield _channel(result.data, result.channel)
    yield f"Its copy y has warp {result.strength:g}, {_copy(result)}"
    yield _methods(result.measures)


@_statements.register
def _truth_errors(result: TruthErrors, options: dict[str, Any]) -> Iterator[str]:
    yield f"{_prepared(result.data)}: {len(result.members):,} series, whose copies have {_copy(result)}"
    yield _channel(result.data, result.channel)
    yield _methods(result.measures)


@_statements.register
def _embedding(result: Embedding, options: dict[str, Any]) -> Iterator[str]:
    data = result.data
    perplexity = f", perplexity {result.perplexity:.3g}" if result.method == "tsne" else ""
    yield f"{_prepared(data)}: {len(result.members):,} of {len(data):,} series"
    yield _methods(result.measures)
    if "series" in options:
        chosen = _some([data.describe(index) for index in options["series"]], "series", "series")
        yield f"The {options['k']} nearest to {chosen}"
        yield _channel(data, options["channel"])
    else:
        yield f"{METHODS[result.method]}{perplexity}, seed {result.seed}"


@_statements.register
def _curves(result: Curves, options: dict[str, Any]) -> Iterator[str]:
    kinds = {DISTORTIONS[kind].title for kind, _ in result.cases}
    damage = min(kinds) if len(kinds) == 1 else "Damage"
    splits = "the test split" if result.test_only else "both splits"
    yield _with_split(result.data)
    yield _channel(result.data, options.get("channel"))
    yield f"{damage} on {splits}, {counted(result.accuracies.shape[2], 'repeat')}, seed {result.seed}"
    yield _methods(result.methods)


@_statements.register
def _leaderboard(result: Leaderboard, options: dict[str, Any]) -> Iterator[str]:
    yield _with_split(result.data)
    yield "; ".join(in_full(method, result.results[name].learned) for name, method in result.methods.items())
    if any(getattr(each.model, "k", None) == result.k for each in result.results.values()):
        yield f"Nearest neighbours: k={result.k}"


@_statements.register
def _mistake(result: Mistake, options: dict[str, Any]) -> Iterator[str]:
    pair, _ = next(iter(result.sides.values()))
    yield f"{_prepared(pair.data)}: x is {pair.data.describe(pair.indices[0])}"
    yield _channel(pair.data, pair.channel)
    yield in_full(result.measure)


@_statements.register
def _explanation(result: Explanation, options: dict[str, Any]) -> Iterator[str]:
    training = result.model.training
    yield ", ".join([result.model.sentence().removesuffix("."), *(_step(*step) for step in training.preparation.steps)])
    yield f"x is {result.subject}"
    if "channel" in options:
        yield f"Aligned by {in_full(result.reasons.measure)}"
        yield (f"Channel {options['channel']}, from 0" if len(result.x) > 1 else "")


@_statements.register
def _tuning(result: Tuning, options: dict[str, Any]) -> Iterator[str]:
    yield _with_split(result.data[0]) if len(result.data) == 1 else _some([*map(_prepared, result.data)], "dataset")
    left_out = "leave-one-group-out" if result.grouped else "leave-one-out"
    yield f"Best of {counted(len(result.settings), 'setting')} by {left_out} 1-NN: {in_full(result.best)}"
    if result.scales_differ:
        yield f"Values are at {result.datasets[0]}'s scale"


@_statements.register
def _benchmark(result: Benchmark, options: dict[str, Any]) -> Iterator[str]:
    by_preparation = defaultdict(list)
    for row in result.splits:
        by_preparation[row.preparation.replace("()", "")].append(row.dataset)
    for preparation, names in (by_preparation or {"": [row["dataset"] for row in result.rows()]}).items():
        yield ", ".join(filter(None, [_some(list(dict.fromkeys(names)), "dataset"), preparation]))
    if result.splits and result.resamples > 1:
        yield f"{result.resamples} resamples, seed {listed(sorted({str(row.seed) for row in result.splits}))}"
    specs = {cell.method: cell.spec for cell in result.cells}
    methods = {specs[name]: stored_method(specs[name]) for name in result.methods if name in specs}
    yield "; ".join(spec if method is None else in_full(method) for spec, method in methods.items())
    if result.published:
        yield f"Published figures: {listed([table.source for table in result.published])}"


@_statements.register
def _class_shapes(result: ClassShapes, options: dict[str, Any]) -> Iterator[str]:
    yield _prepared(result.data)
    yield _channel(result.data, options["channel"])
    yield _shapes(result.measure)


def _shapes(measure: Measure) -> str:
    return f"Shapes: {'averages' if measure.averages else 'medoids'} under {in_full(measure)}"


@_statements.register
def _clustering(result: Clustering, options: dict[str, Any]) -> Iterator[str]:
    measure = result.measure_name if result.measure is None else in_full(result.measure)
    yield f"{_prepared(result.data)}: {len(result.members):,} of {len(result.data):,} series clustered"
    yield _channel(result.data, options.get("channel"))
    proposed = " as proposed" if result.is_proposed else ""
    yield f"{TITLES[result.algorithm]}, k={result.k}{proposed}, seed {result.seed}"
    yield f"Distances by {measure}"
    yield _shapes(result.shape_measure) if "channel" in options else ""


@_statements.register
def _stability(result: Stability, options: dict[str, Any]) -> Iterator[str]:
    yield f"{_prepared(result.data)}: {len(result.data):,} series"
    yield _channel(result.data, options.get("channel"))
    yield _methods({name: each for name, each in result.measures.items() if each})
    yield f"{TITLES[result.algorithm]}, k={result.k}, seed {result.seed}"
    yield f"{RESAMPLES} resamples of {KEPT_SHARE:.0%}, and {NOISE_DRAWS} draws of noise at {SNR} dB"


@_statements.register
def _outliers(result: Outliers, options: dict[str, Any]) -> Iterator[str]:
    yield f"{_prepared(result.data)}: {len(result.data):,} series"
    yield _channel(result.data, options.get("channel"))
    yield in_full(result.measure)
    among = "of each class" if result.against == "class" else f"among {len(result.references):,} series"
    yield f"The {result.neighbours} nearest {among}"
