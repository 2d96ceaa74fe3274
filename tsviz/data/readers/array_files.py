"""NumPy's and MATLAB's files, as named arrays. Pickles are never loaded."""

import io
import math
import zlib
from functools import partial
from typing import IO, Any

import numpy as np

from tsviz.data.limits import require_within
from tsviz.data.readers.sources import open_zip, readable
from tsviz.errors import InputError
from tsviz.worker import call_in_worker


def numpy_arrays(content: bytes) -> dict[str, np.ndarray]:
    with readable("a NumPy file"):
        if not content.startswith(b"PK"):
            return {"array": _npy(io.BytesIO(content))}
        archive = open_zip(content)
        return {name.removesuffix(".npy"): _npy(archive.open(name)) for name in archive.namelist()}


def _npy(stream: IO[bytes]) -> np.ndarray:
    npy = np.lib.format
    shape, _, dtype = (npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0)(
        stream
    )
    if dtype.hasobject:
        raise InputError("It holds pickled objects, which could run code. Save numbers padded with NaN, and text.")
    require_within("values", math.prod(shape) * max(1, dtype.itemsize // 8))
    stream.seek(0)
    array = npy.read_array(stream, allow_pickle=False)
    return array.astype(str) if dtype.kind == "S" else array


def matlab_arrays(content: bytes) -> dict[str, np.ndarray]:
    from scipy.io import matlab

    with readable("a MATLAB file"):
        version, _ = matlab.matfile_version(io.BytesIO(content))
        if version == 2:
            raise InputError("It is in MATLAB's format 7.3, which is not read. Save it with save(name, '-v7').")
        size = 0
        for _, variable in matlab.varmats_from_mat(io.BytesIO(content)) if version else ():
            inflater = zlib.decompressobj()
            element = variable.getvalue()[128:]
            for start in range(8, len(element), 4096) if 15 in element[:4] else ():  # type 15 is compressed
                require_within(
                    "bytes when unpacked", size := size + len(inflater.decompress(element[start : start + 4096]))
                )
        return _flat(call_in_worker(partial(matlab.loadmat, io.BytesIO(content), simplify_cells=True)))


def _flat(variables: dict[str, Any], prefix: str = "") -> dict[str, np.ndarray]:
    """A struct's fields are named as in MATLAB: data.X."""
    arrays: dict[str, np.ndarray] = {}
    for name, value in variables.items():
        if isinstance(value, dict):
            arrays |= _flat(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray):
            require_within("values", value.size)
            arrays[prefix + name] = value.astype(str) if isinstance(next(value.flat, 0), str) else value
    return arrays
