"""Seeded, stratified ways to choose some of the series."""

import numpy as np

from tsviz.errors import InputError


def _class_codes(labels: np.ndarray | None, count: int) -> np.ndarray:
    return np.zeros(count, np.intp) if labels is None else np.unique(labels, return_inverse=True)[1]


def _random_ranks(codes: np.ndarray, seed: int) -> np.ndarray:
    """Each series' place in a shuffle of its own class."""
    order = np.lexsort((np.random.default_rng(seed).random(len(codes)), codes))
    ranks = np.empty(len(codes), np.intp)
    ranks[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return ranks


def redrawn_test(labels: np.ndarray | None, in_test: np.ndarray, seed: int) -> np.ndarray:
    """Another split with as many test series of each class."""
    codes = _class_codes(labels, len(in_test))
    return _random_ranks(codes, seed) < np.bincount(codes, in_test)[codes]


def stratified_test(labels: np.ndarray | None, count: int, share: float, seed: int) -> np.ndarray:
    """Every class keeps a training series, and has a test series if it has two."""
    codes = _class_codes(labels, count)
    sizes = np.bincount(codes)
    return _random_ranks(codes, seed) < np.minimum(np.maximum(np.floor(sizes * share + 0.5), 1), sizes - 1)[codes]


def grouped_test(labels: np.ndarray | None, groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Whole groups, each taken if it brings the classes nearer their share and leaves each in training."""
    codes = _class_codes(labels, len(groups))
    members = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(codes)
    by_group = np.split(codes[np.argsort(members)], np.cumsum(np.bincount(members))[:-1])
    taken = np.zeros_like(sizes)
    chosen = []
    for group in np.random.default_rng(seed).permutation(len(by_group)):
        after = taken + np.bincount(by_group[group], minlength=len(sizes))
        if (after < sizes).all() and (
            (taken[by_group[group]] == 0).all()
            or np.abs(after - sizes * share).sum() < np.abs(taken - sizes * share).sum()
        ):
            taken = after
            chosen.append(group)
    if not chosen:
        raise InputError(
            "No group can be held out for testing without taking a whole class out of training. "
            "Group by another column."
        )
    return np.isin(members, chosen)


def stratified_sample(labels: np.ndarray | None, count: int, size: int, seed: int) -> np.ndarray:
    """`size` indices in file order: classes in proportion, and each class present while there is room."""
    codes = _class_codes(labels, count)
    return np.sort(np.argsort(_random_ranks(codes, seed) / np.bincount(codes)[codes], kind="stable")[:size])
