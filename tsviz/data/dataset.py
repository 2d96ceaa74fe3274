"""A dataset: series, classes, a split, and the record of how they came to be."""

import dataclasses
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from tsviz.data import recordings, splits
from tsviz.data.cutting import Pieces
from tsviz.data.distortions import distorted, z_normalised
from tsviz.data.limits import LIMITS
from tsviz.data.questions import Preview
from tsviz.data.raw import Marks
from tsviz.errors import InputError, require_whole, unknown
from tsviz.kinship import relatives_among, spans_of
from tsviz.series import MAX_POINTS, Collection, digest_of, share_for
from tsviz.times import Times, points_in, seconds_of

STEPS = (
    "with_channels",
    "resampled",
    "normalised",
    "distorted",
    "sampled",
    "reshuffled",
    "with_classes",
    "on_even_grid",
    "cut",
    "stretches",
)


class NoClasses(InputError):
    """Clustering can supply them."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Series with their classes and split. `tsviz.load` makes one.

    The methods named in `STEPS` return a changed copy, and record the step for recipes and models.

    Attributes
    ----------
    name : str
        What results call it.
    series : ndarray
        (series, time) or (series, channels, time); an array of series if their lengths differ.
    labels : ndarray or None
        Each series' class, as text.
    classes : list of str
        Each class once.
    train : ndarray
        The places of the training series.
    test : ndarray
        The places of the test series.
    channels : tuple of str
        Their names.
    names : ndarray or None
        Each series' id in the file.
    notes : tuple of str
        What the reader changed or assumed.

    Examples
    --------
    >>> data = tsviz.load("GunPoint")
    >>> data.series[data.train].shape, data.classes
    ((50, 150), ['1', '2'])
    """

    name: str
    collection: Collection
    labels: np.ndarray | None
    in_test: np.ndarray
    channels: tuple[str, ...]
    names: np.ndarray | None = None  # each series' id in the file
    groups: np.ndarray | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # how the file was read
    notes: tuple[str, ...] = ()
    origin: dict[str, Any] = field(default_factory=dict)  # the arguments of `load`
    steps: tuple[tuple[str, dict[str, Any]], ...] = ()
    preview: Preview | None = None  # of the table that it was read from
    kept: np.ndarray | None = None  # after sampling: each series' number in the data as loaded
    times: Times | None = None
    marks: dict[str, Marks] = field(default_factory=dict)  # only for as long as the points are those of the file
    pieces: Pieces | None = None  # if the series were cut from recordings
    bridged: dict[int, np.ndarray] | None = None  # by series number, the long gaps that an even grid filled
    loaded_channels: tuple[str, ...] = ()  # if only some of them are left
    archive_fingerprint: str | None = None  # as it was loaded, if it is one of the archive's datasets

    def __post_init__(self) -> None:
        if self.labels is not None:
            self.labels.flags.writeable = False  # `classes` and `codes` would not follow an edit

    def __len__(self) -> int:
        return len(self.collection)

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name}: "
            f"{len(self.train)} training and {len(self.test)} test series, {len(self.classes)} classes>"
        )

    @cached_property
    def series(self) -> np.ndarray:
        """(series, time) or (series, channels, time); an array of such series if their lengths differ.

        These are the dataset's own values, so editing them in place changes the dataset.
        """
        single = len(self.channels) == 1
        if self.collection.length:
            return self.collection.block()[:, 0] if single else self.collection.block()
        values = self.collection.values[0] if single else self.collection.values
        series = np.fromiter(np.split(values, self.collection.offsets[1:-1], axis=-1), object, len(self))
        series.flags.writeable = False  # replacing a whole series would not reach the dataset
        return series

    def __getstate__(self) -> dict[str, Any]:
        """A copy of `series` would no longer be a view of the copy's values."""
        return {name: value for name, value in vars(self).items() if name != "series"}

    @property
    def train(self) -> np.ndarray:
        """Without any pieces that overlap a test piece."""
        if not (self.pieces and self.pieces.overlap and self.in_test.any()):
            return np.flatnonzero(~self.in_test)
        return np.flatnonzero(np.diff(relatives_among(self.overlaps, self.overlaps[self.in_test])) == 0)

    @cached_property
    def overlaps(self) -> np.ndarray:
        """Spans that are `related` where two series share points of a recording."""
        return self.pieces.spans if self.pieces else spans_of(None, len(self))

    @property
    def kin(self) -> np.ndarray | None:
        """What keeps a series from being validated against another: groups, or else overlaps."""
        return self.overlaps if self.groups is None and self.pieces and self.pieces.overlap else self.groups

    @property
    def test(self) -> np.ndarray:
        return np.flatnonzero(self.in_test)

    @cached_property
    def numbers(self) -> np.ndarray:
        """What each series is called: its place in the data as loaded, which sampling does not change."""
        return np.arange(len(self)) if self.kept is None else self.kept

    @cached_property
    def classes(self) -> list[str]:
        """In natural order: whole numbers by value, then text."""
        found = [] if self.labels is None else np.unique(self.labels).tolist()
        return sorted(found, key=lambda label: (0, int(label)) if label.removeprefix("-").isdecimal() else (1, 0))

    @cached_property
    def codes(self) -> np.ndarray:
        """Each series' place in `classes`."""
        if self.labels is None:
            return np.zeros(len(self), np.intp)
        return np.argsort(self.classes)[np.unique(self.labels, return_inverse=True)[1]]

    @property
    def fingerprint(self) -> str:
        """Of the exact values, classes, groups and split, as they are now."""
        grouping = [] if self.groups is None else [np.unique(self.groups, return_inverse=True)[1].astype("<i8")]
        grouping += [self.overlaps.astype("<i8")] if self.pieces else []
        members = digest_of(self.codes.astype("<i8"), self.in_test, *grouping)
        return xxhash.xxh3_64_hexdigest(json.dumps([self.collection.digest(), members, self.classes]).encode())

    @property
    def rough_fingerprint(self) -> str:
        """Of the values as float32, the classes and the split. Files of format 1 name their data by this."""
        with np.errstate(over="ignore"):
            values = Collection(self.collection.values.astype("<f4") + 0, self.collection.offsets).digest()
        labels = None if self.labels is None else self.labels.tolist()
        return xxhash.xxh3_64_hexdigest(json.dumps([values, labels, self.test.tolist()]).encode())

    @property
    def is_as_published(self) -> bool:
        """An archive set on its own split with nothing changed, and so comparable with published figures."""
        return self.archive_fingerprint is not None and self.archive_fingerprint == self.fingerprint

    @property
    def preparation(self) -> list[str]:
        shown = [(name, {} if name == "with_classes" else arguments) for name, arguments in self.steps]
        return [f"{name}({', '.join(f'{k}={v!r}' for k, v in arguments.items())})" for name, arguments in shown]

    def provenance(self) -> dict[str, Any]:
        """What it takes to make this dataset again, and to tell whether that worked."""
        return {
            "name": self.name,
            "load": self.origin,
            "steps": [list(step) for step in self.steps],
            "fingerprint": self.fingerprint,
        }

    def require_classes(self, purpose: str, test: bool = True) -> np.ndarray:
        if self.labels is None:
            raise NoClasses(
                f"{purpose} needs classes, and {self.name} has none. Name the column that holds them (label), "
                "load arrays with their labels, or cluster the series and use the groups."
            )
        if len(self.train) < 2 or (test and not len(self.test)):
            raise InputError(
                f"{purpose} needs at least 2 training series{' and 1 test series' if test else ''}; "
                f"{self.name} has {len(self.train)} and {len(self.test)}. Add more series of each class."
            )
        return self.labels

    def index(self, number: int) -> int:
        require_whole("A series' index", number)
        if number >= len(self):
            raise InputError(f"{self.name} has no series {number}. Choose from 0 to {len(self) - 1}.")
        return int(number)

    def place_of(self, number: int) -> int:
        """Where the series with this number is; if a sample left it out, the next one that it kept."""
        return min(int(np.searchsorted(self.numbers, number)), len(self) - 1)

    def channel_index(self, channel: int | str) -> int:
        if channel in self.channels:
            return self.channels.index(str(channel))
        if isinstance(channel, int | np.integer) and 0 <= channel < len(self.channels):
            return int(channel)
        raise unknown("channel", channel, self.channels)

    def describe(self, index: int) -> str:
        """Such as "series 3 (class 1)"."""
        details = [] if self.names is None else [str(self.names[index])]
        details += [] if self.labels is None else [f"class {self.labels[index]}"]
        return f"series {self.numbers[index]}" + (f" ({', '.join(details)})" if details else "")

    def summary(self) -> dict[str, Any]:
        lengths = self.collection.lengths
        sizes = np.bincount(self.codes)
        return {
            "name": self.name,
            "series": len(self),
            "train": len(self.train),
            "test": len(self.test),
            "shortest": int(lengths.min()),
            "longest": int(lengths.max()),
            "channels": list(self.channels),
            "classes": {label: int(size) for label, size in zip(self.classes, sizes, strict=False)},
            **self.facts,
            "preparation": self.preparation,
            "notes": list(self.notes),
            "fingerprint": self.fingerprint,
        }

    def _after(self, step: str, arguments: dict[str, Any], **changes: Any) -> Dataset:
        return dataclasses.replace(self, steps=(*self.steps, (step, arguments)), **changes)

    def with_channels(self, channels: Sequence[int | str]) -> Dataset:
        """With only some channels.

        Parameters
        ----------
        channels : list of int or str
            By place from 0, or by name.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load("BasicMotions").with_channels([0, 2]).series.shape
        (80, 2, 100)
        """
        kept = list(
            dict.fromkeys(
                self.channel_index(each) for each in ([channels] if isinstance(channels, str | int) else channels)
            )
        )
        if not kept:
            raise InputError("No channel is chosen. Keep at least one.")
        names = [self.channels[index] for index in kept]
        collection = Collection(self.collection.values[kept], self.collection.offsets)
        changes = {"channels": tuple(names), "loaded_channels": self.loaded_channels or self.channels}
        return self._after("with_channels", {"channels": names}, collection=collection, **changes)

    def resampled(self, length: int) -> Dataset:
        """Every series stretched or squeezed linearly to one length.

        Parameters
        ----------
        length : int
            The number of points.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load("GunPoint").resampled(50).series.shape
        (200, 50)
        """
        require_whole("The length to resample to", length, 1)
        if length > MAX_POINTS or length * len(self) * len(self.channels) > LIMITS["values"]:
            raise InputError(
                f"Resampling {len(self):,} series to {length:,} points is past the limit on values. "
                "Choose fewer points."
            )
        times = self.times and self.times.like(self.times.laid_out(self.collection).resampled(length))
        return self._after(
            "resampled", {"length": int(length)}, collection=self.collection.resampled(length), times=times, marks={}
        )

    def on_even_grid(self) -> Dataset:
        """Interpolated linearly to the usual time between two points.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> import pandas as pd
        >>> recording = pd.Series([0.0, 1, 2, 4], index=pd.to_timedelta([0, 1, 2, 4], unit="h"))
        >>> tsviz.load(recording).on_even_grid().series.tolist()
        [[0.0, 1.0, 2.0, 3.0, 4.0]]
        """
        return self._after("on_even_grid", {}, **recordings.on_even_grid(self))

    def cut(self, by: int | str, step: int | str | None = None) -> Dataset:
        """Each recording as pieces, named by where they start.

        Parameters
        ----------
        by : int or str
            A number of points, a unit of the calendar such as "1D", "peaks", or the column whose changes mark the cuts
            and give the classes.
        step : int or str, optional
            A piece starts every so many points, or so much time. By default, where the last one ends.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load(np.arange(100.0)).cut(20, step=10).series.shape
        (9, 20)
        """
        plain: list[Any] = [
            each if each is None or isinstance(each, str) else np.asarray(each).item() for each in (by, step)
        ]
        return self._after("cut", {"by": plain[0], "step": plain[1]}, **recordings.cut(self, *plain))

    def stretches(self, spans: Sequence[Sequence[int]]) -> Dataset:
        """Chosen pieces of recordings.

        Parameters
        ----------
        spans : list of tuple
            Each is a series' place, its first point and the one after its last.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load(np.arange(100.0)).stretches([(0, 10, 13), (0, 50, 53)]).series.tolist()
        [[10.0, 11.0, 12.0], [50.0, 51.0, 52.0]]
        """
        listed = sorted(np.asarray(spans).tolist())
        return self._after("stretches", {"spans": listed}, **recordings.stretches(self, listed))

    def moment(self, index: int, point: int) -> str:
        """What a point of a series is called: its date, its time, or its number."""
        return recordings.places(self.times, np.array([index]), np.array([point]))[0]

    def window(self, reach: int | str) -> float:
        """A measure's `window` for a reach in points or in time.

        Parameters
        ----------
        reach : int or str
            A number of points, or a duration such as "2h".

        Returns
        -------
        float
            A share of the longest series.

        Examples
        --------
        >>> tsviz.DTW(window=tsviz.load("GunPoint").window(15))
        DTW(window=0.1)
        """
        longest = int(self.collection.lengths.max())
        return share_for(min(longest, points_in(reach, self.times, self.collection)), longest)

    def with_window_as_share(self, method: Any) -> Any:
        """A method's text such as "dtw:window=2h" or "dtw:window=12", with that length as a share of these series'."""

        def as_share(found: re.Match[str]) -> str:
            is_length = seconds_of(found[1]) or (found[1].isdecimal() and int(found[1]) > 1)
            return f"window={self.window(found[1])}" if is_length else found[0]

        return re.sub(r"\bwindow *= *([^,]+)", as_share, method) if isinstance(method, str) else method

    def times_of(self, index: int) -> np.ndarray | None:
        """The time of each point of one series.

        Parameters
        ----------
        index : int
            The series, from 0.

        Returns
        -------
        ndarray or None
            NumPy's dates or durations, or the file's own numbers. None if the data has no times.

        Examples
        --------
        >>> import pandas as pd
        >>> recording = pd.Series([3.0, 1, 2], index=pd.date_range("2024-05-01", periods=3))
        >>> str(tsviz.load(recording).times_of(0)[2].astype("datetime64[D]"))
        '2024-05-03'
        """
        return self.times.typed(self.times.of(self.collection, index)) if self.times else None

    def normalised(self) -> Dataset:
        """Each channel of each series at mean 0 and deviation 1; a constant one becomes zeros.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load([[1, 3], [10, 30]]).normalised().series.tolist()
        [[-1.0, 1.0], [-1.0, 1.0]]
        """
        return self._after("normalised", {}, collection=z_normalised(self.collection))

    def distorted(self, kind: str, level: float, seed: int = 0, test_only: bool = False) -> Dataset:
        """With every series damaged at random.

        Parameters
        ----------
        kind : {"noise", "shift", "scale", "drift", "stretch", "warp", "spikes", "dropouts"}
            The kind of damage.
        level : float
            How much. For "noise" it is the signal-to-noise ratio in dB.
        seed : int
            The same seed gives the same result.
        test_only : bool
            Leave the training split clean.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load("GunPoint").distorted("noise", 10).preparation
        ["distorted(kind='noise', level=10.0, seed=0, test_only=False)"]
        """
        collection = distorted(self.collection, kind, level, seed)
        if test_only:
            collection.values = np.where(collection.per_point(self.in_test), collection.values, self.collection.values)
        return self._after(
            "distorted",
            {"kind": kind, "level": float(level), "seed": int(seed), "test_only": test_only},
            collection=collection,
        )

    def sampled(self, size: int, seed: int = 0) -> Dataset:
        """Some of the series, stratified by class and split.

        Parameters
        ----------
        size : int
            The most series to keep.
        seed : int
            The same seed gives the same result.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> len(tsviz.load("GunPoint").sampled(40))
        40
        """
        require_whole("The sample size", size, 2)
        require_whole("seed", seed)
        if size >= len(self):
            return self
        kept = splits.stratified_sample(self.codes * 2 + self.in_test, len(self), size, seed)
        return self.subset(kept)._after("sampled", {"size": int(size), "seed": int(seed)})

    def subset(self, kept: np.ndarray, series: Collection | None = None) -> Dataset:
        """Some series, which keep their numbers, optionally with other values. No step records this."""
        each_series = {name: getattr(self, name) for name in ("labels", "in_test", "names", "groups")}
        parts = {name: values[kept] for name, values in each_series.items() if values is not None}
        parts |= {"times": self.times and self.times.take(kept), "pieces": self.pieces and self.pieces.take(kept)}
        parts["marks"] = {name: ([codes[k] for k in kept], words) for name, (codes, words) in self.marks.items()}
        return dataclasses.replace(
            self, collection=series or self.collection.take(kept), kept=self.numbers[kept], **parts
        )

    def reshuffled(self, seed: int) -> Dataset:
        """Another split of the same sizes. Groups stay whole.

        Parameters
        ----------
        seed : int
            The same seed gives the same result.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> len(tsviz.load("GunPoint").reshuffled(1).train)
        50
        """
        require_whole("seed", seed)
        if self.groups is None and self.kin is not None:  # scattered test pieces would overlap nearly all others
            in_test = np.roll(self.in_test, np.random.default_rng(seed).integers(len(self)))
        elif self.groups is None:
            in_test = splits.redrawn_test(self.labels, self.in_test, seed)
        else:
            in_test = splits.grouped_test(self.labels, self.groups, self.in_test.mean(), seed)
        return self._after("reshuffled", {"seed": int(seed)}, in_test=in_test)

    def with_classes(self, labels: Sequence[str]) -> Dataset:
        """With other classes. A split that tsviz drew is drawn again, so that it has them all.

        Parameters
        ----------
        labels : list of str
            One for each series.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> tsviz.load([[0, 1, 2], [2, 1, 0]]).with_classes(["up", "down"]).classes
        ['down', 'up']
        """
        if np.shape(labels) != (len(self),):
            raise InputError(f"There are {np.size(labels)} classes for {len(self)} series. Give one for each.")
        given = np.array([str(each) for each in labels])
        in_test = self.in_test
        if "test_size" in self.origin and self.kin is None:
            in_test = splits.stratified_test(given, len(self), self.origin["test_size"], self.origin["seed"])
        return self._after("with_classes", {"labels": given.tolist()}, labels=given, in_test=in_test)

    def replay(self, steps: Sequence[Sequence[Any]]) -> Dataset:
        data = self
        for name, arguments in steps:
            if name not in STEPS:
                raise unknown("preparation step", name, STEPS)
            data = getattr(data, name)(**arguments)
        return data
