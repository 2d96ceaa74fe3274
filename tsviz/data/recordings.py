"""The steps that turn long recordings into a dataset of series. Each gives the dataset's changed fields."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tsviz.data import splits
from tsviz.data.cutting import PEAKS, Cuts, Pieces, at_changes, cuts_of
from tsviz.data.limits import LIMITS
from tsviz.data.raw import MOST_LABELS, UNEVEN
from tsviz.errors import InputError
from tsviz.series import Collection, consecutive_indices, offsets_of
from tsviz.times import Times
from tsviz.wording import counted

if TYPE_CHECKING:
    from tsviz.data.dataset import Dataset


def _require_room(values: float, series: float, remedy: str) -> None:
    if values > LIMITS["values"] or series > LIMITS["series"]:
        raise InputError(
            f"That would make {series:,.0f} series with {values:,.0f} values, which is past the limits. {remedy}"
        )


def gaps_of(data: Dataset, index: int) -> np.ndarray:
    """The long gaps in a series' time, also if an even grid has bridged them."""
    if data.bridged is not None:
        return data.bridged[data.numbers[index]]
    return data.times.gaps(data.collection, index) if data.times else np.empty((0, 2))


def on_even_grid(data: Dataset) -> dict[str, Any]:
    if not (times := data.times):
        raise InputError(f"{data.name} has no times, so its points already count as even. Name its time column (time).")
    step = times.step(data.collection)
    clocks = times.laid_out(data.collection)
    counts = np.floor((clocks.reduce(np.maximum) - clocks.reduce(np.minimum))[0] / step + 1e-6) + 1
    _require_room(counts.sum() * len(data.channels), len(data), "Cut out the long gaps first.")
    grids = [clock[0] + step * np.arange(count) for (clock,), count in zip(clocks, counts, strict=True)]
    series = [
        np.array([np.interp(grid, clock, channel) for channel in each])
        for grid, (clock,), each in zip(grids, clocks, data.collection, strict=True)
    ]
    bridged = {number: gaps_of(data, index) for index, number in enumerate(data.numbers.tolist())}
    count = sum(map(len, bridged.values()))
    note = f"Interpolated to a point every {times.spoken(step)}" + (
        f", across {counted(count, 'long gap')}" if count else ""
    )
    notes = (*(each for each in data.notes if each != UNEVEN), f"{note}.")
    even = times.like(Collection.join([grid[None] for grid in grids]))
    return {"collection": Collection.join(series), "times": even, "bridged": bridged, "marks": {}, "notes": notes}


def label_column(data: Dataset, by: int | str) -> tuple[Dataset, list[np.ndarray]] | None:
    """If `by` names a column of words, a channel or a series: the data without it, and its values."""
    if isinstance(by, str) and by in data.marks:
        codes, words = data.marks[by]
        return data, [words[each[:length]] for each, length in zip(codes, data.collection.lengths, strict=True)]
    if by in data.channels and len(data.channels) > 1:
        labels = list(data.collection.channel(data.channel_index(by)))
        return data.with_channels([each for each in data.channels if each != by]), [each[0] for each in labels]
    if data.names is not None and by in data.names.tolist() and data.collection.length and len(data) > 1:
        others = np.flatnonzero(data.names != by)
        return data.subset(others), [data.collection[data.names.tolist().index(by)][0]] * len(others)
    return None


def places(times: Times | None, sources: np.ndarray, starts: np.ndarray) -> list[str]:
    """What these points of these recordings are called."""
    if times is None:
        return [f"point {start}" for start in starts.tolist()]
    moments = times.written(times.values[times.starts[sources] + starts]).tolist()
    return [
        each if isinstance(each, str) else f"{each:.12g}{' s' if times.kind == 'duration' else ''}" for each in moments
    ]


def _split(data: Dataset, pieces: Pieces, labels: np.ndarray | None) -> np.ndarray:
    """The pieces of a recording stay on its side. Those of a lone one are drawn; as one stretch, if they overlap."""
    if data.in_test.any():
        return data.in_test[pieces.sources]
    count = len(pieces.spans)
    share = data.origin.get("test_size", 0.3)
    if pieces.overlap:
        return np.arange(count) >= np.ceil((1 - share) * count)
    return splits.stratified_test(labels, count, share, data.origin.get("seed", 0))


