"""How Align's figures follow the sidebar's sliders during a drag."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from tsviz import figures
from tsviz.data.distortions import noise_on_some
from tsviz.figures.sheet import Sheet
from tsviz.figures.source import sheet_of
from tsviz.measures import Scale, labelled
from tsviz.studies.chosen_pair import Pair
from tsviz.studies.compare import Comparison
from tsviz.ui.drag_frames import Live
from tsviz.ui.sidebar import SNR, Choices

_RESOLUTION = 64  # of a cost matrix while it moves
_MOST_WORK = 6e7  # for one pair under all measures, in DTW cells; longer series follow on release
_MOST_POINTS = 2000


def sheets(result: Comparison, point: int | None) -> dict[str, Sheet]:
    return {figure.__name__: sheet_of(figure, result, point=point) for figure in (figures.alignments, figures.paths)}


def _under_noise(choices: Choices, pair: Pair) -> Callable[[float], Comparison]:
    """At another SNR, without adding noise to more series than the pair and those that give the scale."""
    clean = choices.clean

    @cache
    def noises() -> list[Any]:
        judges = clean.train[Scale.judged_by(clean.collection.take(clean.train))]
        return [noise_on_some(clean.collection, members, choices.seed) for members in (np.array(pair.indices), judges)]

    def compare(snr: float) -> Comparison:
        series, judges = (noise(snr) for noise in noises())
        noisy = Pair(clean.subset(np.array(pair.indices), series), (0, 1), pair.channel)
        scale = Scale.of_all(judges)
        named = labelled([measure.at(scale) for measure in choices.typed.values()])
        return Comparison(noisy, named, {name: noisy.align(measure, _RESOLUTION) for name, measure in named.items()})

    return compare


def followed_sliders(choices: Choices, result: Comparison, point: int | None) -> list[Live]:
    n, m = len(result.pair.x), len(result.pair.y)
    work = sum(measure.work(n, m) for measure in result.measures.values()) * len(choices.data.channels)
    if work > _MOST_WORK or max(n, m) > _MOST_POINTS:
        return []

    def draw(compare: Callable[[Any], Comparison], stop: Any) -> dict[str, tuple[Sheet, str | None]]:
        moved = compare(stop)
        captions = {"alignments": moved.sentence()}
        return {name: (sheet, captions.get(name)) for name, sheet in sheets(moved, point).items()}

    def with_setting(slot: str, name: str, value: Any) -> Comparison:
        return result.with_measures(choices.with_setting(slot, name, value), _RESOLUTION)

    followed = []
    shown = (result.pair.indices, result.pair.channel, point)
    for (slot, name), slider in choices.sliders.items():
        if (slot, name) == SNR:
            basis: Any = choices.clean.provenance(), choices.seed, choices.scaled
            compare = _under_noise(choices, result.pair)
        else:
            settings = {
                key: each.settings | ({name: None} if key == slot else {}) for key, each in choices.slots.items()
            }
            basis = (choices.data.provenance(), settings)
            compare = partial(with_setting, slot, name)
        followed.append(Live(slider, (basis, shown), partial(draw, compare)))
    return followed
