"""A workbench for seeing and choosing time series distances.

The examples in docstrings assume `import tsviz` and `import numpy as np`.
"""

from typing import Any

from tsviz import figures, studies
from tsviz.benchmarking.folders import open_results
from tsviz.benchmarking.published import published
from tsviz.classifiers import Baseline, Classifier, Model, Tuned, Vote, fit
from tsviz.classifiers.model_files import open_model
from tsviz.compute import align, average, distance, nearest, pairwise
from tsviz.compute.subsequences import search
from tsviz.data import Dataset, load
from tsviz.errors import InputError
from tsviz.export import save
from tsviz.measures import (
    ADTW,
    CID,
    DDTW,
    DTD,
    DTW,
    ERP,
    LCSS,
    MPDTW,
    MSM,
    TWE,
    WDTW,
    Alignment,
    Euclidean,
    LBKeogh,
    Measure,
    Quantiles,
    Scaled,
    ShapeDTW,
    SIMscl,
    SIMshape,
    Slopes,
    Spectrum,
    Warping,
    Words,
    param,
)
from tsviz.recipes import run_recipe
from tsviz.studies import benchmark, classify, cluster, embed, noise, outliers, tune
from tsviz.version import __version__

shapeDTW = ShapeDTW  # as its paper spells it

__all__ = [
    "ADTW",
    "CID",
    "DDTW",
    "DTD",
    "DTW",
    "ERP",
    "LCSS",
    "MPDTW",
    "MSM",
    "TWE",
    "WDTW",
    "Alignment",
    "Baseline",
    "Classifier",
    "Dataset",
    "Euclidean",
    "InputError",
    "KNeighborsClassifier",
    "LBKeogh",
    "Measure",
    "Model",
    "Quantiles",
    "SIMscl",
    "SIMshape",
    "Scaled",
    "ShapeDTW",
    "Slopes",
    "Spectrum",
    "Tuned",
    "Vote",
    "Warping",
    "Words",
    "__version__",
    "align",
    "average",
    "benchmark",
    "classify",
    "cluster",
    "distance",
    "embed",
    "figures",
    "fit",
    "load",
    "nearest",
    "noise",
    "open_model",
    "open_results",
    "outliers",
    "pairwise",
    "param",
    "published",
    "run_recipe",
    "save",
    "search",
    "shapeDTW",
    "studies",
    "tune",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "KNeighborsClassifier":  # scikit-learn takes a second to import
        from tsviz.classifiers.estimator import KNeighborsClassifier

        return KNeighborsClassifier
    raise AttributeError(f"module 'tsviz' has no attribute {name!r}")
