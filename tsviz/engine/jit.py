"""How kernels are compiled, and kept on disk so that later starts compile nothing."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import xxhash
from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile

from tsviz.version import ENGINE_DIGEST

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
on_compile: ContextVar[Callable[[], object] | None] = ContextVar("on_compile", default=None)


def _is_the_engines(argument_type: Any) -> bool:
    named_tuple = getattr(argument_type, "instance_class", None)
    return named_tuple is None or named_tuple.__module__.startswith("tsviz.engine.")


class _KernelCache(FunctionCache):
    """numba's cache, with a file for each signature and version of the whole engine.

    numba's own watches one source file, raises on a damaged entry, and mixes up the entries
    of two processes that compile different signatures at once.
    """

    def _select(self, signature: Any, codegen: Any) -> None:
        if not all(map(_is_the_engines, signature)):
            raise LookupError("no digest covers a rule that is defined elsewhere, so its machine code is not kept")
        key = (str(signature), codegen.magic_tuple(), ENGINE_DIGEST)
        name = f"{self._impl.filename_base}-{xxhash.xxh3_64_hexdigest(repr(key).encode())}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            self._select(signature, context.codegen())
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        if announce := on_compile.get():
            announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            self._select(signature, compiled.codegen)
            self.flush()
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It releases the GIL, so threads run it in parallel."""
    dispatcher: Any = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no writable folder: compile in every process
        dispatcher._cache = _KernelCache(function)
    return dispatcher


def inline(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return njit(**INLINE)(function)
