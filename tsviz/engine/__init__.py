"""The numba kernels: every recurrence runs here, in vector lanes."""
