"""What every measure is: a frozen declaration that scores series and aligns a pair."""

import dataclasses
import inspect
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, ClassVar, Self

import numpy as np

from tsviz.conversion import OneSeries, as_series
from tsviz.engine.many_pairs import Wanted
from tsviz.errors import InputError, require_known, unknown
from tsviz.measures.parameters import Parameter
from tsviz.measures.units import Scale
from tsviz.results import Result, Row, rows_of
from tsviz.series import Collection
from tsviz.wording import brief, counted

Scorer = Callable[[Collection, Wanted], np.ndarray]
REGISTRY: dict[str, type[Measure]] = {}
OWN = "own."  # marks a user's class whose name is taken
TAKEN_NAMES: set[str] = set()  # by built-in measures and classifiers


def sum_in_order(terms: Iterable[Any]) -> Any:
    """Python's `sum` rounds floats and arrays differently, but a pair must equal its entry in a matrix."""
    return reduce(operator.add, terms)


@dataclass(frozen=True, eq=False)
class CostGrid:
    """The cost of matching each sampled point of x with each of y; NaN outside the band."""

    rows: np.ndarray
    columns: np.ndarray
    costs: np.ndarray


@dataclass(frozen=True, eq=False)
class Alignment(Result):
    """How a measure matches x with y. `tsviz.align` makes one.

    Attributes
    ----------
    distance : float
        The measure's value for the pair.
    path : ndarray
        A row (i, j) for each step.
    costs : ndarray
        Each step's share of the distance.
    kinds : ndarray
        What each step does, such as "match" or "skip x".
    channels : tuple of Alignment
        One for each channel, if the measure treats them apart. `path` is then theirs end to end.

    Examples
    --------
    >>> alignment = tsviz.align([0, 1, 2], [0, 2], "dtw")
    >>> len(alignment.path), float(alignment.costs.sum())
    (3, 1.0)
    """

    distance: float
    path: np.ndarray
    costs: np.ndarray
    kinds: np.ndarray
    grid: CostGrid | None = None
    channels: tuple[Alignment, ...] = ()
    series: tuple[np.ndarray, np.ndarray] | None = None  # x and y, as (channels, points)
    times: tuple[np.ndarray, np.ndarray] | None = None  # of their points, if both have any

    def rows(self) -> list[Row]:
        return rows_of({"x": self.path[:, 0], "y": self.path[:, 1], "kind": self.kinds, "cost": self.costs})

    def sentence(self) -> str:
        return f"The distance is {brief(self.distance)}, along a path of {counted(len(self.path), 'step')}."

    @property
    def distance_per_step(self) -> float:
        """Unlike `distance`, this compares pairs of different lengths."""
        return self.distance / len(self.path)

    def _at_matches(self, of_y: np.ndarray) -> np.ndarray:
        """For each point of x, the mean of these numbers over its matches. NaN before the first and after the last."""
        rows, columns = self.path[~np.char.startswith(self.kinds, "skip")].T
        points, counts = np.unique(rows, return_counts=True)
        everywhere = np.arange(self._aligned[0].shape[1])
        if not len(points):
            return np.full(len(everywhere), np.nan)
        means = np.bincount(rows, of_y[columns])[points] / counts
        return np.interp(everywhere, points, means, np.nan, np.nan)

    @property
    def _aligned(self) -> tuple[np.ndarray, np.ndarray]:
        if self.series is None:
            raise InputError("This is a part of an alignment, which does not hold its series. Use the whole.")
        return self.series

    @property
    def lag(self) -> np.ndarray:
        """For each point of x, how far y is behind: in points, or in the series' own time if both have one."""
        x_times, y_times = self.times or (np.arange(each.shape[1]) for each in self._aligned)
        if x_times.dtype.kind not in "mM":
            return self._at_matches(y_times - x_times[0]) - (x_times - x_times[0])
        tick = np.timedelta64(1, "us")
        return np.round(self._at_matches((y_times - x_times[0]) / tick) - (x_times - x_times[0]) / tick) * tick

    def warped(self) -> np.ndarray:
        """y on x's clock: for each point of x, the mean of the values matched with it. 1-D, or (channels, time)."""
        parts = [dataclasses.replace(each, series=self.series) for each in self.channels] or [self]
        values = [parts[k % len(parts)]._at_matches(channel) for k, channel in enumerate(self._aligned[1])]
        return values[0] if len(values) == 1 else np.array(values)

    @staticmethod
    def of_channels(parts: Sequence[Alignment]) -> Alignment:
        if len(parts) == 1:
            return parts[0]
        path, costs, kinds = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("path", "costs", "kinds")
        )
        return Alignment(sum_in_order(part.distance for part in parts), path, costs, kinds, channels=tuple(parts))

    def of_channel(self, channel: int) -> Alignment:
        return self.channels[channel] if self.channels else self

    def scaled_to(self, distance: float) -> Alignment:
        total = self.costs.sum()
        shares = self.costs / total if total else np.full(len(self.costs), 1 / len(self.costs))
        return dataclasses.replace(self, distance=float(distance), costs=shares * distance)


