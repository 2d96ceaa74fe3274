"""Datasets: reading, preparing, splitting and distorting them."""

from tsviz.data.dataset import Dataset
from tsviz.data.loading import load, load_named

__all__ = ["Dataset", "load", "load_named"]
