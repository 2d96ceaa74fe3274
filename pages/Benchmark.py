import dataclasses
from typing import Any

import streamlit as st

from tsviz import InputError, Tuned, figures, studies
from tsviz.benchmarking.published import SOURCES, Published, published
from tsviz.benchmarking.ranking import Benchmark
from tsviz.benchmarking.run_files import Request, Run
from tsviz.classifiers import as_classifier
from tsviz.data import archive
from tsviz.recipes import Recipe, as_json
from tsviz.ui import benchmark_runs, outputs, pickers, shelves, sidebar, sources, state, study_runner, text
from tsviz.ui.file_drop import file_drop, remove_button
from tsviz.ui.page_shell import page
from tsviz.ui.study_controls import option
from tsviz.wording import listed

STARTERS = "ArrowHead", "GunPoint", "ItalyPowerDemand", "OSULeaf"  # which of them aeon bundles depends on its version
NO_RUN = "none"


def keep_table(shelf: shelves.Shelf, files: list[shelves.HeldFile]) -> None:
    shelf.published_table = files[0]


def remove_table() -> None:
    shelves.mine().published_table = None


def published_tables(resamples: int) -> tuple[list[Published], bool]:
    shelf = shelves.mine()
    with st.expander("Published results", expanded="published" in state.view() or bool(shelf.published_table)):
        hint = "The bake-offs are downloaded"
        names = state.several("Sources", "published", list(SOURCES), [], format_func=SOURCES.get, help=hint)
        tables = [published(name, resamples) for name in names]
        file_drop("Or a CSV of datasets by methods", "table", keep_table, type=["csv", "tsv", "xlsx"])
        if file := shelf.published_table:
            remove_button(file.name, "table", remove_table)
            splits = state.number("Its figures are means over this many splits", "file-splits", 1, 1, 1000, width=300)
            tables.append(published(file, splits))
        for k, table in enumerate(tables):
            label = text.literal(f"Methods of {table.source}")
            methods = list(table.accuracies)
            tables[k] = table.only(state.several(label, f"methods-{k}", methods, methods[-4:]))
        mixed = len({resamples > 1, *(table.resamples > 1 for table in tables)}) > 1
        return tables, mixed and option(studies.benchmark, "mix")


def new_run(choices: sidebar.Choices) -> Request:
    on_disk = archive.on_disk()
    usual = list(dict.fromkeys([sources.chosen_name(), *(name for name in STARTERS if name in on_disk)]))
    names = state.several("Datasets", "datasets", sources.names(), usual, format_func=sources.describer())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tuned = state.segments("The sidebar's measures", "setting", ["As set", "Tuned"]) == "Tuned"
        methods: list[Any] = [Tuned(each) if tuned and each.measure.parameters() else each for each in choices.scaled]
        methods += pickers.classifiers("benchmarked")
        arguments = {"methods": methods, "resamples": option(studies.benchmark, "resamples", 100), "seed": choices.seed}
        st.button("All on disk", on_click=state.put, kwargs={"datasets": list(on_disk)})
        request = benchmark_runs.request_for(names, as_json(choices.shared_steps), as_json(arguments))
        st.button(
            "Run the benchmark",
            on_click=benchmark_runs.start,
            args=(request, listed([as_classifier(each).name for each in methods])),
            type="primary",
            disabled=not names,
            help="Cells that are already stored are not repeated",
        )
    return request


def chosen_run(request: Request) -> tuple[str, Run] | None:
    """The run in the address, or else the one that the controls describe."""
    known = benchmark_runs.visible()
    if "run" not in state.view() and benchmark_runs.name_of(request) in known:
        state.view()["run"] = benchmark_runs.name_of(request)
    if state.view().get("run", NO_RUN) not in (*known, NO_RUN):
        st.button("Leave this run", on_click=state.forget, args=("run".__eq__,))
        raise InputError(
            "This link's run is not here. If it was made on an upload, it is shown to whoever has that data, "
            "read in the same way."
        )
    if not known:
        return None
    titles = {name: benchmark_runs.describe(name, run) for name, run in known.items()} | {NO_RUN: "None"}
    name = state.view()["run"] if state.view().get("run") in known else NO_RUN
    state.control(st.selectbox, "Running and stored runs", "run", name, options=list(titles), format_func=titles.get)
    return None if name == NO_RUN else (name, known[name])


@st.fragment(run_every=0.5)
def watch(name: str) -> None:
    if not (job := benchmark_runs.running(name)):
        st.rerun()
    st.progress(job.share, "Running. It goes on if you close this tab or change the controls.")
    st.button("Stop", on_click=setattr, args=(job, "stopping", True), help="What it has so far is kept")
    if rows := job.so_far().rows():
        st.dataframe(rows, hide_index=True, placeholder="")


def report(result: Benchmark, data: Any, arguments: dict[str, Any]) -> None:
    for failure in result.failures:
        text.warn(failure)
    if result.cells and result.rows():
        outputs.table(result, "accuracies")
    try:
        ranks = result.ranks()
    except InputError:
        text.say(result.sentence())
        return
    test = option(studies.benchmark, "post_hoc")
    recipe = Recipe.of(studies.benchmark, data, arguments | {"post_hoc": test})
    run = study_runner.Run(dataclasses.replace(result, post_hoc=test), recipe)
    outputs.figure(run, figures.critical_difference)
    method = state.select("Compare", "compared", ranks.methods, ranks.methods[ranks.order[0]], width=300)
    outputs.figure(run, figures.scatter, f"A point is a dataset; below the diagonal, {method} is ahead.", method=method)
    outputs.table(ranks.pairs(), "pairwise_tests")
    if result.cells:
        outputs.figure(run, figures.timing, "What each method's accuracy costs in time.")


with page("Benchmark", "Measures over many datasets, with ranks and the tests that go with them.") as chosen:
    asked = new_run(chosen)
    shown = chosen_run(asked)
    others, mix = published_tables((shown[1].request if shown else asked).arguments["resamples"])
    if shown is None:
        st.subheader("Published figures, until you run your own", anchor=False)
        given: dict[str, Any] = {"published": others or ["table1"], "mix": mix}
        report(study_runner.study(studies.benchmark, [], **given).result, [], given)
    elif benchmark_runs.running(shown[0]):
        watch(shown[0])
    else:
        if not shown[1].finished:
            st.button("Resume", on_click=benchmark_runs.resume, args=shown, help="It goes on from the stored cells")
        measured = dataclasses.replace(benchmark_runs.outcome(shown[0]), published=others, mix=mix)
        report(measured, measured.inputs.values(), shown[1].request.arguments | {"published": others, "mix": mix})