@dataclass(frozen=True)
class Measure:
    """A distance between two series. Call it as `measure(x, y)`.

    It cannot be changed: `replace` gives a copy with other settings. To make your own, subclass `Warping`.

    Attributes
    ----------
    name : str
        What tables and figures call it.
    settings : dict
        The value of each parameter.
    spec : str
        The text that names it, with its settings, wherever a measure may be text.

    Examples
    --------
    >>> measure = tsviz.DTW().replace(window=0.5)
    >>> measure.spec
    'dtw:window=0.5'
    >>> measure([0, 1, 2], [0, 2])
    1.0
    """

    name: ClassVar[str] = ""
    squared: ClassVar[bool] = False  # its value is on a squared scale
    elastic: ClassVar[bool] = False  # it finds a path, where others compare point by point
    joins_channels: ClassVar[bool] = False  # otherwise the channels' results are added up
    prunes: ClassVar[bool] = False  # it can use cutoffs to skip work
    averages: ClassVar[bool] = False  # the mean of the values that it matches is a sound average
    symmetric: ClassVar[bool] = True
    thread_safe: ClassVar[bool] = True
    least_length: ClassVar[int] = 1
    named_grids: ClassVar[dict[str, dict[str, tuple[Any, ...]]]] = {}

    def __init_subclass__(cls, abstract: bool = False) -> None:
        cls.name = cls.__dict__.get("name", cls.__name__)
        if abstract:
            return
        if cls.is_built_in():
            TAKEN_NAMES.add(cls.key())
        elif cls.key().startswith(OWN):
            cls.name += " (own)"
        REGISTRY[cls.key()] = cls

    def __new__(cls, *in_order: Any, **by_name: Any) -> Self:
        measure = super().__new__(cls)
        vars(measure)["_given"] = frozenset((*cls.__match_args__[: len(in_order)], *by_name))
        return measure

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were spelled out, even at their defaults. Tuning and scaling leave them alone."""
        return {name: value for name, value in self.settings.items() if name in vars(self)["_given"]}

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.check(f"{self.name}'s {name}", getattr(self, name)))

    @classmethod
    def key(cls) -> str:
        key = cls.__name__.lower()
        return OWN + key if not cls.is_built_in() and key.replace("_", "") in TAKEN_NAMES else key

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("tsviz.measures.")

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        fields = sorted(dataclasses.fields(cls), key=lambda field: field.kw_only is True)
        return {field.name: field.metadata["parameter"] for field in fields if "parameter" in field.metadata}

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        if name not in cls.parameters():
            raise unknown(f"{cls.name} parameter", name, cls.parameters())
        return cls.parameters()[name]

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().split("\n")[0]

    @classmethod
    def description(cls) -> str:
        """Its docstring, without the sections of the reference."""
        return re.split(r"\n\w+\n-{3,}\n", inspect.cleandoc(cls.__doc__ or ""))[0].strip()

    @property
    def settings(self) -> dict[str, Any]:
        """Every parameter, and then any plain fields of a user's class."""
        plain_fields = (field.name for field in dataclasses.fields(self) if field.init)
        return {name: getattr(self, name) for name in (*self.parameters(), *plain_fields)}

    def is_default(self, name: str) -> bool:
        return repr(getattr(self, name)) == repr(self.__dataclass_fields__[name].default)

    def _stated(self) -> dict[str, Any]:
        minor = [name for name, parameter in self.parameters().items() if parameter.minor and self.is_default(name)]
        return {name: value for name, value in self.settings.items() if name not in minor}

    def text_with(self, settings: dict[str, Any]) -> str:
        """This kind of measure as the command line names it, with these settings."""
        written = (f"{name}={value if name in self.parameters() else repr(value)}" for name, value in settings.items())
        return f"{self.key()}:{','.join(written)}".removesuffix(":")

    @property
    def spec(self) -> str:
        """The measure as the command line names it, with every setting spelled out."""
        return self.text_with(self._stated())

    def replace(self, **settings: object) -> Self:
        require_known(f"{self.name} parameter", settings, self.settings)
        changed = dataclasses.replace(self, **settings)
        vars(changed)["_given"] = frozenset((*self.given, *settings))
        return changed

    def at(self, scale: Scale) -> Self:
        """With each parameter that was not spelled out suited to data of this scale."""
        return self.replace(**self.suited_defaults(scale))

    def suited_defaults(self, scale: Scale, also_given: Iterable[str] = ()) -> dict[str, Any]:
        declared = self.parameters()
        kept = {*self.given, *also_given}
        # A value that was typed means what the formula says only if what it is relative to stays put.
        kept |= {each.relative_to for name, each in declared.items() if name in kept}
        unset = {name: each for name, each in declared.items() if name not in kept and each.unit != "none"}
        return {name: each.suited(each.default, scale) for name, each in unset.items()}

    def releasing(self, names: Iterable[str]) -> Self:
        """As if these settings had never been spelled out."""
        return type(self)(**{name: value for name, value in self.given.items() if name not in set(names)})

    def variants(self, changes: Sequence[dict[str, Any]]) -> list[Any]:
        """This measure under each change, without repeats or the combinations that it forbids."""
        found: dict[str, Measure] = {}
        for change in changes:
            for name in change.keys() & self.parameters().keys():
                self.parameter(name).check(f"{self.name}'s {name}", change[name])
            with suppress(InputError):
                variant = self.replace(**change)
                found.setdefault(variant.spec, variant)
        return list(found.values()) or [self.replace(**changes[0])]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._stated().items())})"

    def __call__(self, x: OneSeries, y: OneSeries, *, time_axis: int | None = None) -> float:
        x, y = self.checked_pair(x, y, time_axis)
        if self.joins_channels or len(x) == 1:
            return self._distance(x, y)
        return sum_in_order(self._distance(x[k : k + 1], y[k : k + 1]) for k in range(len(x)))

    def checked_pair(self, x: OneSeries, y: OneSeries, time_axis: int | None) -> tuple[np.ndarray, np.ndarray]:
        x = as_series(x, "Series x", time_axis)
        y = as_series(y, "Series y", time_axis)
        self.require(len(x), len(y), min(x.shape[1], y.shape[1]))
        return x, y

    def require(self, x_channels: int, y_channels: int, shortest: int) -> None:
        if x_channels != y_channels:
            raise InputError(
                f"The series have {x_channels} and {y_channels} channels. Give both the same, as (channels, time)."
            )
        if shortest < self.least_length:
            raise InputError(
                f"{self.name} needs series of at least {self.least_length} points, and one has {shortest}. "
                "Use another measure."
            )

    def align(self, x: OneSeries, y: OneSeries, resolution: int = 0, *, time_axis: int | None = None) -> Alignment:
        """With a `resolution`, also sample up to that many rows and columns of the cost matrix."""
        x, y = self.checked_pair(x, y, time_axis)
        if self.joins_channels or len(x) == 1:
            parts = [self._align(x, y, resolution)]
        else:
            parts = [self._align(x[k : k + 1], y[k : k + 1], resolution) for k in range(len(x))]
        return dataclasses.replace(Alignment.of_channels(parts), series=(x, y))

    def against(self, series: Collection, one_by_one: bool = False) -> Scorer:
        """Describe `series` once, and return the function that scores queries against them."""
        if self.joins_channels or series.channels == 1:
            return self._against(series, one_by_one)
        scorers = [self._against(series.channel(k), one_by_one) for k in range(series.channels)]
        return lambda queries, wanted: sum_in_order(
            score(queries.channel(k), wanted.unpruned()) for k, score in enumerate(scorers)
        )

    def planes(self) -> float:
        """Roughly how many numbers describe a point."""
        return 1

    def work(self, n: float, m: float) -> float:
        """Roughly what a pair of one channel costs, counted in DTW cells."""
        return max(n, m)

    def _distance(self, x: np.ndarray, y: np.ndarray) -> float:
        return float(self._against(Collection.single(y), False)(Collection.single(x), Wanted())[0, 0])

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        raise NotImplementedError

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        raise NotImplementedError
