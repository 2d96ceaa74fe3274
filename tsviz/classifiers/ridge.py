"""Kernel ridge regression on classes, with its leave-one-out scores in closed form."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tsviz.kinship import relatives_among

_PENALTIES = np.logspace(-3, 1, 9)  # as shares of the mean eigenvalue
_RANK_LIMIT = 1e-7  # eigenvalues below this share of the largest are rounding
_ROWS_AT_ONCE = 4096
_WEIGHT_PENALTY = 0.3  # spreads the weight over views that do about equally well
_LEAST_WEIGHT = 0.1  # of the largest


@dataclass(frozen=True, eq=False)
class Ridge:
    """A series scores `(similarities - usual similarities) @ votes`, plus the targets' mean."""

    votes: np.ndarray  # (landmarks, classes)
    held_out: np.ndarray  # (series, classes): the scores when each is left out with its group, without that mean


def _chunks(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE)]


def _basis(kernel: np.ndarray, landmarks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Orthonormal directions over the series, their strengths, and the votes that give each direction as scores.

    An elastic measure's kernel can have negative eigenvalues. They count by their size.
    """
    among = kernel[landmarks].astype(float)
    values, vectors = np.linalg.eigh(among - among.mean(axis=0) - among.mean(axis=1)[:, None] + among.mean())
    kept = np.abs(values) > _RANK_LIMIT * max(1, np.abs(values).max())
    values = values[kept]
    vectors = vectors[:, kept]
    if len(landmarks) == len(kernel):
        return vectors, np.abs(values), vectors / values
    # Nyström's method: every series is described by its similarities to the landmarks.
    usual = kernel.mean(axis=0, dtype=float)
    describe = vectors / np.sqrt(np.abs(values))
    spread = sum((part := kernel[rows] - usual).T @ part for rows in _chunks(len(kernel)))
    strengths, turn = np.linalg.eigh(describe.T @ spread @ describe)
    kept = strengths > _RANK_LIMIT * strengths.max(initial=0)
    votes = describe @ turn[:, kept] / np.sqrt(strengths[kept])
    directions = np.empty((len(kernel), kept.sum()), np.float32)
    for rows in _chunks(len(kernel)):
        directions[rows] = (kernel[rows] - usual) @ votes
    return directions, strengths[kept], votes


def _left_out_together(spans: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Equally large sets of relatives as (sets, members), some at a time, and the members that each is the set of."""
    order = np.lexsort(spans.T[::-1])
    ranges, range_of = np.unique(relatives_among(spans, spans), axis=0, return_inverse=True)
    sizes = ranges[:, 1] - ranges[:, 0]
    for size in np.unique(sizes):
        sets = np.flatnonzero(sizes == size)
        for some in np.array_split(sets, min(len(sets), len(_chunks(len(sets) * size)))):
            members = order[ranges[some, :1] + np.arange(size)]
            yield members, range_of[members] == some[:, None]


def _when_left_out(directions: np.ndarray, shares: np.ndarray, residuals: np.ndarray, count: int) -> np.ndarray:
    """Residuals (penalties, groups, members, classes) as they would be if each group were left out of the fit."""
    size = directions.shape[1]
    if size == 1:
        leverages = 1 / count + shares @ (directions[:, 0] ** 2).T
        return residuals / np.maximum(1 - leverages, 1e-9)[..., None, None]
    found = np.empty_like(residuals)
    for place, share in enumerate(shares):
        mean = np.full((*directions.shape[:2], 1), count**-0.5)
        root = np.concatenate((directions * np.sqrt(share), mean), axis=2)  # of the groups' own hat matrices
        if size <= root.shape[2]:
            found[place] = np.linalg.solve(np.eye(size) * (1 + 1e-9) - root @ root.mT, residuals[place])
        else:  # the same by Woodbury's identity, with a smaller matrix
            inner = np.eye(root.shape[2]) * (1 + 1e-9) - root.mT @ root
            found[place] = residuals[place] + root @ np.linalg.solve(inner, root.mT @ residuals[place])
    return found


def fit_ridge(kernel: np.ndarray, landmarks: np.ndarray, targets: np.ndarray, spans: np.ndarray) -> Ridge:
    """`kernel` is (series, landmarks), and `targets` have mean 0. The penalty is chosen by leaving out relatives."""
    directions, strengths, votes = _basis(kernel, landmarks)
    penalties = _PENALTIES * (strengths.sum() / len(kernel) or 1)
    shares = strengths / (strengths + penalties[:, None])
    projected = sum(directions[rows].T @ targets[rows] for rows in _chunks(len(kernel)))
    fitted = shares[..., None] * projected
    residuals = np.empty((len(penalties), *targets.shape))
    for members, is_own in _left_out_together(spans):
        own = directions[members].astype(float)
        plain = targets[members] - (own.reshape(members.size, -1) @ fitted).reshape(len(shares), *members.shape, -1)
        residuals[:, members[is_own]] = _when_left_out(own, shares, plain, len(kernel))[:, is_own]
    best = int((residuals**2).sum(axis=(1, 2)).argmin())
    return Ridge(votes @ fitted[best], targets - residuals[best])


def joint_weights(held_out: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The mix of several fits' held-out scores that comes nearest the targets. Weights add up to 1, and many are 0."""
    from scipy.optimize import nnls

    scores = held_out.reshape(len(held_out), -1)
    products = scores @ scores.T
    root = np.linalg.cholesky(products + (_WEIGHT_PENALTY * products.diagonal().mean() + 1e-9) * np.eye(len(scores)))
    weights = nnls(root.T, np.linalg.solve(root, scores @ targets.ravel()))[0]
    weights = np.where(weights >= _LEAST_WEIGHT * weights.max(), weights, 0) if weights.any() else np.ones(len(scores))
    return weights / weights.sum()