def _all_cuts(data: Dataset, by: int | str, step: int | str | None) -> tuple[Dataset, list[Cuts], np.ndarray | None]:
    """The data to cut, each recording's cuts, and the pieces' classes if they come from a label column."""
    signal = label_column(data, by)
    if step is not None and (signal or by == PEAKS):
        raise InputError("A step goes with pieces of one length. Leave it out.")
    if not signal:
        return (
            data,
            [cuts_of(data.collection, data.times, k, by, step, gaps_of(data, k)) for k in range(len(data))],
            None,
        )
    data, signals = signal
    cuts = [at_changes(each) for each in signals]
    values = np.concatenate([each[found.spans[:, 0]] for each, found in zip(signals, cuts, strict=True)])
    if len(np.unique(values)) > MOST_LABELS:
        raise InputError(f"{by} has over {MOST_LABELS} different values, so it is no label. Cut by something else.")
    return (
        data,
        cuts,
        np.array([f"{each:.12g}" if isinstance(each, float) else each or "none" for each in values.tolist()]),
    )


def cut(data: Dataset, by: int | str, step: int | str | None) -> dict[str, Any]:
    data, cuts, labels = _all_cuts(data, by, step)
    if not any(len(each.spans) for each in cuts):
        raise InputError(f"{data.name} is too short for one complete piece of {by}. Choose shorter pieces.")
    return _in_pieces(data, cuts, labels)


def stretches(data: Dataset, listed: list[list[int]]) -> dict[str, Any]:
    if not listed or not all(0 <= start < end <= data.collection.lengths[data.index(k)] for k, start, end in listed):
        raise InputError("Each stretch must lie within its series, and there must be at least one.")
    spans = np.array(listed)
    return _in_pieces(data, [Cuts(spans[spans[:, 0] == k, 1:], spans[:0, 0]) for k in range(len(data))], None)


def _in_pieces(data: Dataset, cuts: list[Cuts], labels: np.ndarray | None) -> dict[str, Any]:
    spans = np.concatenate([each.spans for each in cuts])
    recordings = data.collection
    sources = np.repeat(np.arange(len(data)), [len(each.spans) for each in cuts])
    lengths = spans[:, 1] - spans[:, 0]
    _require_room(float(lengths.sum()) * len(data.channels), len(spans), "Choose a longer step, or longer pieces.")
    pieces = Pieces(recordings, data.times, spans + recordings.offsets[sources, None])
    names = places(data.times, sources, spans[:, 0])
    notes = list(data.notes)
    if len(data) > 1:
        titles = [f"series {number}" for number in data.numbers] if data.names is None else data.names
        names = [f"{titles[source]}, {name}" for source, name in zip(sources, names, strict=True)]
    if short := [
        place
        for k, each in enumerate(cuts)
        for place in places(data.times, np.full(len(each.left_out), k), each.left_out)
    ]:
        first_few = ", ".join(list(dict.fromkeys(short))[:5])
        more = ", …" if len(set(short)) > 5 else "."
        notes.append(f"Left out {counted(len(short), 'incomplete piece')}, from {first_few}{more}")
    labels = data.labels[sources] if labels is None and data.labels is not None else labels
    return {
        "collection": Collection(
            recordings.values.take(consecutive_indices(pieces.spans[:, 0], lengths), axis=1), offsets_of(lengths)
        ),
        "channels": data.channels,
        "loaded_channels": data.loaded_channels,
        "times": data.times
        and Times(data.times.values, data.times.starts[sources] + spans[:, 0], data.times.kind, data.times.name),
        "labels": labels,
        "names": np.array(names),
        "groups": None if data.groups is None else data.groups[sources],
        "in_test": _split(data, pieces, labels),
        "pieces": pieces,
        "notes": tuple(notes),
        "kept": None,
        "marks": {},
        "bridged": None,
    }
