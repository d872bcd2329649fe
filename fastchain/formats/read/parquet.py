"""Reads Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import BLOCK_ROWS, Column, Source
from fastchain.formats.layouts import MISSING
from fastchain.formats.read.fields import (
    distinct_names,
    read_batches,
)
from fastchain.formats.read.trees import as_text
from fastchain.formats.stored import METADATA_KEY, arrow
from fastchain.machine.extras import require


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except (arrow().ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise FastchainError(f"not a readable Parquet file: {error}") from None


def _plain_type(kind: Any) -> Any:
    """A type without dictionaries and views at any depth, which Arrow cannot cut or stream."""
    pa = arrow()
    if pa.types.is_dictionary(kind):
        return _plain_type(kind.value_type)
    if pa.types.is_map(kind):
        return pa.map_(_plain_type(kind.key_type), _plain_type(kind.item_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_plain_type(field.type)) for field in kind])
    if hasattr(kind, "value_field"):
        inner = kind.value_field.with_type(_plain_type(kind.value_type))
        is_plain = inner == kind.value_field and "view" not in str(kind)
        return kind if is_plain else pa.list_(inner)
    return {"string_view": pa.string(), "binary_view": pa.binary()}.get(str(kind), kind)


def _column(values: Any) -> Column:
    pa = arrow()
    if (kind := _plain_type(values.type)) != values.type:
        is_nested = pa.types.is_nested(kind)  # Arrow lacks most casts of those
        values = pa.array(values.to_pylist(), kind) if is_nested else values.cast(kind)
    try:
        strings = values.cast(pa.string())
        strings.validate(full=True)
    except pa.ArrowException:  # lists, structures, and bytes that are not text
        return Column.of(map(as_text, values.to_pylist()), values)
    _, offsets, text = strings.buffers()
    ends = np.frombuffer(offsets, np.int32)[strings.offset :][: len(strings) + 1]
    spans = np.stack([ends[:-1], ends[1:]], axis=1)
    if strings.null_count:
        spans[strings.is_null().to_numpy(zero_copy_only=False)] = MISSING
    is_text = values.type == pa.string()
    return Column(np.frombuffer(text or b"", np.uint8), spans, None if is_text else values)


def _source(schema: Any, batches: Iterable[Any], rows: int, column: str | None) -> Source:
    def columns() -> Iterator[list[Column]]:
        with _clear_errors():
            for batch in filter(len, batches):
                yield [_column(values) for values in batch.columns]

    names = distinct_names(schema.names)
    types = dict(zip(names, map(_plain_type, schema.types), strict=True))
    recorded = (schema.metadata or {}).get(METADATA_KEY)
    return Source(names, read_batches(names, columns(), column), types, rows, recorded)


def read_parquet(raw: Any, column: str | None) -> Source:
    with _clear_errors():
        file = arrow().parquet.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(BLOCK_ROWS, use_threads=False)
        return _source(file.schema_arrow, batches, file.metadata.num_rows, column)


def read_data_set(folder: str, files: list[str], column: str | None) -> Source | None:
    """Parquet files as one table, with a column for each `name=value` in their paths.

    None unless they all have the same columns.
    """
    pa, sets = arrow(), require("pyarrow.dataset", "Parquet", "pyarrow")
    try:
        schemas = [pa.parquet.read_schema(file) for file in files]
    except (pa.ArrowException, OSError):
        return None  # read one by one, the damaged file is named
    if any(schema != schemas[0] for schema in schemas):
        return None
    with _clear_errors():
        whole = sets.dataset(files, partitioning="hive", partition_base_dir=folder)
        options = {"batch_size": BLOCK_ROWS, "use_threads": False, "batch_readahead": 1}
        parts = whole.get_fragments()
        batches = (batch for part in parts for batch in part.to_batches(whole.schema, **options))
        return _source(whole.schema, batches, whole.count_rows(), column)
