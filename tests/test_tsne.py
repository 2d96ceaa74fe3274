import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE, trustworthiness

from tsviz.engine.tsne import affinities, tsne


def clusters(count):
    rng = np.random.default_rng(count)
    points = rng.normal(size=(count, 6)) + 4 * rng.normal(size=(4, 6))[np.arange(count) % 4]
    return cdist(points, points), points[:, :2]


@pytest.mark.parametrize("perplexity", [3, 10])
def test_points_on_a_ring_have_the_perplexity_asked_for(perplexity):
    steps = np.abs(np.subtract.outer(np.arange(80), np.arange(80)))
    chances = affinities(np.minimum(steps, 80 - steps).astype(float), perplexity)[0] * 80
    chances = chances[chances > 0]
    assert chances.sum() == pytest.approx(1, rel=1e-4)
    assert np.exp(-(chances * np.log(chances)).sum()) == pytest.approx(perplexity, rel=1e-3)


@pytest.mark.parametrize("count", [37, 96])
def test_a_map_is_as_good_as_scikit_learns(count):
    distances, start = clusters(count)
    settings = {"early_exaggeration": 2, "learning_rate": count / 8, "max_iter": 500, "method": "exact"}
    theirs = TSNE(metric="precomputed", init=start / start.std() * 1e-4, perplexity=10, **settings).fit(
        distances.copy()
    )
    ours, chances = tsne(distances, start, 10), affinities(distances, 10)
    closeness = 1 / (1 + cdist(ours, ours, "sqeuclidean")) - np.eye(count)
    near = chances > 0
    divergence = (chances[near] * np.log(chances[near] * closeness.sum() / closeness[near])).sum()
    assert divergence < 1.1 * theirs.kl_divergence_
    scores = [trustworthiness(distances, each, metric="precomputed") for each in (ours, theirs.embedding_)]
    assert scores[0] > scores[1] - 0.01


def test_equal_series_give_a_finite_map():
    assert np.isfinite(tsne(np.zeros((3, 3)), clusters(3)[1], 1)).all()
