"""Memory layouts that numpy and the kernels both understand.

Python sees a layout as a numpy dtype. A kernel sees it as a bare pointer whose shape is known
when it compiles (`views.py`). This module does not import numba.
"""

import ctypes
import mmap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

# Names for annotations in kernels, where each stands for a compiled type.
View: TypeAlias = Any  # a record or array of some layout
Lanes: TypeAlias = Any  # a set of 256 hypotheses, one bit each
Masks: TypeAlias = Any  # a vector of 16-bit masks

CACHE_LINE = 64


@dataclass(frozen=True, eq=False)
class Layout:
    """A number, a vector register, an array or a record. Layouts compare by identity."""

    kind: str
    dtype: np.dtype
    alignment: int
    item: "Layout | None" = None
    length: int = 0
    fields: "dict[str, tuple[Layout, int]] | None" = None

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    def offset(self, field: str) -> int:
        """Return the byte at which a field of a record starts."""
        assert self.fields
        return self.fields[field][1]


def _number(dtype: str) -> Layout:
    return Layout("number", np.dtype(dtype), np.dtype(dtype).itemsize)


U8, U16, I16, U32, I32, I64, F64 = map(_number, ("u1", "u2", "i2", "u4", "i4", "i8", "f8"))


@cache
def vector(item: Layout, length: int) -> Layout:
    """Return the layout of integers that load as one SIMD value."""
    dtype = np.dtype((item.dtype, (length,)))
    return Layout("vector", dtype, min(dtype.itemsize, 32), item, length)


@cache
def array(item: Layout, length: int, *inner: int) -> Layout:
    """Return the layout of an array, indexed one axis at a time. Length 0 means any length."""
    if inner:
        return array(array(item, *inner), length)
    dtype = np.dtype((item.dtype.base, (length, *item.dtype.shape)))
    return Layout("array", dtype, item.alignment, item, length)


def record(**members: Layout) -> Layout:
    """Return the layout of named fields, each at its natural alignment."""
    fields, end = {}, 0
    for name, member in members.items():
        end += -end % member.alignment
        fields[name] = (member, end)
        end += member.size
    alignment = max(member.alignment for member in members.values())
    dtype = np.dtype(
        {
            "names": list(members),
            "formats": [member.dtype for member in members.values()],
            "offsets": [offset for _, offset in fields.values()],
            "itemsize": end + -end % alignment,
        }
    )
    return Layout("record", dtype, alignment, fields=fields)


def on_cache_line(layout: Layout) -> Layout:
    """Return a copy of a layout that starts on a cache line when it is a record's field."""
    return replace(layout, alignment=CACHE_LINE)


# Vectors that serve as sets of 128 and of 256 bits.
BITS_128, LANES = vector(I64, 2), vector(I64, 4)


def allocate(layout: Layout) -> Any:
    """Return one zeroed record, aligned to a cache line, as a 0-d numpy array."""
    raw = np.zeros(layout.size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + layout.size].view(layout.dtype).reshape(())


def reserve(layout: Layout, count: int = 1) -> np.ndarray:
    """Return zeroed records whose pages cost nothing until touched, for worst-case buffers.

    numpy's own allocator would ask for huge pages or use the heap, and most would then be touched.
    """
    try:
        pages = mmap.mmap(-1, count * layout.size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError(f"cannot map {count * layout.size >> 20} MiB") from None
    return np.frombuffer(pages, layout.dtype)


@dataclass(slots=True)
class Prefix:
    """A record that is mapped only as far as kernels reach. An entry takes it for the whole."""

    dtype: np.dtype
    address: int
    shape: tuple[int, ...] = ()


def pack(bits: int, layout: Layout = BITS_128) -> np.ndarray:
    """Convert a Python bit set to the words of a vector."""
    return np.frombuffer(bits.to_bytes(layout.size, "little"), "<i8")


def unpack(words: np.ndarray) -> int:
    """Convert the words of a vector to a Python bit set."""
    return int.from_bytes(words.tobytes(), "little")


@cache
def _keyword_places(layout: Layout, text: int) -> list[tuple[str, str, slice, bool]]:
    """Parse the names at address `text` into each argument's array, name, bytes and sign."""
    assert layout.fields
    places, seen = [], Counter[str]()
    for word in ctypes.string_at(text).decode().split() if text else []:
        holder, name = word.split(":")
        member, offset = layout.fields[holder]
        size = member.size // member.length
        start = offset + size * seen[holder]
        places.append((holder, name, slice(start, start + size), member.item == I64))
        seen[holder] += 1
    return places


def keywords_in(layout: Layout, kept: bytes) -> Iterator[tuple[str, str, int]]:
    """Yield the array, name and value of each argument in a record that `keywords.py` filled."""
    start = layout.offset("names")
    text = int.from_bytes(kept[start : start + I64.size], "little")
    for holder, name, place, signed in _keyword_places(layout, text):
        yield holder, name, int.from_bytes(kept[place], "little", signed=signed)


class Table:
    """Constant data, which is compiled into each kernel that reads it."""

    def __init__(self, item: Layout, values: Sequence[Any] | np.ndarray | int) -> None:
        """Take `values` nested like the table, with each bit set as a Python int."""
        self.values = values
        if item in (BITS_128, LANES):
            sets = np.array(values, dtype=object)
            words = [pack(int(bits), item) for bits in sets.flat]
            self.data = np.array(words, np.int64).reshape(*sets.shape, item.length)
        else:
            self.data = np.array(values, item.dtype.base)
        shape = self.data.shape[: self.data.ndim - len(item.dtype.shape)]
        self.layout = array(item, *shape) if shape else item


def table(item: Layout, values: Sequence[Any] | np.ndarray | int) -> Any:
    """Make a constant for kernels to index, or a single constant vector."""
    return Table(item, values)
