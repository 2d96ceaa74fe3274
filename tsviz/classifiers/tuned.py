"""Nearest neighbours under the setting of a measure that does best by leave-one-out."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import xxhash

from tsviz.classifiers.base import Classifier
from tsviz.classifiers.grids import Grid, plain_grid, settings_to_try, varied
from tsviz.classifiers.models import Model, Training
from tsviz.classifiers.neighbours import NeighboursModel, name_with_k, pair_seconds, spec_with_k
from tsviz.classifiers.validation import best_of, leave_one_out
from tsviz.data import Dataset
from tsviz.errors import require_whole
from tsviz.measures import Measure, MeasureLike, Scale, Scaled, as_measure, identity, label
from tsviz.measures.registry import SCALED, as_measure_or_scaled, parse_setting, split_text
from tsviz.progress import Progress
from tsviz.series import Collection

_OR, _SWEEP = "|", "*"


def as_tunable(measure: MeasureLike) -> Measure:
    """Tuning scales what is unset anyway, so a scaled measure is the same as a plain one."""
    measure = as_measure_or_scaled(measure)
    return measure.measure if isinstance(measure, Scaled) else measure


@dataclass(eq=False)
class Tuned(Classifier):
    """k-NN under the setting that `tune` picks on the training series, with the same `measure` and `grid`.

    As text: "tuned-mpdtw:alpha=0" holds alpha, "paper-mpdtw" uses a named grid, and a grid of one's own lists values,
    as in "tuned-mpdtw:alpha=0|0.1,length=*", where the star sweeps.

    Parameters
    ----------
    measure : Measure, its class or str
        The settings that it spells out stay as they are, unless the grid names them.
    grid : dict, list of str, str or None
        Values by parameter, parameters to sweep, a named grid such as "paper", or None for the measure's own.
    k : int
        The number of neighbours that decide.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> train, test = data.series[data.train], data.series[data.test]
    >>> classifier = tsviz.Tuned(tsviz.MPDTW(), {"alpha": [0.02, 0.22]})
    >>> classifier.fit(train, data.labels[data.train]).score(test, data.labels[data.test]) > 0.9
    True
    """

    measure: MeasureLike
    grid: Grid = None
    k: int = 1

    least_series = 2

    # scikit-learn wants the arguments kept as they were given, so they are checked when they are used.
    @property
    def tunable(self) -> Measure:
        return as_tunable(self.measure)

    @property
    def checked_grid(self) -> dict[str, tuple[Any, ...] | None] | str | None:
        return plain_grid(self.tunable, self.grid)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tuned) and (self.spec, self.tunable) == (other.spec, other.tunable)

    def __hash__(self) -> int:
        return hash(self.spec)

    @classmethod
    def from_text(cls, text: str) -> Classifier | None:
        head, settings = split_text(text)
        grid_name, dash, measure_name = head.partition("-")
        if not dash or head.lower().startswith(SCALED):
            return None
        listed = {name: value for name, value in settings.items() if _OR in value or value == _SWEEP}
        held = ",".join(f"{name}={value}" for name, value in settings.items() if name not in listed)
        measure = as_measure(f"{measure_name}:{held}")
        if grid_name.lower() != "tuned":
            measure = as_measure(text.partition("-")[2])
            return cls(measure, plain_grid(measure, grid_name.lower()))
        own_grid = {
            name: [parse_setting(type(measure), name, each) for each in values.split(_OR) if each]
            if values != _SWEEP
            else None
            for name, values in listed.items()
        }
        return cls(measure, own_grid or None)

    @classmethod
    def offered(cls) -> tuple[str, ...]:
        return "paper-mpdtw", "tuned-mpdtw", "tuned-dtw"

    @property
    def rule(self) -> str | None:
        """The name of its grid, if that is one of the measure's named ones."""
        grid = self.checked_grid
        return next((name for name, values in self.tunable.named_grids.items() if grid in (name, values)), None)

    @property
    def name(self) -> str:
        tunable, grid, rule = self.tunable, self.checked_grid, self.rule
        # A setting that is held at its default is still worth showing, if it would otherwise have been tuned.
        held = [] if isinstance(grid, dict) else varied(tunable.releasing(tunable.parameters()), grid)
        measure = tunable.releasing(varied(tunable, grid))
        shown = label(measure, [name for name in held if name in measure.given])
        return name_with_k(f"{shown}, {rule}'s rule" if rule else f"{shown}, tuned", self.k)

    @property
    def spec(self) -> str:
        return spec_with_k(self._text(), self.k)

    def literal_spec(self, scale: Scale) -> str:
        tried = " ".join(each.spec for each in settings_to_try(self.tunable, self.checked_grid, [scale])[0])
        return spec_with_k(f"tuned-{xxhash.xxh3_64_hexdigest(tried.encode())}", self.k)

    def _text(self) -> str:
        tunable, grid = self.tunable, self.checked_grid
        if not isinstance(grid, dict):
            return f"{grid or 'tuned'}-{tunable.text_with(tunable.given)}"
        if not grid:
            return Scaled(tunable).spec
        held = tunable.releasing(grid)
        listed = (
            f"{name}={_SWEEP if values is None else _OR.join(map(str, values)) + _OR * (len(values) == 1)}"
            for name, values in grid.items()
        )
        return f"tuned-{held.text_with(held.given)}{',' if held.given else ':'}{','.join(listed)}"

    @property
    def edition(self) -> str:
        return identity.edition(self.tunable)

    def settings(self, training: Collection) -> list[Measure]:
        return settings_to_try(self.tunable, self.checked_grid, [Scale.of(training)])[0]

    def code_digest(self, data: Dataset) -> str | None:
        settings = self.settings(data.collection.take(data.train))
        digests = [identity.code_digest(each, data.collection) for each in settings]
        return None if None in digests else xxhash.xxh3_128_hexdigest(repr(digests).encode())

    def with_neighbours(self, k: int) -> Classifier:
        return dataclasses.replace(self, k=k) if self.k == 1 else self

    def learn(self, training: Training, progress: Progress) -> Model:
        require_whole("k", self.k, 1)
        settings = self.settings(training.series)
        accuracies, seconds = leave_one_out(training, settings, self.k, progress)
        return NeighboursModel(training, seconds, settings[best_of(accuracies)], self.k)

    def core_seconds(self, data: Dataset) -> float:
        tuning = sum(
            pair_seconds(data, each) for each in settings_to_try(self.tunable, self.checked_grid, [Scale()])[0]
        )
        return len(data.train) * (tuning * len(data.train) + pair_seconds(data, self.tunable) * len(data.test)) / 2
