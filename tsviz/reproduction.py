"""The experiments of the MPDTW and SIMscl papers, on whichever of their datasets are on disk."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tsviz import figures, studies
from tsviz.benchmarking.published import table1
from tsviz.classifiers import MethodLike, Tuned
from tsviz.classifiers.baselines import Baseline
from tsviz.data import archive, load_named
from tsviz.errors import InputError, unknown
from tsviz.export import save
from tsviz.files import make_folder
from tsviz.measures import CID, DDTW, DTD, DTW, LCSS, MPDTW, TWE, WDTW, Euclidean, LBKeogh, ShapeDTW, SIMscl, SIMshape
from tsviz.progress import Progress, stages

PAPER_RULE = Tuned(MPDTW(), "paper")
# What an experiment yields: a sentence for the report, or a file's name with its figure or table.
Findings = Iterator[str | tuple[str, Any]]


def _table1(names: list[str], folder: Path, _weasel: bool, progress: Progress) -> Findings:
    methods: list[MethodLike] = [
        Euclidean(),
        LCSS(),
        DTW(),
        DDTW(),
        WDTW(),
        CID(),
        TWE(),
        DTD(),
        ShapeDTW(),
        PAPER_RULE,
    ]
    result = studies.benchmark(names, methods, results=folder / "results", loader=load_named, progress=progress)
    if result.failures:
        raise InputError(str(result.failures[0]))
    ours = result.measured()
    theirs = table1().accuracies
    rows = []
    for method, column in ("DDTW", "DDTW"), ("WDTW", "WDTW"), ("shapeDTW", "shapeDTW"), (PAPER_RULE.name, "MPDTW"):
        found = [
            {"dataset": name, "measure": column, "published": theirs[column][name], "measured": value}
            for name, value in ours[method].items()
        ]
        published, measured = (np.array([row[side] for row in found]) for side in ("published", "measured"))
        rows += found
        yield (
            f"{column}: mean {measured.mean():.3f} against a published {published.mean():.3f}; "
            f"equal to three decimals on {(abs(measured - published) < 0.00051).sum()} of {len(found)} datasets."
        )
    yield "MPDTW's rivals run at their defaults, untuned. The paper gives no settings for DDTW or WDTW."
    yield "table1_published_against_measured.csv", rows
    yield "accuracies.tex", result
    yield "fig13_time.pdf", figures.timing(result)
    if len(names) > 1:
        yield result.sentence()
        yield "fig08_scatter.pdf", figures.scatter(result, PAPER_RULE.name)
        yield "fig09_critical_difference.pdf", figures.critical_difference(result)


def _parameters(names: list[str], _folder: Path, _weasel: bool, progress: Progress) -> Findings:
    sweeps: dict[str, tuple[MPDTW, Any]] = {
        "fig05_epsilon": (MPDTW(alpha=0.06), {"epsilon": [round(0.015 * k, 3) for k in range(1, 11)]}),
        "fig06_alpha": (MPDTW(), ["alpha"]),
        "fig07_length": (MPDTW(), {"length": list(range(2, 51, 4))}),
    }
    datasets = [load_named(name) for name in names]
    for name, report in stages(list(sweeps), progress):
        result = studies.tune(datasets, *sweeps[name], progress=report)
        yield result.sentence()
        yield f"{name}.pdf", figures.tuning_curves(result)


def _noise(names: list[str], _folder: Path, weasel: bool, progress: Progress) -> Findings:
    for name, report in stages(names, progress):
        result = studies.noise(
            load_named(name),
            [DTW(), ShapeDTW(), PAPER_RULE, *([Baseline("weasel")] if weasel else [])],
            progress=report,
        )
        yield f"{name}: {result.sentence()}"
        yield f"fig14_noise_{name}.pdf", figures.noise_curves(result)
        yield f"fig14_noise_{name}.csv", result


def _alignment(names: list[str], _folder: Path, _weasel: bool, progress: Progress) -> Findings:
    data = load_named(names[0])
    errors = studies.truth_errors(data, progress=progress)
    yield f"{data.name}, against known warps. {errors.sentence()}"
    yield "fig04_word.pdf", figures.word(studies.patterns(data))
    yield "fig15_alignments.pdf", figures.alignments(studies.compare(data))
    yield "fig15_error_against_warp.pdf", figures.truth_curves(errors)


def _embedding(names: list[str], _folder: Path, _weasel: bool, progress: Progress) -> Findings:
    for name, report in stages(names, progress):
        result = studies.embed(load_named(name), progress=report)
        yield f"{name}: {result.sentence()}"
        yield f"fig16_tsne_{name}.pdf", figures.maps(result)


def _second_paper(names: list[str], _folder: Path, _weasel: bool, progress: Progress) -> Findings:
    for name, report in stages(names, progress):
        board = studies.leaderboard(
            load_named(name), [Euclidean(), LBKeogh(), CID(), SIMshape(), SIMscl()], progress=report
        )
        missed, rescued = board.rescues(["Euclidean", "LB_Keogh", "CID"], "SIMshape")
        yield (
            f"{name}: " + ", ".join(f"{method} {result.accuracy:.3f}" for method, result in board.results.items()) + "."
        )
        yield (
            f"{name}: Euclidean, LB_Keogh and CID all miss {len(missed)} series, "
            f"and SIMshape gets {len(rescued)} of those right."
        )
        yield f"simscl_table3_{name}.csv", board
        yield f"simscl_table3_{name}.pdf", figures.standings(board)


def _experiments() -> dict[str, tuple[Callable[..., Findings], list[str]]]:
    return {
        "MPDTW, Table 1 and Figs. 8, 9 and 13: accuracy": (_table1, list(table1().accuracies["MPDTW"])),
        "MPDTW, Figs. 5 to 7: parameters": (_parameters, ["Lightning7", "Wine", "WormsTwoClass"]),
        "MPDTW, Fig. 14: noise": (_noise, ["BeetleFly", "Symbols", "WordSynonyms"]),
        "MPDTW, Figs. 4 and 15: alignment": (_alignment, ["BeetleFly"]),
        "MPDTW, Fig. 16: embedding": (_embedding, ["Coffee", "FaceFour", "Fish"]),
        "SIMscl, Tables 2 and 3": (_second_paper, ["Beef", "StarLightCurves"]),
    }


def _in_the_papers(name: str) -> str:
    used = {each.casefold(): each for _, names in _experiments().values() for each in names}
    if name.casefold() not in used:
        raise unknown("dataset in the papers named", name, used.values())
    return used[name.casefold()]


def reproduce(
    folder: Path, only: list[str] | None = None, weasel: bool = False, progress: Progress = None
) -> dict[str, list[str]]:
    """Write the figures and tables into `folder`, and return each experiment's findings in words."""
    available = set(map(_in_the_papers, only) if only else archive.on_disk())
    report = {}
    make_folder(folder)
    for (title, (experiment, wanted)), stage in stages(
        list(_experiments().items()), progress, (8, 1, 4, 0.2, 0.5, 0.1)
    ):
        names = [name for name in wanted if name in available]
        report[title] = lines = [f"Run on {len(names)} of its {len(wanted)} datasets."]
        for finding in experiment(names, folder, weasel, stage) if names else ():
            if isinstance(finding, str):
                lines.append(finding)
            else:
                save(finding[1], folder / finding[0])
    return report
