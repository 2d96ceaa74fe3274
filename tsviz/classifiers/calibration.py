"""From scores to probabilities, by one factor that is fitted on held-out scores."""

import numpy as np

_SHARPNESSES = np.geomspace(0.1, 1000, 161)


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    below_best = scores - scores.max(axis=1, keepdims=True)
    return below_best - np.log(np.exp(below_best).sum(axis=1, keepdims=True))


def probabilities_from(scores: np.ndarray, sharpness: float) -> np.ndarray:
    return np.exp(_log_softmax(sharpness * scores))


def best_sharpness(held_out: np.ndarray, codes: np.ndarray) -> float:
    """The likeliest, as if there had been one mistake more: a few series without any must not promise certainty."""
    count = len(codes)
    rows = np.arange(len(codes))
    doubt = 1 / (count + 2)
    rivals = np.where(np.arange(held_out.shape[1]) == codes[:, None], -np.inf, held_out)

    def likelihood(sharpness: float) -> float:
        logs = _log_softmax(sharpness * held_out)
        return ((1 - doubt) * logs[rows, codes] + doubt * logs[rows, rivals.argmax(axis=1)]).sum()

    return float(max(_SHARPNESSES, key=likelihood))
