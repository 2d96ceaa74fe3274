"""Data in, results out. The app, the command line and Python all call these. Recipes store these names."""

from tsviz.studies.ballot import ballot
from tsviz.studies.benchmark import benchmark
from tsviz.studies.classify import classify
from tsviz.studies.cluster import cluster
from tsviz.studies.compare import compare
from tsviz.studies.descriptor import descriptor
from tsviz.studies.embed import embed
from tsviz.studies.known_truth import known_truth, truth_errors
from tsviz.studies.lag import lag
from tsviz.studies.leaderboard import leaderboard
from tsviz.studies.mistake import mistake
from tsviz.studies.noise import noise, stress
from tsviz.studies.outliers import outliers
from tsviz.studies.overview import overview
from tsviz.studies.patterns import patterns
from tsviz.studies.recurrences import recurrences
from tsviz.studies.scales import scales
from tsviz.studies.scrub import scrub
from tsviz.studies.stability import stability
from tsviz.studies.summary import summary
from tsviz.studies.tune import tune
from tsviz.studies.typical import typical

__all__ = [
    "ballot",
    "benchmark",
    "classify",
    "cluster",
    "compare",
    "descriptor",
    "embed",
    "known_truth",
    "lag",
    "leaderboard",
    "mistake",
    "noise",
    "outliers",
    "overview",
    "patterns",
    "recurrences",
    "scales",
    "scrub",
    "stability",
    "stress",
    "summary",
    "truth_errors",
    "tune",
    "typical",
]  # fmt: skip
