"""Datasets: reading, preparing, splitting and distorting them."""

from tsviz.data.dataset import Dataset
from tsviz.data.loading import DataLike, File, as_dataset, as_sources, load, load_named

__all__ = ["DataLike", "Dataset", "File", "as_dataset", "as_sources", "load", "load_named"]
