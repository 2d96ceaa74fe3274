"""Models on a page: fitting one, saving it, and showing why it gives a series its class."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from tsviz import classifiers, figures
from tsviz.classifiers import Classifier, Model, Vote
from tsviz.classifiers.explanations import Explanation
from tsviz.classifiers.model_files import ENDING, HOLDS_SERIES, model_bytes
from tsviz.classifiers.preparation import KEPT_STEPS
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures import labelled, plugins
from tsviz.studies.estimates import seconds_to_classify
from tsviz.ui import outputs, shelves, state, study_runner, text
from tsviz.ui.sidebar import Choices


def data_to_fit(choices: Choices) -> Dataset:
    """Without the sidebar's noise and sample."""
    return choices.prepared_by([step for step in choices.steps if step[0] in (*KEPT_STEPS, "with_channels")])


@dataclass(frozen=True)
class Fit:
    """A model that is asked for, of the sidebar's data."""

    data: Dataset
    classifier: Classifier
    both_splits: bool

    @property
    def seconds(self) -> float:
        return seconds_to_classify(self.data, [self.classifier])

    def model(self) -> Model:
        recent = shelves.recent("models", 1)
        key = (self.data, self.classifier.spec, self.both_splits, plugins.loaded_sources())
        if key not in recent:
            study_runner.ask_first("fit", self.seconds, self.data, shorten=True)
            with study_runner.progress_bar("Fitting. Changing any control stops this.") as progress:
                recent[key] = classifiers.fit(
                    self.data, self.classifier, both_splits=self.both_splits, progress=progress
                )
        return recent[key]


def fit_controls(choices: Choices, others: list[Classifier], k: int = 1) -> Fit:
    methods: dict[str, Any] = {"vote": Vote(), **choices.slots, **{each.spec: each for each in others}}
    names = dict(zip(methods, labelled(list(methods.values())), strict=True))
    method = methods[state.select("Model", "model", list(methods), format_func=names.get, width=260)]
    both = state.toggle("Learn from the test split too", "both-splits", help="Best for new data, but leaves no test")
    classifier = classifiers.as_classifier(method)
    return Fit(data_to_fit(choices), classifier.with_neighbours(k) or classifier, both)


def offer_file(model: Model) -> None:
    recent = shelves.recent("model files", 1)
    try:
        if model not in recent:
            recent[model] = model_bytes(model)
    except InputError as error:
        text.note(error)
        return
    st.download_button(
        "Save the model", recent[model], f"model.{ENDING}", on_click="ignore", icon=":material/download:"
    )
    text.note(f"{model.sentence()} The sidebar's noise and sample are left out. {HOLDS_SERIES}")


def explanation(run: study_runner.Run[Explanation], channel: int) -> None:
    outputs.figure(run, figures.votes)
    caption = "The training series that pull hardest for that class, and for the runner-up, each aligned with this one."
    outputs.figure(run, figures.witnesses, caption, channel=channel)
    with st.expander("Every view's pull"):
        outputs.table(run.result, "votes")
