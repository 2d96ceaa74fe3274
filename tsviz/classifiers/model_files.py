"""Models as files: a zip of a JSON header and plain arrays. Nothing in one is ever run."""

import dataclasses
import io
import json
import zipfile
from typing import Any

import numpy as np

from tsviz.classifiers.models import Model, Training
from tsviz.classifiers.neighbours import NeighboursModel
from tsviz.classifiers.preparation import KEPT_OPTIONS, KEPT_STEPS, Preparation
from tsviz.classifiers.vote import VoteModel, Voter
from tsviz.compute.views import Units, View
from tsviz.conversion import checked_collection
from tsviz.data import File
from tsviz.data.limits import LIMITS
from tsviz.data.readers.sources import content_of, open_zip, single_file
from tsviz.errors import InputError, within_memory
from tsviz.measures import Euclidean, Measure, as_measure, identity
from tsviz.measures.summaries import Summary
from tsviz.series import Collection
from tsviz.version import __version__

FORMAT = 1
ENDING = "tsviz"
HOLDS_SERIES = "A model file holds its training series, with their names and classes. Share it as you would the data."
_KIND = "tsviz model"
_HEADER = "model.json"
_LARGEST = 1e100  # far above anything that fitting gives, and still safe to multiply
_DAMAGED = "This is not a tsviz model, or it is damaged. Save the model again."

Fields = dict[str, Any]
Arrays = dict[str, np.ndarray]


def _storable_text(measure: Measure) -> str:
    try:
        if as_measure(measure.spec) == measure:
            return measure.spec
    except InputError:
        pass
    raise InputError(f"{measure.name} is code that a file cannot name. Put it in a plugin file, and give it by name.")


def _own_parts(model: Model) -> tuple[Fields, Arrays]:
    if isinstance(model, VoteModel):
        voters = [
            vars(voter) | {"view": vars(voter.view) | {"measure": voter.view.measure.spec}} for voter in model.voters
        ]
        arrays = {name: getattr(model, name) for name in ("landmarks", "usual", "votes")} | vars(model.units)
        return {"classifier": "vote", "voters": voters, "sharpness": model.sharpness}, arrays
    if isinstance(model, NeighboursModel):
        measure = {"measure": _storable_text(model.measure), "edition": identity.edition(model.measure)}
        return {"classifier": "neighbours", **measure, "k": int(model.k), "sharpness": model.sharpness}, {}
    raise InputError(
        f"{model.name} cannot be saved as data, only as a pickle, which could run any code when it is opened. "
        "Save Vote or a measure's model."
    )


def model_bytes(model: Model) -> bytes:
    fields, arrays = _own_parts(model)
    training = model.training
    header = {
        "kind": _KIND,
        "format": FORMAT,
        "tsviz": __version__,
        "source": training.source,
        "seconds": model.seconds,
        "classes": training.classes.tolist(),
        "names": None if training.names is None else training.names.tolist(),
        "preparation": dataclasses.asdict(training.preparation),
        "familiar within": [None if limit == np.inf else limit for limit in model.familiarity.limits.tolist()],
        **fields,
    }
    numbers = np.arange(len(training.series)) if training.numbers is None else training.numbers
    arrays |= {"values": training.series.values, "offsets": training.series.offsets}
    arrays |= {"codes": training.codes, "numbers": numbers}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        try:
            archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        except TypeError as error:
            raise InputError("Only classes that are text or numbers can be saved. Fit with such labels.") from error
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, np.ascontiguousarray(array, "<f8" if array.dtype.kind == "f" else "<i8"))
    if content.tell() > LIMITS["bytes"]:
        raise InputError(f"A model file may have {LIMITS['bytes'] >> 20} MB. Fit on fewer series, or on fewer points.")
    return content.getvalue()


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError(_DAMAGED)


def _array(archive: zipfile.ZipFile, name: str, kind: type, *shape: int | None) -> np.ndarray:
    """The kernels check no bounds, so each array is held to its type and shape. None stands for any size."""
    stream = io.BytesIO(archive.read(f"{name}.npy"))
    _require(np.lib.format.read_magic(stream) == (1, 0))
    sizes, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    _require(dtype == np.dtype(kind).newbyteorder("<") and not by_column)
    _require(all(size > 0 and wanted in (None, size) for size, wanted in zip(sizes, shape, strict=True)))
    array: np.ndarray = np.frombuffer(stream.read(), dtype).reshape(sizes).astype(kind)
    _require(np.isfinite(array).all())
    return array


def _positive(number: Any) -> float:
    _require(isinstance(number, int | float) and 0 < number < _LARGEST)
    return float(number)


