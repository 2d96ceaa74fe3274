"""Distances, alignments, matrices and neighbours: with threads, progress, cancelling and the cache."""

from tsviz.compute.averages import average
from tsviz.compute.matrices import pairwise
from tsviz.compute.neighbours import Neighbours, nearest
from tsviz.compute.pairs import align, distance
from tsviz.compute.sweeps import nearest_under_each

__all__ = ["Neighbours", "align", "average", "distance", "nearest", "nearest_under_each", "pairwise"]
