"""A table of named columns, and its rows in Arrow's form."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fastchain.io.blocks import FORMAT, METADATA_KEY, Column
from fastchain.io.layouts import MISSING
from fastchain.io.write.text_rows import Choices, Field, Numbers, Piece, render
from fastchain.system.arrow import arrow, choice_array, choice_type, from_buffers, number_array
from fastchain.version import __version__


class Table(ABC):
    """Some named columns. In Arrow's form, a column that is not in `numbers` or `types` is text."""

    names: list[str]
    types: dict[str, Any]  # of Arrow, or by its names
    words: Mapping[str, Sequence[str]] = {}  # all the words of each column that gives `Choices`

    @abstractmethod
    def fields(self, rows: Any, names: Iterable[str]) -> list[Field]:
        """Return some columns of some rows, which come in the form that this table takes."""

    @property
    @abstractmethod
    def numbers(self) -> Mapping[str, bool]:
        """The columns that hold numbers, each with whether those are whole."""

    @property
    def recorded(self) -> dict[str, Any]:
        """The facts about how the rows were made, which Parquet and Arrow keep."""
        return {}


def schema_of(table: Table, with_dictionaries: bool = False) -> Any:
    pa, kinds = arrow(), dict(table.types)
    for name, whole in table.numbers.items():
        kinds.setdefault(name, pa.int64() if whole else pa.float64())
    if with_dictionaries:
        kinds |= {name: choice_type(words) for name, words in table.words.items()}
    recorded = {"format": FORMAT, "fastchain": __version__} | table.recorded
    metadata = {METADATA_KEY: json.dumps(recorded)} if table.recorded else None
    return pa.schema({name: kinds.get(name, pa.string()) for name in table.names}, metadata)


def _text_array(field: Column) -> Any:
    offsets = np.zeros(len(field) + 1, np.int32)
    field.lengths.cumsum(out=offsets[1:])
    present = field.spans[:, 0] != MISSING
    is_in_order = ((field.spans[:, 0] == offsets[:-1]) | ~present).all()  # then no copy is needed
    text = field.text[: offsets[-1]] if is_in_order else bytes(render([Piece(field)], len(field)))
    return from_buffers(arrow().string(), present, offsets, text)


def _array(field: Field, kind: Any, words: Sequence[str]) -> Any:
    pa = arrow()
    if isinstance(field, Numbers):
        values = field.values / 10 if field.tenths else field.values
        return number_array(values > 0 if kind == pa.bool_() else values, field.values >= 0)
    if isinstance(field, Choices) and kind != pa.string():
        return choice_array(field.numbers, words)
    if kind != pa.string():
        return pa.nulls(len(field), kind) if field.typed is None else field.typed
    return _text_array(field)


def batch_of(table: Table, rows: Any, schema: Any) -> Any:
    columns = zip(table.fields(rows, table.names), schema, strict=True)
    arrays = [_array(field, own.type, table.words.get(own.name, ())) for field, own in columns]
    return arrow().RecordBatch.from_arrays(arrays, schema=schema)


def arrow_table(table: Table, blocks: Iterable[Any]) -> Any:
    """Return the rows of some blocks as one table in memory, with dictionaries for its words."""
    schema = schema_of(table, with_dictionaries=True)
    return arrow().Table.from_batches([batch_of(table, rows, schema) for rows in blocks], schema)
