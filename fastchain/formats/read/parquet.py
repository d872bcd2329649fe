"""Reads Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import BLOCK_ROWS, Block, Column, Source
from fastchain.formats.layouts import MISSING
from fastchain.formats.read.fields import (
    SAMPLE_ROWS,
    candidates,
    choose,
    distinct_names,
    read_columns,
)
from fastchain.formats.read.trees import as_text
from fastchain.formats.stored import METADATA_KEY, arrow


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except (arrow().ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise FastchainError(f"not a readable Parquet file: {error}") from None


def _plain_type(kind: Any) -> Any:
    return kind.value_type if arrow().types.is_dictionary(kind) else kind


def _column(values: Any) -> Column:
    pa = arrow()
    values = values.cast(_plain_type(values.type))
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


def _batches(file: Any) -> Iterator[list[Column]]:
    with _clear_errors():
        for batch in file.iter_batches(BLOCK_ROWS, use_threads=False):
            yield [_column(values) for values in batch.columns]


def read_parquet(raw: Any, column: str | None) -> Source:
    with _clear_errors():
        file = arrow().parquet.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        schema = file.schema_arrow
        names = distinct_names(schema.names)
    batches = _batches(file)
    first = next(batches, [])
    sample = [values.take(np.arange(min(len(values), SAMPLE_ROWS))) for values in first]
    place = choose(candidates(sample), names, column)

    def blocks() -> Iterator[Block]:
        done = 0
        for columns in chain([first] if first else [], batches):
            block = read_columns(columns[place], np.arange(len(columns[0])) + done + 1)
            block.columns = dict(zip(names, columns, strict=True))
            done += len(block)
            yield block

    types = dict(zip(names, map(_plain_type, schema.types), strict=True))
    recorded = (schema.metadata or {}).get(METADATA_KEY)
    return Source(names, blocks(), types, file.metadata.num_rows, recorded)
