"""Fitting a classifier gives a model, which predicts. The imports' order is the order in which the app lists them."""

# isort: off
from tsviz.classifiers.base import Classifier
from tsviz.classifiers.models import Model, Training
from tsviz.classifiers.neighbours import NearestNeighbours
from tsviz.classifiers.vote import Vote
from tsviz.classifiers.tuned import Tuned
from tsviz.classifiers.external import External
from tsviz.classifiers.baselines import Baseline
from tsviz.classifiers.registry import Method, MethodLike, as_classifier, as_method, fit, offered

__all__ = [
    "Baseline", "Classifier", "External", "Method", "MethodLike", "Model", "NearestNeighbours", "Training", "Tuned",
    "Vote", "as_classifier", "as_method", "fit", "offered",
]  # fmt: skip
