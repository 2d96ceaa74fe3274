"""A plain Python function as a measure."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from tsviz.errors import InputError
from tsviz.measures.base import OWN, Alignment, Measure, Scorer
from tsviz.measures.lockstep import point_to_point
from tsviz.series import Collection

_CALL_WORK = 100_000  # a call of Python code, counted in DTW cells


@dataclass(frozen=True, repr=False)
class FunctionMeasure(Measure, abstract=True):
    """`function(x, y)` gets two series, 1-D or (channels, time). Nothing is assumed about it."""

    function: Callable[[np.ndarray, np.ndarray], float]

    joins_channels = True
    symmetric = False
    thread_safe = False

    @property
    def name(self) -> str:  # type: ignore[override]
        inner = getattr(self.function, "func", self.function)  # of a functools.partial
        return getattr(inner, "__name__", type(inner).__name__).strip("<>")

    @classmethod
    def is_built_in(cls) -> bool:
        return False

    @property
    def settings(self) -> dict[str, Any]:
        return {}

    def text_with(self, settings: dict[str, Any]) -> str:
        return OWN + self.name

    def __repr__(self) -> str:
        return repr(self.function)

    def work(self, n: float, m: float) -> float:
        return _CALL_WORK + 10 * n * m

    def _distance(self, x: np.ndarray, y: np.ndarray) -> float:
        try:
            found: Any = self.function(*(np.array(each[0] if len(each) == 1 else each) for each in (x, y)))
        except Exception as error:  # the user's own code
            raise InputError(f"{self.name} raised {type(error).__name__}: {error}") from error
        if not (np.ndim(found) == 0 and isinstance(np.asarray(found).item(), Real) and 0 <= found < np.inf):
            raise InputError(f"{self.name} returned {found!r:.60}. A distance is one finite number, 0 or more.")
        return float(found)

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        candidates = list(series)
        return lambda queries, _wanted: np.array([[self._distance(x, y) for y in candidates] for x in queries])

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        n, m = x.shape[1], y.shape[1]
        return point_to_point(n, m, np.ones(max(n, m))).scaled_to(self._distance(x, y))