def _preparation(fields: Fields, channels: int) -> Preparation:
    used, loaded = (tuple(map(str, fields[name])) for name in ("channels", "loaded_channels"))
    steps = [(name, dict(arguments)) for name, arguments in fields["steps"]]
    _require(len(used) in (0, channels) and set(used) <= set(loaded) and set(fields["reading"]) <= set(KEPT_OPTIONS))
    _require(all(set(arguments) == set(KEPT_STEPS[name]) for name, arguments in steps))
    return Preparation(used, loaded, steps, dict(fields["reading"]))


def _training(header: Fields, archive: zipfile.ZipFile) -> Training:
    values = _array(archive, "values", np.float64, None, None)
    offsets = _array(archive, "offsets", np.int64, None)
    _require(offsets[0] == 0 and offsets[-1] == values.shape[1] and (offsets[1:] > offsets[:-1]).all())
    series = checked_collection(Collection(values, offsets), "the model")
    classes = np.array(header["classes"])
    codes, numbers = (_array(archive, name, np.int64, len(series)) for name in ("codes", "numbers"))
    _require(classes.ndim == 1 and classes.dtype != object and np.array_equal(np.unique(codes), range(len(classes))))
    names = None if header["names"] is None else np.array(header["names"], str).reshape(len(series))
    preparation = _preparation(header["preparation"], series.channels)
    return Training(series, codes, classes, None, numbers, names, str(header["source"]), preparation)


def _voter(fields: Fields) -> Voter:
    view = View(**fields["view"] | {"measure": as_measure(str(fields["view"]["measure"]))})
    _require(view.measure.is_built_in() and (view.measure.elastic or isinstance(view.measure, Summary | Euclidean)))
    _require(isinstance(view.changes, int) and 0 <= view.changes <= 2 and _positive(view.shrink) >= 1)
    _require(0 <= fields["accuracy"] <= 1)
    return Voter(view, _positive(fields["weight"]), float(fields["accuracy"]), _positive(fields["width"]))


def _model(header: Fields, archive: zipfile.ZipFile) -> Model:
    training = _training(header, archive)
    sharpness = _positive(header["sharpness"])
    limits = np.array([np.inf if each is None else each for each in header["familiar within"]], float).reshape(2)
    common = (training, float(header["seconds"]))
    stored = {"familiar": limits, "sharpness": np.array(sharpness)}
    if header["classifier"] == "neighbours":
        measure = as_measure(str(header["measure"]))
        if identity.edition(measure) != header["edition"]:
            raise InputError(f"{measure.name} gives other distances than when this model was saved. Fit it again.")
        _require(isinstance(header["k"], int) and header["k"] > 0)
        return NeighboursModel(*common, measure, header["k"], stored=stored)
    _require(header["classifier"] == "vote")
    voters = [_voter(each) for each in header["voters"]]
    landmarks = _array(archive, "landmarks", np.int64, None)
    _require(landmarks[0] >= 0 and landmarks[-1] < len(training.series) and (landmarks[1:] > landmarks[:-1]).all())
    units = Units(*(_array(archive, name, np.float64, training.series.channels, 1) for name in ("levels", "spreads")))
    _require((units.spreads > 0).all())
    usual = _array(archive, "usual", np.float64, len(voters), len(landmarks))
    votes = _array(archive, "votes", np.float64, len(landmarks), len(training.classes))
    _require(max(np.abs(usual).max(), np.abs(votes).max()) < _LARGEST)
    return VoteModel(*common, units, voters, landmarks, usual, votes, sharpness, stored=stored)


@within_memory
def open_model(source: File) -> Model:
    """Read a model that `tsviz.save` wrote. Nothing in the file is run.

    Parameters
    ----------
    source : path or open file
        A .tsviz file.

    Returns
    -------
    Model

    Examples
    --------
    >>> tsviz.save(tsviz.fit("GunPoint", "dtw"), "gunpoint.tsviz")
    >>> tsviz.open_model("gunpoint.tsviz")
    <NeighboursModel: DTW, fitted on 50 series of GunPoint in 2 classes.>
    """
    content = content_of(single_file(source))
    try:
        archive = open_zip(content)
        header = json.loads(archive.read(_HEADER))
        _require(header["kind"] == _KIND and isinstance(header["format"], int) and header["format"] > 0)
    except Exception as error:  # zipfile and json raise anything at all on damaged bytes
        raise InputError(_DAMAGED) from error
    if header["format"] > FORMAT:
        raise InputError(
            f"This model has format {header['format']}, and this tsviz reads up to {FORMAT}. Upgrade tsviz."
        )
    try:
        return _model(header, archive)
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(_DAMAGED) from error
