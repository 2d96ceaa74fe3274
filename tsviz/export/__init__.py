"""Figures and tables to files."""

from tsviz.export.saving import FIGURE_FORMATS, WIDTHS, render, save

__all__ = ["FIGURE_FORMATS", "WIDTHS", "render", "save"]
