from functools import partial

import streamlit as st

from tsviz import CID, Classifier, Euclidean, InputError, LBKeogh, Measure, SIMscl, SIMshape, Vote, figures, studies
from tsviz.figures.leaderboard import drawn_classes
from tsviz.measures import labelled
from tsviz.studies.estimates import seconds_to_classify
from tsviz.studies.leaderboard import Leaderboard
from tsviz.studies.mistake import list_mistakes
from tsviz.ui import drafts, models, outputs, pickers, pointing, sidebar, state, study_runner, text
from tsviz.ui.page_shell import link_to, open_in_align, page
from tsviz.ui.study_controls import option
from tsviz.wording import counted

SECOND_PAPER = [Euclidean(), LBKeogh(), CID(), SIMshape(), SIMscl()]


def choose_cell(row: int, column: int) -> None:
    if row == column or state.view().get("cell") == f"{row},{column}":
        state.forget("cell".__eq__)
    else:
        state.put(cell=[row, column])


def mistakes(choices: sidebar.Choices, board: study_runner.Run[Leaderboard]) -> None:
    # By its slot, since a measure's label changes with its sliders.
    others = [method.spec for method in list(board.result.methods.values())[len(choices.slots) :]]
    names = dict(zip([*choices.slots, *others], board.result.results, strict=True))
    name = names[state.select("Method", "method", list(names), format_func=names.get, width=260)]
    classes = [choices.data.classes[place] for place in drawn_classes(board.result, name)]
    cells = {f"{row},{column}": (row, column) for row in range(len(classes)) for column in range(len(classes))}
    places = state.read("cell", None, cells.__getitem__)
    cell = places and [classes[place] for place in places]
    matrix, listing = outputs.side_by_side(2, 3)
    with matrix:
        caption = "Click an outlined cell to list only its mistakes, and again to list all."
        outputs.figure(board, figures.confusion, caption, layout={"dragmode": False}, method=name, cell=cell)
        pointing.click_cells("confusion", 1, len(classes), choose_cell)
    rows = list_mistakes(board.result, name, cell)
    with listing:
        if not rows:
            text.say(f"{name} makes no mistake here.")
            return
        text.say(f"{counted(len(rows), 'mistake')} of {name}, and the methods that get each right.")
        outputs.table(rows, "mistakes", height=outputs.height_for(len(rows), 300))
    wrong = {row["series"]: row["predicted"] for row in rows[:1000]}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = state.select(
            "Mistake",
            "mistake",
            list(wrong),
            format_func=lambda each: f"{choices.data.describe(choices.data.place_of(each))}, taken for {wrong[each]}",
            width=380,
        )
        button = st.container()
    method = board.result.methods[name]
    series = choices.data.place_of(number)
    measure = board.result.results[name].learned
    if isinstance(method, Vote):
        ballot(choices, series)
    elif not isinstance(measure, Measure):
        text.note(f"{name} uses no neighbours, so there is no alignment to show.")
    else:
        run = study_runner.study(
            studies.mistake,
            choices.data,
            measure=measure,
            series=series,
            predicted=wrong[number],
            channel=choices.channel,
        )
        outputs.figure(run, figures.neighbours_of_mistake)
        pair = run.result.sides["wrong"][0].indices
        button.button("Open this pair in Align", type="primary", on_click=open_in_align, args=(choices, pair, measure))


def ballot(choices: sidebar.Choices, series: int) -> None:
    run = study_runner.study(
        studies.ballot, choices.data, series=series, seconds=seconds_to_classify(choices.data, [Vote()])
    )
    models.explanation(run, choices.channel)
    pair = series, int(choices.data.train[run.result.witnesses[0].series])
    st.button("Open the first pair in Align", type="primary", on_click=open_in_align, args=(choices, pair))


def save_a_model(choices: sidebar.Choices, board: study_runner.Run[Leaderboard]) -> None:
    others = [each for each in board.result.methods.values() if isinstance(each, Classifier)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models.offer_file(models.fit_controls(choices, others, board.result.k).model())
    link_to("Label", "Label new series with a model")


def votes(choices: sidebar.Choices, _board: study_runner.Run[Leaderboard]) -> None:
    data = choices.data
    names = {int(data.numbers[index]): data.describe(index) for index in data.test[:5000]}
    ballot(choices, data.place_of(state.select("Test series", "query", list(names), format_func=names.get, width=380)))


def rescues(choices: sidebar.Choices, board: study_runner.Run[Leaderboard]) -> None:
    named = labelled(list(dict.fromkeys([*SECOND_PAPER, *choices.measures])))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        missed_by = state.several("Missed by all of", "missed", list(named), list(named)[:3], width=420)
        rescuer = state.select("Rescued by", "rescuer", list(named), "SIMshape", width=200)
        if choices.data.name != "Beef":
            st.button("Use Beef, as the SIMscl paper does", on_click=sidebar.use_dataset, args=("Beef",))
    if not missed_by:
        raise InputError("Choose at least one measure whose mistakes to look at.")
    run = study_runner.study(studies.leaderboard, choices.data, methods=list(named.values()), k=board.result.k)
    missed, rescued = run.result.rescues(missed_by, rescuer)
    text.say(f"{len(missed)} test series are missed by all of these, and {rescuer} gets {len(rescued)} of them right.")
    rows = [{"series": choices.data.describe(each), "rescued": each in rescued} for each in missed]
    if rows:
        outputs.table(rows, "rescues", height=outputs.height_for(len(rows), 200))
    caption = "The SIMscl paper's comparison, as measured here. SIMshape and SIMscl are reconstructions."
    outputs.figure(run, figures.standings, caption, name="simscl_comparison")


VIEWS = {"Mistakes": mistakes, "Rescues": rescues, "Votes": votes, "Save a model": save_a_model}

with page("Classify", "Which measure finds the right class most often, and why it fails where it does.") as chosen:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k = option(studies.leaderboard, "k", max(1, min(99, len(chosen.data.train))))
        methods = [*chosen.measures, *pickers.classifiers("classifiers")]
        if len(methods) == len(chosen.measures):
            hint = "A classifier with no settings, and usually the most accurate"
            st.button("Add Vote", on_click=state.put, kwargs={"classifiers": ["vote"]}, help=hint)
    work = drafts.Work(
        studies.leaderboard,
        chosen.data,
        {"methods": methods, "k": k},
        lambda data, given: seconds_to_classify(data, given["methods"]),
    )
    leaderboard = drafts.refined(work, partial(outputs.figure, draw=figures.standings))
    outputs.figure(leaderboard, figures.standings)
    outputs.table(leaderboard.result, "leaderboard")
    published = "Published figures are the MPDTW paper's, which chose α for each dataset. "
    text.note(
        f"p is McNemar's exact test with Holm's correction. {published if chosen.data.is_as_published else ''}"
        "Choose settings on the Tune page: moving sliders to raise these numbers overfits the test split."
    )
    VIEWS[state.segments("Look into", "into", list(VIEWS), label_visibility="collapsed")](chosen, leaderboard)
