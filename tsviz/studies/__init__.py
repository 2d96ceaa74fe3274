"""Data in, results out. The app, the command line and Python all call these. Recipes store these names."""

from tsviz.studies.alignment import compare, scrub
from tsviz.studies.anatomy import descriptor, patterns, scales
from tsviz.studies.benchmarking import benchmark
from tsviz.studies.contents import overview
from tsviz.studies.embedding import embed
from tsviz.studies.mistakes import mistake
from tsviz.studies.robustness import noise, stress
from tsviz.studies.standings import leaderboard
from tsviz.studies.truth import known_truth, truth_errors
from tsviz.studies.tuning import tune
from tsviz.studies.vote import ballot

__all__ = [
    "ballot", "benchmark", "compare", "descriptor", "embed", "known_truth", "leaderboard", "mistake", "noise",
    "overview", "patterns", "scales", "scrub", "stress", "truth_errors", "tune",
]  # fmt: skip
