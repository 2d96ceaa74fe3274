"""What was done to a model's training series, and so must be done to new ones."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsviz.conversion import checked_collection, frame_layout, is_frame, unpack
from tsviz.data import Dataset, load
from tsviz.data.cutting import names_a_column
from tsviz.data.loading import as_dataset, plain_channel_names
from tsviz.data.readers.sources import is_files
from tsviz.data.recordings import label_column
from tsviz.errors import InputError
from tsviz.wording import counted, listed

Step = tuple[str, dict[str, Any]]
# With their arguments. Noise and sampling are experiments, and channels are matched by name.
KEPT_STEPS = {"resampled": ("length",), "normalised": (), "on_even_grid": (), "cut": ("by", "step")}
# How columns were read in training. The rest concerns the split, or may differ from one file to the next.
KEPT_OPTIONS = ("layout", "label", "id", "time", "channel", "skip", "missing", "repeated", "dates", "time_axis")


def _is_named(channels: tuple[str, ...]) -> bool:
    return not all(re.fullmatch(r"value|channel \d+", name) for name in channels)


@dataclass(frozen=True)
class Preparation:
    channels: tuple[str, ...] = ()  # that the model uses; empty for bare arrays
    loaded_channels: tuple[str, ...] = ()  # before any were chosen
    steps: list[Step] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(data: Dataset) -> Preparation:
        steps = [step for step in data.steps if step[0] in KEPT_STEPS]
        reading = {name: data.origin[name] for name in KEPT_OPTIONS if name in data.origin}
        return Preparation(data.channels, data.loaded_channels or data.channels, steps, reading)

    def read(self, source: Any, time_axis: int | None, misfit: Callable[[Dataset], int]) -> Dataset:
        """A table is read as in training or afresh, with classes or without: whichever has the least `misfit`."""
        if isinstance(source, Dataset):
            return as_dataset(source)
        if not is_files(source) and not (is_frame(source) and frame_layout(source, time_axis) is None):
            unpacked = unpack(source, "X", time_axis)
            series = checked_collection(unpacked.series, "X")
            channels = tuple(unpacked.channels) or plain_channel_names(series.channels)
            names = None if unpacked.names is None else np.array([str(each) for each in unpacked.names])
            return Dataset("The new data", series, None, np.zeros(len(series), bool), channels, names)
        unlabelled = {"label": "none"}
        found = []
        refusals = []
        for options in self.reading, self.reading | unlabelled, {}, unlabelled:
            try:
                found.append(load(source, **options | ({} if time_axis is None else {"time_axis": time_axis})))
            except InputError as error:
                refusals.append(error)
            if found and not misfit(found[-1]):
                break
        if not found:
            raise refusals[2]
        return min(found, key=misfit)

    def applied_to(self, data: Dataset, channels: int) -> Dataset:
        """Steps that the data has already been through are not taken again."""
        done = Preparation.of(data).steps
        if done != self.steps[: len(done)]:
            raise InputError(
                f"{data.name} was cut, resampled or normalised in another way than the model's training series. "
                "Give it as it was loaded: the model prepares it."
            )
        steps = self.steps[len(done) :]
        for place, (name, arguments) in enumerate(steps):
            if name == "cut" and names_a_column(arguments["by"]):
                # The column marks the cuts, so it must still be there. Series that come without it are labelled whole.
                data = data.replay(steps[:place])
                data = data.cut(**arguments) if label_column(data, arguments["by"]) else data
                steps = steps[place + 1 :]
                break
        return self._with_channels(data, channels).replay(steps)

    def _with_channels(self, data: Dataset, count: int) -> Dataset:
        given = [name.casefold() for name in data.channels]
        wanted = [name.casefold() for name in self.channels]
        by_name = _is_named(self.channels) and _is_named(data.channels)
        if by_name and set(wanted) <= set(given):
            places = [given.index(name) for name in wanted]
        elif not by_name and len(given) == len(self.loaded_channels) != count:
            places = [self.loaded_channels.index(name) for name in self.channels]
        elif not by_name and len(given) == count:
            return data
        else:
            has, needs = (
                f"the {'channel' if len(names) == 1 else 'channels'} {listed(list(names[:20]))}"
                if _is_named(names)
                else counted(number, "channel")
                for names, number in ((data.channels, len(given)), (self.channels, count))
            )
            raise InputError(f"These series have {has}, and the model was fitted on {needs}. Give the same channels.")
        return data if places == list(range(len(given))) else data.with_channels(places)
