"""One declaration a measure. The order of these imports is the order in which the app lists them."""

# isort: off
from tsviz.measures.base import Alignment, Measure
from tsviz.measures.elastic import Warping
from tsviz.measures.parameters import param
from tsviz.measures.warping import ADTW, DDTW, DTW, MPDTW, WDTW, ShapeDTW
from tsviz.measures.edit import ERP, LCSS, MSM, TWE
from tsviz.measures.lockstep import Euclidean, LBKeogh
from tsviz.measures.composite import CID, DTD
from tsviz.measures.multiscale import SIMscl, SIMshape
from tsviz.measures.words import Words
from tsviz.measures.summaries import Quantiles, Slopes, Spectrum
from tsviz.measures.labels import label, labelled
from tsviz.measures.registry import MeasureLike, Scaled, as_measure, available
from tsviz.measures.units import Scale

PAPER_MEASURES = (Scaled(DTW), Scaled(ShapeDTW), Scaled(MPDTW))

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
    "PAPER_MEASURES",
    "TWE",
    "WDTW",
    "Alignment",
    "Euclidean",
    "LBKeogh",
    "Measure",
    "MeasureLike",
    "Quantiles",
    "SIMscl",
    "SIMshape",
    "Scale",
    "Scaled",
    "ShapeDTW",
    "Slopes",
    "Spectrum",
    "Warping",
    "Words",
    "as_measure",
    "available",
    "label",
    "labelled",
    "param",
]  # fmt: skip
