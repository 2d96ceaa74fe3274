from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from tsviz import Dataset, figures, studies
from tsviz.figures.overview import CLASSES_A_FIGURE
from tsviz.studies.cluster import Clustering
from tsviz.studies.estimates import seconds_to_average, seconds_to_cluster
from tsviz.studies.registry import defaults_of
from tsviz.studies.stability import DEFAULT_NAME, NOISE_DRAWS
from tsviz.studies.typical import SHAPE_MEASURE, how_shapes_are_made
from tsviz.ui import drafts, group_names, outputs, pickers, sidebar, state, study_runner, text
from tsviz.ui.page_shell import page
from tsviz.ui.study_controls import option

SECONDS_TO_PROPOSE = 0.3
EVIDENCE = "Groups are clear if few series lie between any two of them."


def seconds_for_groups(data: Dataset, given: Mapping[str, Any]) -> float:
    measure = given["measure"]
    sample = defaults_of(studies.cluster)["sample"]
    shapes = seconds_to_average(data, measure or SHAPE_MEASURE, given["k"] or 3)
    return seconds_to_cluster(data, measure, sample) + shapes + SECONDS_TO_PROPOSE


def seconds_to_compare(data: Dataset, given: Mapping[str, Any]) -> float:
    sample = data.sampled(defaults_of(studies.stability)["sample"])
    each = [seconds_to_cluster(sample, measure, len(sample)) for measure in (None, *given["measures"])]
    return (1 + NOISE_DRAWS) * sum(each) + SECONDS_TO_PROPOSE * len(each)


def overview(run: study_runner.Run[Clustering]) -> None:
    text.say(run.result.sentence())
    left, right = outputs.side_by_side(1, 1)
    with left:
        outputs.figure(
            run, figures.group_map, "The groups on the map.", share=0.5, names=group_names.names_of(run.result)
        )
    with right:
        if run.result.evidence:
            outputs.figure(run, figures.evidence, EVIDENCE, share=0.5)


def groups(choices: sidebar.Choices) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        measure = pickers.measure(choices, "clustered-by", None, DEFAULT_NAME)
        given = {"k": option(studies.cluster, "k"), "algorithm": option(studies.cluster, "algorithm")}
    work = drafts.Work(
        studies.cluster, choices.data, given | {"measure": measure, "seed": choices.seed}, seconds_for_groups
    )
    run = drafts.refined(work, partial(outputs.figure, draw=figures.group_map))
    result = run.result
    names = group_names.names_of(run.result)
    overview(run)
    if result.k > 1:
        group_names.controls(result, choices)
    first = pickers.first_of_page("Groups shown", "first-group", result.k, CLASSES_A_FIGURE, "From {}".format)
    caption = how_shapes_are_made(result.shape_measure)
    outputs.figure(run, figures.group_shapes, caption, names=names, first=first, channel=choices.channel)
    if result.data.pieces:
        outputs.figure(
            run, figures.groups_in_time, "The groups on the recording.", names=names, channel=choices.channel
        )
    if result.algorithm == "hierarchy" and len(result.members) > 1:
        outputs.figure(run, figures.dendrogram, "The hierarchy, by Ward's rule.")
    text.say("Each series' group. Firmness is the share of its nearest neighbours that are in the same group.")
    outputs.table(result.rows(names), "assignments", height=outputs.height_for(len(result.data), 250))


def compare(choices: sidebar.Choices) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        given = {"k": option(studies.stability, "k"), "algorithm": option(studies.stability, "algorithm")}
    given |= {"measures": choices.measures, "seed": choices.seed}
    work = drafts.Work(
        studies.stability, choices.data, given, seconds_to_compare, defaults_of(studies.stability)["sample"]
    )
    run = drafts.refined(work, partial(outputs.figure, draw=figures.steadiness))
    outputs.figure(run, figures.steadiness)
    outputs.table(run.result, "stability")
    names = dict(zip(["default", *choices.slots], run.result.found, strict=True))
    with st.container(horizontal=True):
        first = state.select("Where does", "this", list(names), format_func=names.get, width=260)
        others = [slot for slot in names if slot != first]
        second = state.select("differ from", "that", others, format_func=names.get, width=260)
    caption = "The series that the two put in different groups."
    outputs.figure(
        run, figures.disagreement, caption, first=names[first], second=names[second], channel=choices.channel
    )


VIEWS = {"Groups": groups, "Compare measures": compare}

with page("Cluster", "Groups of like series and their typical shapes, without classes.", list(VIEWS)) as chosen:
    VIEWS[chosen.view](chosen)
