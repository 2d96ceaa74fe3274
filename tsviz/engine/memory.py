"""Moving tiles to and from memory, through bare pointers that need no reference counting.

Nothing here checks bounds: `layout` pads every buffer for the lanes that overhang it.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tsviz.engine.lanes import Lanes, shuffle


@intrinsic
def address(_: Any, array: Any) -> Any:
    """Where an array starts. The caller must `keep_alive` an array of its own."""
    return types.CPointer(array.dtype)(
        array
    ), lambda context, builder, _, values: context.make_array(array)(context, builder, values[0]).data


@intrinsic
def keep_alive(_: Any, arrays: Any) -> Any:
    """numba frees an array after its last use by name, whatever still points into it."""
    return types.none(arrays), lambda context, *_: context.get_dummy_value()


@intrinsic
def ahead(_: Any, pointer: Any, _count: Any) -> Any:
    return pointer(pointer, types.intp), lambda _context, builder, _, values: builder.gep(values[0], [values[1]])


def _load(builder: Any, pointer: Any, lanes: Lanes, count: int) -> Any:
    return builder.load(builder.bitcast(pointer, ir.VectorType(lanes.vector.element, count).as_pointer()), align=4)


def _store(builder: Any, pointer: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(pointer, vector.type.as_pointer()), align=4)


def _load_cells(builder: Any, pointer: Any, lanes: Lanes) -> Any:
    return _load(builder, pointer, lanes, lanes.size)


def _load_columns(builder: Any, pointer: Any, lanes: Lanes) -> Any:
    row = _load(builder, pointer, lanes, lanes.width)
    return shuffle(builder, row, row, list(range(lanes.width)) * lanes.rows)


def _load_rows(builder: Any, pointer: Any, lanes: Lanes) -> Any:
    column = _load(builder, pointer, lanes, lanes.rows)
    return shuffle(builder, column, column, [lane // lanes.width for lane in range(lanes.size)])


def _load_rows_twice(builder: Any, pointer: Any, lanes: Lanes) -> Any:
    column = _load(builder, pointer, lanes, lanes.rows // 2)
    return shuffle(builder, column, column, [lane // lanes.width for lane in range(lanes.size // 2)] * 2)


def _load_cells_twice(builder: Any, pointer: Any, lanes: Lanes) -> Any:
    half = lanes.size // 2
    width = lanes.width
    now = _load(builder, pointer, lanes, half)
    later = _load(builder, builder.gep(pointer, [ir.IntType(64)(-width)]), lanes, width)
    later = shuffle(builder, later, later, [lane % width for lane in range(half)])
    return shuffle(builder, now, later, [*range(half + width), *range(half - width)])


_LOADS = {
    "cells": _load_cells,
    "columns": _load_columns,
    "rows": _load_rows,
    "rows twice": _load_rows_twice,
    "cells twice": _load_cells_twice,
}


class _Planes(types.Type):
    """A place in a stack of equal planes: `planes[k]` loads a tile from that place in plane k."""

    def __init__(self, lanes: Lanes, spread: str) -> None:
        self.lanes, self.spread = lanes, spread
        super().__init__(name=f"Planes({lanes}, {spread})")


@register_model(_Planes)
class _PlanesModel(models.StructModel):
    def __init__(self, manager: Any, planes: _Planes) -> None:
        super().__init__(manager, planes, [("start", types.CPointer(planes.lanes.dtype)), ("stride", types.intp)])


@type_callable(operator.getitem)
def _(_context: Any) -> Any:
    return lambda planes, _index: planes.lanes if isinstance(planes, _Planes) else None


@lower_builtin(operator.getitem, _Planes, types.Integer)
def _(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    planes = signature.args[0]
    start = builder.extract_value(values[0], 0)
    stride = builder.extract_value(values[0], 1)
    return _LOADS[planes.spread](builder, builder.gep(start, [builder.mul(stride, values[1])]), planes.lanes)


def _planes(spread: str) -> Any:
    @intrinsic
    def make(_: Any, tile: Lanes, start: Any, _stride: Any) -> Any:
        planes = _Planes(tile.of(start.dtype), spread)

        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            place = context.make_helper(builder, planes)
            place.start, place.stride = values[1:]
            return place._getvalue()

        return planes(tile, start, types.intp), emit

    return make


per_cell = _planes("cells")  # a number for each lane
per_row = _planes("rows")  # a number for each row, the same across the width
per_column = _planes("columns")  # a number for each column, the same in all rows
# For two steps of a sweep, one tile above the other. They share all of the query's points and most of the block's.
per_row_twice = _planes("rows twice")
per_cell_twice = _planes("cells twice")


@intrinsic
def shift_in(_: Any, tile: Lanes, pointer: Any) -> Any:
    """Move every row down by one, and load a new top row."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        picks = [*range(tile.size, tile.size + tile.width), *range(tile.size - tile.width)]
        return shuffle(builder, values[0], _load_columns(builder, values[1], tile), picks)

    return tile(tile, pointer), emit


@intrinsic
def store_last_row(_: Any, pointer: Any, tile: Lanes) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        _store(
            builder, values[0], shuffle(builder, values[1], values[1], list(range(tile.size - tile.width, tile.size)))
        )
        return context.get_dummy_value()

    return types.none(pointer, tile), emit


@intrinsic
def store(_: Any, pointer: Any, tile: Lanes) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        _store(builder, *values)
        return context.get_dummy_value()

    return types.none(pointer, tile), emit
