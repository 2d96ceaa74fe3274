"""The bridge from a declared measure to the engine: features, a rule and a band."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tsviz.conversion import as_numbers, as_series
from tsviz.engine import rules
from tsviz.engine.layout import NO_WORDS, Features
from tsviz.engine.one_pair import costs_by_end, pair_distance, trace, trace_each
from tsviz.engine.screening import Screen
from tsviz.errors import InputError
from tsviz.measures.base import Alignment, CostGrid, Measure, Scorer
from tsviz.measures.parameters import window_param
from tsviz.progress import Progress
from tsviz.series import Collection


@dataclass(frozen=True, repr=False)
class Elastic(Measure, abstract=True):
    _: KW_ONLY
    window: float = window_param()

    elastic = True
    prunes = True
    averages = True
    lead: ClassVar[int] = 0  # made-up points in front of each series, whose cells are the table's borders
    trimmed: ClassVar[int] = 0  # points that the features lose at each end
    moves: ClassVar[tuple[str, str, str]] = ("match", "match", "match")  # both advance, x does, y does

    def rule(self) -> Any:
        raise NotImplementedError

    def values(self, series: Collection) -> Collection:
        """The features of each point, one a row."""
        return series

    def words(self, series: Collection) -> np.ndarray:
        return NO_WORDS

    @cached_property
    def _rule(self) -> Any:
        return self.rule()

    def work(self, n: float, m: float) -> float:
        return min(n * m, min(n, m) * (2 * self.window * max(n, m) + abs(n - m) + 12)) * (1 + self.planes()) / 2

    def _features(self, series: Collection) -> Features:
        described = self.values(series)
        return Features(described.values, self.words(series), described.offsets)

    def _distance(self, x: np.ndarray, y: np.ndarray) -> float:
        a, b = Collection.single(x), Collection.single(y)
        x, y = self.values(a).values, self.values(b).values
        self._require_features(len(x), len(y))
        return pair_distance(self._rule, self.window, self.lead, x, self.words(a), y, self.words(b))

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        described = self._features(series)
        screen = Screen(self._rule, self.window, self.lead, described, one_by_one)

        def score(queries: Collection, wanted: Any) -> np.ndarray:
            features = self._features(queries)
            self._require_features(len(features.values), len(described.values))
            return screen.score(features, wanted)

        return score

    def matches(self, x: Collection, others: Collection) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distance to each of `others`, and all matched points: their places in x and in `others.values`."""
        described = self._features(others)
        totals, steps = trace_each(self._rule, self.window, self.lead, self._features(x), described)
        i, j, moves = steps.T
        if self.lead:
            of_step = np.searchsorted(described.offsets, j, "right") - 1
            is_real = (i >= self.lead) & (j - described.offsets[of_step] >= self.lead)
            i = i[is_real] - self.lead
            j = (j - self.lead * (of_step + 1))[is_real]
            moves = moves[is_real]
        if any(skips := [move.startswith("skip") for move in self.moves]):
            i, j = (each[~np.array(skips)[moves]] for each in (i, j))
        return totals, i, j

    @cached_property
    def _free_rule(self) -> Any:
        """A stretch that may start anywhere has no diagonal, so weights by the distance from one are all alike."""
        return type(self._rule)(0.0) if hasattr(self._rule, "weight") else self._rule

    def free_features(self, series: np.ndarray) -> Features:
        """For `costs_by_end` and `stretch_to`: without the made-up points in front, since a search has no borders."""
        return _between(self._features(Collection.single(series)), self.lead, None)

    def costs_by_end(
        self, query: Features, recording: Features, start: int, stop: int, progress: Progress = None
    ) -> np.ndarray:
        """For each point from start to stop, the least cost of the query against a stretch of these that ends there."""
        self._require_features(len(query.values), len(recording.values))
        return costs_by_end(self._free_rule, query, _between(recording, start, stop), progress)

    def stretch_to(self, query: Features, recording: Features, start: int, stop: int) -> Alignment:
        """The query against the best stretch that ends just before `stop`, and starts no earlier than `start`."""
        none = np.empty(0, np.intp)
        found = trace(self._free_rule, 1.0, 0, query, _between(recording, start, stop), none, none, free_start=True)
        kinds = np.array(self.moves)[found.steps[:, 2]]
        return Alignment(found.total, found.steps[:, :2] + (0, start), found.costs.copy(), kinds)

    def _require_features(self, *counts: int) -> None:
        if counts[0] != counts[-1]:
            raise InputError(f"{self.name}.describe must give every series the same number of columns, not {counts}.")

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        a = self._features(Collection.single(x))
        b = self._features(Collection.single(y))
        self._require_features(len(a.values), len(b.values))
        rows, columns = (_sample(self.lead, each.values.shape[1], resolution) for each in (a, b))
        found = trace(self._rule, self.window, self.lead, a, b, rows, columns)
        steps = found.steps[self.lead :]
        shift = self.trimmed - self.lead
        grid = CostGrid(rows + shift, columns + shift, found.cells) if resolution else None
        path = np.maximum(steps[:, :2] + shift, 0)
        kinds = np.array(self.moves)[steps[:, 2]]
        return Alignment(found.total, path, found.costs[self.lead :].copy(), kinds, grid)


def _between(features: Features, start: int, stop: int | None) -> Features:
    """Some points of one series."""
    values, words = (np.ascontiguousarray(each[:, start:stop]) for each in features[:2])
    return Features(values, words, np.array([0, values.shape[1]]))


def _sample(start: int, stop: int, most: int) -> np.ndarray:
    return np.linspace(start, stop - 1, min(most, stop - start)).round().astype(np.intp)


@dataclass(frozen=True, repr=False)
class Warping(Elastic, abstract=True):
    """DTW on what `describe` says about each point. Subclass it to make a measure of your own.

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class SlopeDTW(tsviz.Warping):
    ...     def describe(self, x):
    ...         return np.column_stack((x, np.gradient(x)))
    >>> SlopeDTW()([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0])
    4.0
    """

    squared = True
    joins_channels = True

    def __init_subclass__(cls, abstract: bool = False) -> None:
        super().__init_subclass__(abstract)
        if "describe" in cls.__dict__:  # it replaces the vectorised features of a built-in parent
            cls.averages = False  # a descriptor may ignore the level
            cls.values, cls.trimmed, cls.planes = Warping._described, 0, lambda _self: 8  # type: ignore[method-assign,assignment]

    def describe(self, x: np.ndarray) -> np.ndarray:
        """From one channel's n values, make (n,) or (n, features) numbers."""
        return x

    def rule(self) -> Any:
        return rules.Warp()

    def _described(self, series: Collection) -> Collection:
        described = [np.concatenate([self._checked_description(channel) for channel in each]) for each in series]
        self._require_features(*sorted({len(each) for each in described}))
        return Collection.join(described)

    def _checked_description(self, x: np.ndarray) -> np.ndarray:
        try:
            described = self.describe(x.copy())
        except Exception as error:  # the user's own code
            raise InputError(f"{self.name}.describe raised {type(error).__name__}: {error}") from error
        name = f"What {self.name}.describe returned"
        features = as_series(as_numbers(described, name), name, time_axis=0)
        if features.shape[1] != len(x):
            raise InputError(f"{name} has {features.shape[1]} rows for {len(x)} points. Return one row a point.")
        return features
