"""Reads Arrow's batches as columns of text, and its IPC files, which Feather files are too."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.blocks import BLOCK_ROWS, METADATA_KEY, Column, Source
from fastchain.io.layouts import MISSING
from fastchain.io.read.columns import distinct_names, read_batches
from fastchain.io.read.fields import as_text
from fastchain.system.arrow import arrow, plain_type, python_values

_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


@contextmanager
def plain_errors(kind: str) -> Iterator[None]:
    try:
        yield
    except (arrow().ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise FastchainError(f"not a readable {kind} file: {error}") from None


def column_of(values: Any) -> Column:
    """Return an Arrow array as a column. Strings are not copied."""
    pa = arrow()
    if (kind := plain_type(values.type)) != values.type:
        try:
            values = values.cast(kind)
        except pa.ArrowNotImplementedError:  # as for many nested types
            values = pa.array(values.to_pylist(), kind)
    is_text = values.type == pa.string()
    try:
        strings = values if is_text else values.cast(pa.string())
        strings.validate(full=True)
    except pa.ArrowException:  # lists, structures, and bytes that are not text
        return Column.of(map(as_text, python_values(values)), values)
    _, offsets, text = strings.buffers()
    ends = np.frombuffer(offsets, np.int32)[strings.offset :][: len(strings) + 1]
    spans = np.stack([ends[:-1], ends[1:]], axis=1)
    if strings.null_count:
        spans[strings.is_null().to_numpy(zero_copy_only=False)] = MISSING
    return Column(np.frombuffer(text or b"", np.uint8), spans, None if is_text else values)


def own_metadata(*schemas: Any) -> tuple[bytes, ...]:
    """Return the distinct records that fastchain has left in the metadata of some schemas."""
    records = ((schema.metadata or {}).get(METADATA_KEY) for schema in schemas)
    return tuple(dict.fromkeys(filter(None, records)))


def source_of(
    kind: str,
    schema: Any,
    batches: Callable[[], Iterable[Any]],
    rows: int | None,
    name: str,
    column: str | None,
) -> Source:
    """Return the batches of a file as a source. `kind` names the format in errors."""

    def columns() -> Iterator[list[Column]]:
        with plain_errors(kind):
            for batch in filter(len, batches()):
                yield [column_of(values) for values in batch.columns]

    names = distinct_names(schema.names)
    types = dict(zip(names, map(plain_type, schema.types), strict=True))
    return Source(
        names, read_batches(names, columns, column), types, rows, own_metadata(schema), name
    )


def refuse_joined(raw: Any, mark: bytes) -> None:
    """Raise if one file's last `mark` meets another's first. The footer would show only one."""
    place, tail = raw.tell(), b""
    raw.seek(0)
    while data := raw.read(1 << 20):
        if mark * 2 in tail + data:
            raise FastchainError("these are several Arrow or Parquet files end to end; split them")
        tail = data[-2 * len(mark) :]
    raw.seek(place)


def _streamed(raw: Any, schema: Any) -> Iterator[Any]:
    """Yield the batches of all the streams in a file. Raise if the last lacks its end mark."""
    size = raw.seek(0, 2)
    raw.seek(0)
    while raw.tell() < size:
        reader = arrow().ipc.open_stream(raw)
        if reader.schema != schema:
            raise FastchainError("its Arrow streams differ in their columns")
        yield from reader
    raw.seek(-len(_END_OF_STREAM), 2)
    if raw.read() != _END_OF_STREAM:
        raise FastchainError("this Arrow stream has no end mark, so it may have been cut short")


def read_arrow(raw: Any, is_file: bool, name: str, column: str | None) -> Source:
    """Read the IPC format for files, or else that for streams."""
    ipc = arrow("ipc")
    with plain_errors("Arrow"):
        reader = ipc.open_file(raw) if is_file else ipc.open_stream(raw)

    def batches() -> Iterator[Any]:
        if is_file:
            refuse_joined(raw, b"ARROW1")
            stored: Iterator[Any] = map(reader.get_batch, range(reader.num_record_batches))
        else:
            stored = _streamed(raw, reader.schema)
        for batch in stored:
            batch.validate(full=True)  # offsets are read from the file as they stand
            yield from (batch.slice(at, BLOCK_ROWS) for at in range(0, len(batch), BLOCK_ROWS))

    return source_of("Arrow", reader.schema, batches, None, name, column)
