"""Distances, alignments, matrices and neighbours: with threads, progress, cancelling and the cache."""

from tsviz.compute.alignments import align, distance
from tsviz.compute.averages import average
from tsviz.compute.many_settings import nearest_under_each
from tsviz.compute.matrices import pairwise
from tsviz.compute.neighbours import Neighbours, nearest

__all__ = ["Neighbours", "align", "average", "distance", "nearest", "nearest_under_each", "pairwise"]
