"""pyarrow, which is optional and loaded late, and some plain forms of its types and arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fastchain.system.resources import require


def arrow(module: str = "") -> Any:
    """Return pyarrow, or one of its modules."""
    return require(f"pyarrow.{module}".rstrip("."), "Parquet or Arrow", "pyarrow")


def _with_leaves(kind: Any, change: Callable[[Any], Any]) -> Any:
    """Return an Arrow type without dictionaries or list views, with `change` run on each leaf."""
    pa = arrow()
    if pa.types.is_dictionary(kind):
        return _with_leaves(kind.value_type, change)
    if pa.types.is_map(kind):
        return pa.map_(_with_leaves(kind.key_type, change), _with_leaves(kind.item_type, change))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_leaves(field.type, change)) for field in kind])
    if hasattr(kind, "value_field"):
        inner = kind.value_field.with_type(_with_leaves(kind.value_type, change))
        is_plain = inner == kind.value_field and "view" not in str(kind)
        return kind if is_plain else pa.list_(inner)
    return change(kind)


def plain_type(kind: Any) -> Any:
    """Return an Arrow type without dictionaries or views, which Arrow cannot cut or stream."""
    views = {"string_view": arrow().string(), "binary_view": arrow().binary()}
    return _with_leaves(kind, lambda leaf: views.get(str(leaf), leaf))


def python_values(values: Any) -> list[Any]:
    """Return an Arrow array as a list. Times in nanoseconds need pandas, or else become text."""
    try:
        return values.to_pylist()
    except ValueError:
        text = arrow().string()
        kind = _with_leaves(values.type, lambda leaf: text if "[ns" in str(leaf) else leaf)
        return values.cast(kind).to_pylist()


def from_buffers(kind: Any, present: np.ndarray, *buffers: Any) -> Any:
    """Return an array that is null outside the mask `present`.

    `pyarrow.array` would load pandas, which takes 0.3 s and 50 MB.
    """
    pa = arrow()
    mask = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(kind, len(present), [mask, *map(pa.py_buffer, buffers)])


def number_array(values: np.ndarray, present: np.ndarray | None = None) -> Any:
    """Return numbers or truth values as an array, which is null outside `present` or at NaN."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    present = values == values if present is None else present
    return from_buffers(arrow().from_numpy_dtype(values.dtype), present, np.ascontiguousarray(data))


def choice_type(words: Sequence[str]) -> Any:
    """Return the type of a dictionary of some words, with the narrowest indices that fit."""
    pa = arrow()
    return pa.dictionary(pa.from_numpy_dtype(np.min_scalar_type(-1 - len(words))), pa.string())


def choice_array(numbers: np.ndarray, words: Sequence[str]) -> Any:
    """Return a dictionary array of the words with some numbers, which is null for -1."""
    pa, coded = arrow(), [word.encode(errors="replace") for word in words]
    offsets = np.cumsum([0, *map(len, coded)], dtype=np.int32)
    texts = from_buffers(pa.string(), np.ones(len(words), bool), offsets, b"".join(coded))
    indices = number_array(
        numbers.clip(0).astype(np.min_scalar_type(-1 - len(words))), numbers >= 0
    )
    return pa.DictionaryArray.from_arrays(indices, texts, safe=False)


class ArrowStream:
    """A result that polars, DuckDB, pyarrow and pandas take as it is."""

    def to_arrow(self) -> Any:
        raise NotImplementedError

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)
