"""The choices that all pages share: the data, its preparation, and the measures."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import streamlit as st

from tsviz.data import Dataset
from tsviz.data.distortions import DISTORTIONS
from tsviz.errors import InputError
from tsviz.measures import PAPER_MEASURES, Measure, Scale, Scaled, available
from tsviz.measures.parameters import Parameter
from tsviz.ui import sources, state
from tsviz.ui.sliders import Slider, slider, window_slider

_DEFAULT_SLOTS = [each.measure.key() for each in PAPER_MEASURES]
SNR = "", "snr"
_SNR_LIMITS = DISTORTIONS["noise"].valid
_SNR_STOPS = [float(level) for level in range(-10, 51)]
_CUT_HELP = "A number of points, a unit of the calendar (1h, 1D, 1W, 1Y), peaks, or a column of labels"
_USUAL_LENGTH = 100  # for the sliders' stops while there is no data
_OF_ONE_DATASET = (
    "x",
    "y",
    "point",
    "channel",
    "channels",
    "resample",
    "sample",
    "mistake",
    "query",
    "first-class",
    "selected",
    "cell",
    "labelled",
    "odd",
    "cut",
    "step",
    "even",
    "zoom",
    "stretch",
    "shown",
)


@dataclass(frozen=True)
class Choices:
    loaded: Dataset | InputError
    steps: list[tuple[str, dict[str, Any]]]
    typed: dict[str, Measure]  # with only what the user set; a second MPDTW is in the slot "mpdtw-2"
    scale: Scale
    channel: int
    seed: int
    snr: float | None
    sliders: dict[tuple[str, str], Slider]  # those in sight, by slot and parameter, or as SNR
    view: str

    def prepared_by(self, steps: list[tuple[str, dict[str, Any]]]) -> Dataset:
        if isinstance(self.loaded, InputError):
            raise self.loaded
        return sources.prepared(self.loaded, steps)

    @cached_property
    def data(self) -> Dataset:
        return self.prepared_by(self.steps)

    @cached_property
    def clean(self) -> Dataset:
        """Without the sidebar's noise, for pages that add their own."""
        return self.prepared_by([step for step in self.steps if step[0] != "distorted"])

    @property
    def is_lone_recording(self) -> bool:
        """One series that is not cut, and so has no other to be compared with."""
        return isinstance(self.loaded, Dataset) and len(self.loaded) == 1 and "cut" not in dict(self.steps)

    @cached_property
    def slots(self) -> dict[str, Measure]:
        """As the sliders show them."""
        return {slot: measure.at(self.scale) for slot, measure in self.typed.items()}

    @property
    def scaled(self) -> list[Scaled]:
        """For other data than the sidebar's, whose scale the unset parameters then follow."""
        if not self.typed:
            raise InputError("No measure is chosen. Choose at least one in the sidebar.")
        return [Scaled(measure) for measure in self.typed.values()]

    @property
    def measures(self) -> list[Measure]:
        return [each.measure.at(self.scale) for each in self.scaled]

    @property
    def shared_steps(self) -> list[tuple[str, dict[str, Any]]]:
        """The preparation that makes sense for any dataset."""
        return [step for step in self.steps if step[0] != "with_channels"]

    def with_setting(self, slot: str, name: str, value: Any) -> list[Measure]:
        """The measures as they would be with one slider moved."""
        return [each.replace(**{name: value}) if key == slot else each for key, each in self.slots.items()]


def slot_name(slot: str) -> str:
    key, _, copy = slot.partition("-")
    return available()[key].name + (f" ({copy})" if copy else "")


def _all_slots() -> list[str]:
    return [key + copy for key in available() for copy in ("", "-2", "-3", "-4")]


def _chosen_slots() -> list[str]:
    return state.read_several("measures", _all_slots(), _DEFAULT_SLOTS)


def use_dataset(name: str) -> None:
    state.put(data=name)
    _leave_dataset()


def _leave_dataset() -> None:
    state.forget(_OF_ONE_DATASET.__contains__)


def move_sliders(slot: str, measure: Measure) -> None:
    state.put(**{f"{slot}.{name}": getattr(measure, name) for name in measure.parameters()})


def include(measure: object, choices: Choices) -> None:
    """Make sure that the sidebar has this very measure, in a free slot or else its kind's last."""
    if isinstance(measure, Measure) and measure not in choices.slots.values():
        own = [slot for slot in _all_slots() if slot.partition("-")[0] == measure.key()]
        slot = next((slot for slot in own if slot not in choices.slots), own[-1])
        state.put(measures=list(dict.fromkeys([*choices.slots, slot])))
        move_sliders(slot, measure)


def _kind(slot: str) -> type[Measure]:
    return available()[slot.partition("-")[0]]


def _typed_settings(slot: str, scale: Scale) -> dict[str, Any]:
    """Those that are not where the data's scale puts them, and whatever these are relative to."""
    declared = {name: each.at(scale) for name, each in _kind(slot).parameters().items()}
    shown = {
        name: state.read(f"{slot}.{name}", each.default, partial(each.parse, name)) for name, each in declared.items()
    }
    moved = [name for name, value in shown.items() if value != declared[name].default]
    partners = [declared[name].relative_to for name in moved]
    return {name: value for name, value in shown.items() if name in moved or name in partners}


def _parameter_control(
    slot: str, name: str, parameter: Parameter, value: Any, stops: list[Any], data: Dataset | None
) -> Slider | None:
    title = f"{name} ({parameter.symbol})" if parameter.symbol else name
    key = f"{slot}.{name}"
    if parameter.choices:
        state.control(st.selectbox, title, key, value, options=parameter.choices, help=parameter.help)
        return None
    limits = parameter.low, parameter.high
    if not (parameter.share_of_length and data):
        return slider(title, key, value, stops, limits, help=parameter.help)
    return window_slider(title, key, value, stops, limits, data, parameter.help)


