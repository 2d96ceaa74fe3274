import streamlit as st

from tsviz import Dataset, InputError, Model, open_model
from tsviz.classifiers.labelling import Labelling
from tsviz.data.questions import Question
from tsviz.ui import drafts, models, outputs, shelves, sidebar, state, study_runner, text
from tsviz.ui.file_drop import file_drop, joined, remove_button
from tsviz.ui.page_shell import page
from tsviz.ui.shelves import HeldFile, OwnData, Shelf

MOST_LISTED = 2000


def keep_model(shelf: Shelf, files: list[HeldFile]) -> None:
    shelf.model = files[0]
    state.forget("labelled".__eq__)


def keep_series(shelf: Shelf, files: list[HeldFile]) -> None:
    shelf.to_label = OwnData("to label", joined(shelf.to_label.files if shelf.to_label else [], files))
    state.forget("labelled".__eq__)


def remove(what: str) -> None:
    setattr(shelves.mine(), what, None)
    shelves.mine().forget_results()
    state.forget("labelled".__eq__)


def opened(file: HeldFile) -> Model:
    recent = shelves.recent("models", 1)
    if file not in recent:
        recent[file] = open_model(file)
    return recent[file]


def labelling(model: Model, new: OwnData | Dataset) -> Labelling:
    recent = shelves.recent("labellings", 1)
    key = (model, new, repr(new.options)) if isinstance(new, OwnData) else (model, new.fingerprint)
    if key not in recent:
        source = new if isinstance(new, Dataset) else new.outcome() if new.options else new.source
        if isinstance(source, InputError):
            raise source
        with study_runner.progress_bar("Labelling. Changing any control stops this.") as progress:
            recent[key] = model.label(source, progress=progress)
    return recent[key]


def show_labels(labels: Labelling, channel: int) -> None:
    order = labels.least_sure_first.tolist()
    rows = labels.rows()
    text.say(f"{labels.sentence()} The least sure come first.")
    outputs.table([rows[place] for place in order], "labels", height=outputs.height_for(len(rows), 220))
    if len(labels.model.classes) == 1:  # there is no runner-up to explain the class against
        return
    names = {place: f"{labels.data.describe(place)}, taken for {rows[place]['class']}" for place in order[:MOST_LISTED]}
    chosen = state.select("Explain", "labelled", list(names), format_func=names.get, width=420)
    models.explanation(study_runner.Run(labels.explain(chosen), None), min(channel, len(labels.data.channels) - 1))


def label_upload(model: Model, own: OwnData, channel: int) -> None:
    try:
        show_labels(labelling(model, own), channel)
    except Question as question:
        st.info(text.literal(question.problem))
        for place, answer in enumerate(question.answers):
            st.button(
                text.literal(answer.meaning), f"answer.{place}", on_click=own.options.update, args=(answer.options,)
            )


def uploaders(shelf: Shelf) -> None:
    left, right = outputs.side_by_side(1, 1)
    with left:
        file_drop("The series to label. They need no classes.", "to-label", keep_series, accept_multiple_files=True)
        if shelf.to_label:
            remove_button(
                ", ".join(file.name for file in shelf.to_label.files[:3]), "to-label", lambda: remove("to_label")
            )
    with right:
        file_drop("A saved model, in place of one fitted on the sidebar's data", "model", keep_model)
        if shelf.model:
            remove_button(shelf.model.name, "model", lambda: remove("model"))


def fitted_here(choices: sidebar.Choices, wants_example: bool) -> tuple[Model, Labelling | None]:
    """A model of the sidebar's data and, as an example, its labels for a test split that it has not seen."""
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        fit = models.fit_controls(choices, [])
    has_example = wants_example and not fit.both_splits and len(fit.data.test) > 0
    with drafts.data_meanwhile(fit.data, choices.channel, "labels", fit.seconds):
        model = fit.model()
        example = labelling(model, fit.data.subset(fit.data.test)) if has_example else None
    with controls:
        models.offer_file(model)
    return model, example


def label(choices: sidebar.Choices) -> None:
    shelf = shelves.mine()
    uploaders(shelf)
    if shelf.model:
        model, example = opened(shelf.model), None
        text.note(model.sentence())
    else:
        model, example = fitted_here(choices, wants_example=not shelf.to_label)
    if shelf.to_label:
        label_upload(model, shelf.to_label, 0 if shelf.model else choices.channel)
    elif example is not None:
        text.note("Until you upload series, these are the test split's.")
        show_labels(example, choices.channel)
    else:
        st.info("Upload the series to label.")


with page("Label", "Give new series their classes, and see why each gets its own.", noise=False) as chosen:
    label(chosen)
