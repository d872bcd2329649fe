"""Turns a table's rows into the bytes of an output format. The size of blocks changes no byte."""

import json
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, naming, unknown
from fastchain.io.blocks import Column
from fastchain.io.layouts import DELIMITED, JSON_STRING, RAW
from fastchain.io.write.formats import BINARY, OutputFormat
from fastchain.io.write.outputs import drafted
from fastchain.io.write.tables import Table, batch_of, schema_of
from fastchain.io.write.text_rows import Field, Numbers, Piece, render
from fastchain.system.arrow import arrow
from fastchain.system.files import drafting

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_GROUP_BYTES = 32 << 20  # of one of Parquet's row groups, before compression


class Writer:
    """Prints the columns `names` of a table in one format."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, table.names

    def start(self) -> bytes:
        return b""

    def encode(self, rows: Any) -> Any:
        """Return some rows as a bytes-like object."""
        raise NotImplementedError

    def pack(self, written: Path) -> Path:
        """Return the finished file, given one with all that `start` and `encode` returned."""
        return written


def delimited(fields: Sequence[Field], separator: str) -> memoryview:
    """Return some columns as lines of CSV or TSV."""
    parts: list[Piece | str] = []
    for field in fields:
        parts += [Piece(field, DELIMITED, separator), separator]
    return render([*parts[:-1], "\n"], len(fields[0]))


class Delimited(Writer):
    def __init__(self, table: Table, separator: str) -> None:
        super().__init__(table)
        self._separator = separator

    def start(self) -> bytes:
        return bytes(delimited([Column.of([name]) for name in self.names], self._separator))

    def encode(self, rows: Any) -> memoryview:
        return delimited(self.table.fields(rows, self.names), self._separator)


class JsonLines(Writer):
    _encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode

    def _value(self, value: Any) -> str | None:
        try:
            return self._encode(value)
        except ValueError:  # JSON has no NaN or infinity
            return self._encode(json.loads(json.dumps(value, default=str), parse_constant=_nothing))

    def encode(self, rows: Any) -> memoryview:
        parts: list[Piece | str] = []
        for name, field in zip(self.names, self.table.fields(rows, self.names), strict=True):
            parts.append(f"{', ' if parts else '{'}{self._encode(name)}: ")
            if isinstance(field, Numbers) or field.typed is None:
                parts.append(Piece(field, JSON_STRING, null=True))
            else:
                parts.append(Piece(Column.of(map(self._value, field.values()))))
        return render([*parts, "}\n"], len(field))


def _nothing(_: str) -> None:
    return None


class Template(Writer):
    """Prints a line for each row. In a CSV or TSV file, fields are escaped as that format's are."""

    def __init__(
        self, table: Table, template: str, possible: Sequence[str], separator: str | None = None
    ) -> None:
        super().__init__(table)
        try:
            parsed = list(string.Formatter().parse(template))
        except ValueError as error:
            raise FastchainError(error) from None
        self.names, self._before = [], [""]
        for text, name, specification, conversion in parsed:
            self._before[-1] += text.replace("\\t", "\t").replace("\\n", "\n")
            if name is None:
                continue
            if name not in possible:
                raise FastchainError(unknown("column", name, possible))
            if specification or conversion:
                raise FastchainError(f"it takes bare names: write {{{name}}}")
            self.names.append(name)
            self._before.append("")
        self._style, self._separator = DELIMITED if separator else RAW, separator or ","

    def encode(self, rows: Any) -> memoryview:
        parts: list[Piece | str] = []
        for text, field in zip(self._before, self.table.fields(rows, self.names), strict=False):
            parts += [text, Piece(field, self._style, self._separator)]
        return render([*parts, self._before[-1] + "\n"], len(rows))


class ArrowWriter(Writer):
    """Keeps rows as an Arrow stream, and packs that at the end: a file cannot be continued."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._schema = schema_of(table)

    def start(self) -> bytes:
        return self._schema.serialize().to_pybytes()

    def encode(self, rows: Any) -> memoryview:
        return memoryview(batch_of(self.table, rows, self._schema).serialize())

    def _write(self, batches: Iterable[Any], file: Any) -> None:
        with arrow().ipc.new_file(file, self._schema) as writer:
            for batch in batches:
                writer.write_batch(batch)

    def pack(self, written: Path) -> Path:
        packed = written.with_suffix(".packing")
        with open(written, "rb") as stream, drafting(packed) as file:
            self._write(arrow().ipc.open_stream(stream), file)
        return packed


class ParquetWriter(ArrowWriter):
    def _write(self, batches: Iterable[Any], file: Any) -> None:
        with arrow("parquet").ParquetWriter(file, self._schema) as parquet:
            group, size = [], 0
            for batch in batches:
                group.append(batch)
                size += batch.nbytes
                if size >= _GROUP_BYTES:
                    parquet.write_table(arrow().Table.from_batches(group))
                    group, size = [], 0
            if group:
                parquet.write_table(arrow().Table.from_batches(group))


def template_writer(table: Table, kind: str | None, template: str, possible: list[str]) -> Writer:
    if kind not in (None, *_SEPARATORS):
        raise FastchainError(f"--format writes lines of text, not {kind}")
    with naming("--format"):
        return Template(table, template, possible, _SEPARATORS.get(kind or ""))


def make_writer(table: Table, kind: str | None) -> Writer:
    if kind in BINARY:
        return ParquetWriter(table) if kind == "parquet" else ArrowWriter(table)
    return JsonLines(table) if kind == "jsonl" else Delimited(table, _SEPARATORS[kind or "csv"])


@contextmanager
def opened_table(
    path: str | None, form: OutputFormat, table: Table, inputs: Sequence[str]
) -> Iterator[Callable[[Any], None]]:
    """Yield `write(rows)`, for a table that takes its name only once it is complete."""
    form.check_target(None if path == "-" else path)
    writer = make_writer(table, form.kind)
    with drafted(path, inputs, form.gzip) as sink:
        sink.write(writer.start())
        yield lambda rows: sink.write(writer.encode(rows))
        sink.finish()
        if sink.partial:
            sink.publish(writer.pack(sink.partial))
