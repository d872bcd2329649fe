"""Loads and calls compiled entries, named "module:function".

A warm start needs llvmlite alone and never imports numba. Calls go through ctypes, which
releases the GIL.
"""

import ctypes
import operator
import os
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from fastchain.errors import FastchainError
from fastchain.jit import cache as disk
from fastchain.jit import shipped, sources
from fastchain.jit.compiled import Compiled, Signature
from fastchain.jit.layout import Layout, Prefix
from fastchain.jit.target import checks_bounds, local, symbol

_VIEWABLE = (np.ndarray, Prefix)
_lock = threading.Lock()
_loaded: dict[str, dict[str, Signature]] = {}
reach = 0  # how many bytes into a record the loaded kernels can read or write
is_all_stored = True  # whether another process can load those kernels without compiling


@cache
def _engine() -> Any:
    if checks_bounds():  # a failed check raises, which needs numba's run time
        import numba

        numba.njit(lambda: [0])()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), local().machine())


def _stored(module: str) -> Compiled | None:
    """Return a module from the cache, whose code fits this processor best, or from the wheel."""
    portable = shipped.read(module)
    if not portable and not sources.are_present():
        raise FastchainError(
            f"cannot compile {module}: this application holds neither fastchain's .py files"
            " nor its machine code for this processor"
        )
    cached = disk.read(disk.file_name(module, portable.key if portable else None))
    return cached or (portable.compiled() if portable else None)


def load(entries: Iterable[str]) -> None:
    """Load the modules of some entries. Those that are stored nowhere compile in parallel."""
    global reach, is_all_stored
    modules = dict.fromkeys(entry.rpartition(":")[0] for entry in entries)
    with _lock:
        wanted = [module for module in modules if module not in _loaded]
        ready = {}
        for module in wanted:
            if compiled := _stored(module):
                ready[module] = compiled
        if missing := [module for module in wanted if module not in ready]:
            from fastchain.jit.compile_workers import compile_modules

            built, were_stored = compile_modules(missing)
            ready |= built
            is_all_stored &= were_stored
        for module, compiled in ready.items():
            _engine().add_object_file(llvm.ObjectFileRef.from_data(compiled.machine_code))
            _engine().finalize_object()
            _loaded[module], reach = compiled.signatures, max(reach, compiled.reach)


def _locate(entry: str) -> tuple[int, Signature]:
    load([entry])
    module, _, name = entry.rpartition(":")
    if name not in _loaded[module]:
        file = sources.source_file(module)
        raise FastchainError(f"{file} has no function '{name}' with the decorator that it needs")
    with _lock:
        return _engine().get_function_address(symbol(module, name)), _loaded[module][name]


@cache
def entry_address(entry: str, arguments: Sequence[Layout]) -> int:
    """Return an entry's address for a kernel to call. Raise if it takes other layouts."""
    found, signature = _locate(entry)
    if signature.arguments != tuple(layout.dtype for layout in arguments):
        raise TypeError(f"{entry} does not take the arguments with which it would be called")
    return found


def address(array: Any) -> int:
    """Return the address of an array's data, or 0 for None.

    numpy's binary interface fixes that pointer right after the object's header. Reading it there
    takes 0.2 µs against 1.2 µs for `.ctypes.data`, and grading a single puzzle needs seven.
    """
    if array is None:
        return 0
    if not isinstance(array, np.ndarray):
        raise TypeError(f"expected an array, not {type(array).__name__}")
    return ctypes.c_ssize_t.from_address(id(array) + object.__basicsize__).value


class _View:
    """Converts an array argument to its address. Raises TypeError if its layout is wrong."""

    def __init__(self, dtype: np.dtype) -> None:
        self._item, self._shape = dtype.base, dtype.shape

    def __call__(self, array: Any) -> int:
        if not isinstance(array, _VIEWABLE):
            raise TypeError(f"expected an array, not {type(array).__name__}")
        # The signature's dtype is an equal copy of the caller's. Remembering the caller's object
        # saves comparing every field of a record again, which takes up to 3 µs.
        if array.dtype is not self._item:
            if array.dtype != self._item:
                raise TypeError(f"expected items of {self._item}, not of {array.dtype}")
            self._item = array.dtype
        shape = array.shape
        if shape != self._shape and not (shape and (0, *shape[1:]) == self._shape):
            raise TypeError(f"expected the shape {self._shape}, where 0 is any length, not {shape}")
        if isinstance(array, Prefix):
            return array.address
        if not array.flags.c_contiguous:
            raise TypeError("expected a contiguous array")
        return address(array)


class Function:
    """An entry, for Python to call. Arguments that do not fit its signature raise TypeError."""

    def __init__(self, entry: str) -> None:
        found, signature = _locate(entry)
        self._entry = entry
        self._words = [
            _View(dtype) if dtype.shape or dtype.names else operator.index
            for dtype in signature.arguments
        ]
        result = ctypes.c_int64 if signature.returns else None
        self._call = ctypes.CFUNCTYPE(result, *[ctypes.c_int64] * len(self._words))(found)

    def __call__(self, *arguments: Any) -> Any:
        try:
            if len(arguments) != len(self._words):
                raise TypeError(f"expected {len(self._words)} arguments, not {len(arguments)}")
            words = list(map(operator.call, self._words, arguments))
        except TypeError as error:
            raise TypeError(f"{self._entry}: {error}") from None
        return self._call(*words)


function = cache(Function)

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock while it is held
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
