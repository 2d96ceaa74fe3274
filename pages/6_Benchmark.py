import dataclasses
from typing import Any

import streamlit as st

from tsviz import InputError, Tuned, figures, studies
from tsviz.benchmarking.published import SOURCES, Published, published
from tsviz.benchmarking.ranking import Benchmark
from tsviz.data import archive
from tsviz.recipes import Recipe
from tsviz.ui import jobs, pickers, runs, show, sidebar, sources, state, text
from tsviz.ui.frame import page
from tsviz.ui.study_controls import option

STARTERS = "ArrowHead", "GunPoint", "ItalyPowerDemand", "OSULeaf"  # which of them aeon bundles depends on its version


def published_tables(resamples: int) -> tuple[list[Published], bool]:
    with st.expander("Published results", expanded="published" in state.view()):
        hint = "The bake-offs are downloaded"
        names = state.several("Sources", "published", list(SOURCES), [], format_func=SOURCES.get, help=hint)
        tables = [published(name, resamples) for name in names]
        if file := st.file_uploader("Or a CSV of datasets by methods", ["csv", "tsv", "xlsx"]):
            splits = state.number("Its figures are means over this many splits", "file-splits", 1, 1, 1000, width=300)
            tables.append(published(file, splits))
        for k, table in enumerate(tables):
            label, methods = text.literal(f"Methods of {table.source}"), list(table.accuracies)
            tables[k] = table.only(state.several(label, f"methods-{k}", methods, methods[-4:]))
        mixed = len({resamples > 1, *(table.resamples > 1 for table in tables)}) > 1
        return tables, mixed and option(studies.benchmark, "mix")


def measure(choices: sidebar.Choices) -> tuple[Benchmark | None, dict[str, Any]]:
    on_disk = archive.on_disk()
    usual = list(dict.fromkeys([state.view().get("data", "GunPoint"), *(name for name in STARTERS if name in on_disk)]))
    names = state.several("Datasets", "datasets", sources.names(), usual, format_func=sources.describer())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tuned = state.segments("The sidebar's measures", "setting", ["As set", "Tuned"]) == "Tuned"
        methods: list[Any] = [Tuned(each) if tuned and each.measure.parameters() else each for each in choices.scaled]
        methods += pickers.classifiers("benchmarked")
        resamples = option(studies.benchmark, "resamples", 100)
        st.button("All on disk", on_click=state.put, kwargs={"datasets": list(on_disk)})
    if not names:
        raise InputError("No dataset is chosen. Choose at least one.")
    arguments, steps = {"methods": methods, "resamples": resamples, "seed": choices.seed}, choices.shared_steps
    data = [sources.dataset(name).replay(steps) if name == sources.UPLOAD else name for name in names]

    def work(progress: Any) -> Benchmark:
        return studies.benchmark(
            data, **arguments, loader=lambda name: sources.named(name).replay(steps), progress=progress
        )

    key = Recipe.of(studies.benchmark, data, arguments).to_json() + repr(steps)
    return jobs.background(key, work, "Run the benchmark"), arguments


def report(run: runs.Run[Benchmark]) -> None:
    for failure in run.result.failures:
        text.warn(failure)
    if run.result.cells:
        show.table(run.result.rows(), "accuracies")
    try:
        ranks = run.result.ranks()
    except InputError as error:
        raise InputError(run.result.sentence()) from error  # which also says what was left out
    test = option(studies.benchmark, "post_hoc")
    arguments = run.recipe.arguments | {"post_hoc": test}
    run = runs.Run(dataclasses.replace(run.result, post_hoc=test), dataclasses.replace(run.recipe, arguments=arguments))
    show.figure(run, figures.critical_difference)
    method = state.select("Compare", "compared", ranks.methods, ranks.methods[ranks.order[0]], width=300)
    show.figure(run, figures.scatter, f"A point is a dataset; below the diagonal, {method} is ahead.", method=method)
    show.table(ranks.pairs(), "pairwise_tests")
    if run.result.cells:
        show.figure(run, figures.timing, "What each method's accuracy costs in time.")


with page(__file__, "Benchmark", "Measures over many datasets, with ranks and the tests that go with them.") as chosen:
    measured, given = measure(chosen)
    others, mix = published_tables(given["resamples"])
    if measured is None:
        st.subheader("Published figures, until you run your own", anchor=False)
        report(runs.study(studies.benchmark, [], published=others or ["table1"], mix=mix))
    else:
        recipe = Recipe.of(studies.benchmark, measured.inputs.values(), given | {"published": others, "mix": mix})
        report(runs.Run(dataclasses.replace(measured, published=others, mix=mix), recipe))