def _measures(
    scale: Scale, data: Dataset | None, sliders: dict[tuple[str, str], Slider]
) -> dict[str, Measure] | InputError:
    chosen = _chosen_slots()
    length = int(data.collection.lengths.max()) if data else _USUAL_LENGTH
    offered = [
        slot
        for slot, before in zip(_all_slots(), ["", *_all_slots()], strict=False)
        if "-" not in slot or slot in chosen or before in chosen
    ]
    state.control(
        st.multiselect, "Measures", "measures", chosen, options=offered, format_func=slot_name, select_all=False
    )
    settings = {slot: _typed_settings(slot, scale) for slot in chosen}
    with_sliders = [slot for slot in chosen if _kind(slot).parameters()]
    for slot in reversed(with_sliders):  # the newest on top, and open
        newest = slot == with_sliders[-1]
        panel = st.expander(slot_name(slot), newest, key=f"open.{slot}.{newest}", on_change="rerun")
        with panel:
            for name, declared in _kind(slot).parameters().items():
                value = settings[slot].get(name, declared.suited(declared.default, scale))
                if not (declared.minor and scale.spread == 1 and value == declared.default):
                    drawn = _parameter_control(slot, name, declared, value, declared.stops(scale, length), data)
                    sliders |= {(slot, name): drawn} if drawn and panel.open else {}
    st.button("Reset to the paper's values", on_click=state.forget, args=(lambda name: "." in name,), width="stretch")
    if scale.spread != 1:
        st.caption(f"These series vary by about {scale.spread:g}, so the paper's values are scaled to that.")
    try:
        return {slot: _kind(slot)(**settings[slot]) for slot in chosen}
    except InputError as error:
        return error


def _dataset(notice: Any, example: str) -> Dataset | InputError:
    names = sources.names()
    name = sources.chosen_name(example)
    if name not in names:
        st.toast("That link names no known dataset.")
        state.forget("data".__eq__)
        name = sources.default_name(example)
    # Pages have different examples, so a dataset that was chosen stays in the address even where it is the default.
    describe = sources.describer()
    state.control(st.selectbox, "Dataset", "data", name, options=names, format_func=describe, then=_leave_dataset)
    try:
        return sources.dataset(name, notice)
    except InputError as error:
        return error


def draw(notice: Any, view: str, offer_noise: bool, example: str) -> Choices:
    with st.sidebar:
        st.subheader("tsviz", anchor=False)
        loaded = _dataset(notice, example)
        channel = 0
        with st.container(horizontal=True):
            normalise = state.toggle("Z-normalise", "normalise")
            noisy = offer_noise and state.toggle("Add noise", "noisy")
        snr = state.read_number("snr", 20.0, *map(float, _SNR_LIMITS)) if noisy else None
        sliders = {}
        if snr is not None:
            hint = "Signal-to-noise ratio: lower is noisier"
            sliders[SNR] = slider("SNR (dB)", "snr", snr, _SNR_STOPS, _SNR_LIMITS, help=hint)
        channels = list(loaded.channels) if isinstance(loaded, Dataset) else []
        drawn, measures = st.container(), st.container()
        with st.expander(
            "More preparation",
            expanded=any(name in state.view() for name in ("channels", "resample", "sample", "seed", "cut", "even")),
        ):
            seed = state.number("Seed", "seed", 0, 0, 1_000_000, help="For noise, samples, warps and maps")
            kept = (
                state.several(
                    "Channels",
                    "channels",
                    range(len(channels)),
                    [],
                    format_func=channels.__getitem__,
                    placeholder="All",
                )
                if len(channels) > 1
                else []
            )
            is_timed = isinstance(loaded, Dataset) and loaded.times is not None
            even = is_timed and state.toggle("Even grid", "even", help="Interpolate to the usual time between points")
            cut = state.text("Cut into", "cut", placeholder="Such as 100, 1D or peaks", help=_CUT_HELP)
            hop = cut and state.text("Start a piece every", "step", placeholder="As the last one ends")
            sample = state.number("Sample size (series)", "sample", None, 2, 1_000_000, placeholder="All")
            length = state.number("Resample to (points)", "resample", None, 2, 1_000_000, placeholder="As they are")
        if len(channels := [channels[k] for k in kept] or channels) > 1:
            with drawn:
                channel = state.select(
                    "Channel to draw", "channel", range(len(channels)), format_func=channels.__getitem__
                )
    wanted: list[tuple[Any, str, dict[str, Any]]] = [
        (kept, "with_channels", {"channels": kept}),
        (even, "on_even_grid", {}),
        (cut, "cut", {"by": cut, "step": hop or None}),
        (sample, "sampled", {"size": sample, "seed": seed}),
        (length, "resampled", {"length": length}),
        (normalise, "normalised", {}),
        (noisy, "distorted", {"kind": "noise", "level": snr, "seed": seed}),
    ]
    steps = [(step, arguments) for chosen, step, arguments in wanted if chosen]
    scale = sources.scale_of(loaded, steps) if isinstance(loaded, Dataset) else Scale()
    prepared = sources.prepared_if_possible(loaded, steps) if isinstance(loaded, Dataset) else None
    with measures:
        typed = _measures(scale, prepared, sliders)
    if isinstance(typed, InputError):
        raise typed
    return Choices(loaded, steps, typed, scale, channel, seed, snr, sliders, view)
