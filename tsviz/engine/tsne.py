"""t-SNE (van der Maaten and Hinton, 2008), with the forces between all pairs summed in lanes.

Up to some thousands of points, that is quicker than the tree by which scikit-learn approximates them.
"""

from typing import Any

import numpy as np

from tsviz.engine.jit import kernel
from tsviz.engine.lanes import tile_shape, zeros
from tsviz.engine.memory import address, ahead, per_cell, store

_WIDTH = 16
_TILE = tile_shape(1, _WIDTH, np.float32)
# Exaggeration and momentum. The usual exaggeration of 12 would scramble the start, and like distances would give
# unlike maps.
_PHASES = ((2, 0.5), (1, 0.8))
_STEPS = 250


def affinities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """How likely each pair is to be picked as neighbours. Only each point's nearest have any weight."""
    count = len(distances)
    others = distances.astype(np.float32)
    np.fill_diagonal(others, np.inf)
    near = np.sort(np.argpartition(others, k := min(count - 1, int(3 * perplexity + 1)), axis=1)[:, :k], axis=1)
    squares = np.take_along_axis(distances, near, 1).astype(float) ** 2
    squares -= squares.min(axis=1, keepdims=True)
    squares /= np.maximum(squares.mean(axis=1, keepdims=True), 1e-300)
    log_precision = np.zeros((count, 1))
    for step in 20 / 2 ** np.arange(22):  # bisect for the bell whose entropy gives the perplexity
        energies = np.minimum(squares * np.exp(log_precision), 80)
        weights = np.exp(-energies)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(perplexity), step, -step)
    chances = np.zeros((count, count), np.float32)
    np.put_along_axis(chances, near, np.where(energies < 40, weights / total, 0), 1)
    return (chances + chances.T) / (2 * count)


@kernel
def _sum_forces(shape: Any, blocks: np.ndarray, points: np.ndarray, sums: np.ndarray) -> None:
    """Into the rows of `sums`: the pull in x and y, the push in x and y, and the closeness to all points."""
    tile = zeros(shape)
    stride = points.shape[1]
    for block in range(len(blocks)):
        own = per_cell(tile, ahead(address(points), block * _WIDTH), stride)
        chances = address(blocks[block])
        x = own[0]
        y = own[1]
        pull_x = tile
        pull_y = tile
        push_x = tile
        push_y = tile
        total = tile
        for other in range(blocks.shape[1]):
            across, up = x - points[0, other], y - points[1, other]
            closeness = 1.0 / (across * across + (up * up + 1.0))
            pull = per_cell(tile, chances, _WIDTH)[other] * closeness
            push = closeness * closeness
            pull_x, pull_y = pull * across + pull_x, pull * up + pull_y
            push_x = push * across + push_x
            push_y = push * up + push_y
            total = total + closeness
        for row, lanes in enumerate((pull_x, pull_y, push_x, push_y, total)):
            store(ahead(address(sums), row * stride + block * _WIDTH), lanes)


def tsne(distances: np.ndarray, start: np.ndarray, perplexity: float) -> np.ndarray:
    """Points in the plane, by gradient descent from `start` with a gain for each coordinate."""
    count = len(distances)
    spare = -len(distances) % _WIDTH
    chances = np.pad(affinities(distances, perplexity), ((0, 0), (0, spare)))
    blocks = np.ascontiguousarray(chances.reshape(count, -1, _WIDTH).swapaxes(0, 1))
    padded = np.zeros((2, count + spare), np.float32)
    sums = np.empty((5, count + spare), np.float32)
    points = padded[:, :count]
    (pull, push, closeness) = np.split(sums[:, :count], (2, 4))
    points[:] = start.T / start.std() * 1e-4
    for exaggeration, momentum in _PHASES:
        motion = np.zeros_like(points)
        gains = np.ones_like(points)
        for _ in range(_STEPS):
            _sum_forces(_TILE, blocks, padded, sums)
            gradient = 4 * (exaggeration * pull - push / (closeness.sum() - count))  # no point is close to itself
            gains = np.maximum(np.where(motion * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
            motion = momentum * motion - count / 8 * gains * gradient
            points += motion
    return points.T.astype(float)
