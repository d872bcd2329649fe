"""The decorators for compiled code, and the one place where numba's options are chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numba

from fastchain.machine.layout import Layout
from fastchain.machine.views import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

# No allocation and no exceptions: that is what lets a kernel run without numba loaded.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True}


class _Kernel(numba.core.registry.CPUDispatcher):
    """Compiles once for all integer arguments, where numba would once for each literal."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = tuple(numba.types.unliteral(argument) for argument in args)
        return super().get_call_template(plain, kws)


def _compile(function: Function, forceinline: bool) -> Function:
    options = {"nopython": True, "no_cfunc_wrapper": True, "forceinline": forceinline, **_OPTIONS}
    return _Kernel(function, targetoptions=options)


def kernel(function: Function) -> Function:
    """A compiled function that other compiled functions call."""
    return _compile(function, forceinline=False)


def inline(function: Function) -> Function:
    """A kernel that is always inlined, so that constant arguments specialise it."""
    return _compile(function, forceinline=True)


@dataclass(frozen=True)
class Entry:
    """A compiled function with a C signature, called from Python or through its address."""

    function: Callable[..., Any]
    arguments: tuple[Layout, ...]
    result: Layout | None

    def compile(self) -> Any:
        result = numba_type(self.result) if self.result else numba.types.void
        signature = result(*map(numba_type, self.arguments))
        return numba.cfunc(signature, **_OPTIONS)(self.function)


def entry(*arguments: Layout, result: Layout | None = None) -> Callable[[Any], Entry]:
    """Declare an entry by the layouts of its arguments: views, and I64 for integers."""
    return lambda function: Entry(function, arguments, result)
