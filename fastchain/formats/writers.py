"""Turns graded rows into the bytes of an output format. The bytes do not depend on the blocks."""

import json
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, unknown
from fastchain.formats.blocks import Column
from fastchain.formats.layouts import DELIMITED, JSON_STRING, RAW
from fastchain.formats.rendering import Field, Numbers, Piece, render
from fastchain.formats.results import ResultTable, Rows

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_KINDS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_NOT_WRITTEN = (".json", ".xlsx", ".xls", ".ods", ".xml", ".zip", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class OutputFormat:
    """`kind` is None where neither the name nor --to gives one."""

    kind: str | None
    gzip: bool

    @classmethod
    def of(cls, path: str | None, to: str | None) -> "OutputFormat":
        name = (path or "").lower()
        gzip = name.endswith(".gz") or (to or "").endswith(".gz")
        suffix = Path(name.removesuffix(".gz")).suffix
        kind = to.removesuffix(".gz") if to else _KINDS.get(suffix)
        if not kind and suffix in _NOT_WRITTEN:
            raise FastchainError(
                f"cannot write {suffix}; name the file .csv, .tsv, .jsonl or .parquet, or use --to"
            )
        if kind == "parquet" and gzip:
            raise FastchainError("Parquet is compressed already; leave out .gz")
        return cls(kind, gzip)


class Writer:
    """`names` are the columns that it prints."""

    def __init__(self, table: ResultTable) -> None:
        self.table, self.names = table, table.names

    def start(self) -> bytes:
        return b""

    def encode(self, rows: Rows) -> Any:
        """Some rows, as a bytes-like object."""
        raise NotImplementedError

    def pack(self, written: Path) -> Path:
        """The finished file, given one with everything that `start` and `encode` returned."""
        return written


class Delimited(Writer):
    def __init__(self, table: ResultTable, separator: str) -> None:
        super().__init__(table)
        self._separator = separator

    def _print(self, fields: list[Field], rows: int) -> memoryview:
        parts: list[Piece | str] = []
        for field in fields:
            parts += [Piece(field, DELIMITED, self._separator), self._separator]
        return render([*parts[:-1], "\n"], rows)

    def start(self) -> bytes:
        return bytes(self._print([Column.of([name]) for name in self.names], 1))

    def encode(self, rows: Rows) -> memoryview:
        return self._print(self.table.fields(rows, self.names), len(rows))


class JsonLines(Writer):
    _encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode

    def _value(self, value: Any) -> str | None:
        try:
            return self._encode(value)
        except ValueError:  # JSON has no NaN or infinity
            return self._encode(json.loads(json.dumps(value, default=str), parse_constant=_nothing))

    def encode(self, rows: Rows) -> memoryview:
        parts: list[Piece | str] = []
        for name, field in zip(self.names, self.table.fields(rows, self.names), strict=True):
            parts.append(f"{', ' if parts else '{'}{self._encode(name)}: ")
            if isinstance(field, Numbers) or field.typed is None:
                parts.append(Piece(field, JSON_STRING, null=True))
            else:
                parts.append(Piece(Column.of(map(self._value, field.values()))))
        return render([*parts, "}\n"], len(rows))


def _nothing(_: str) -> None:
    return None


class Template(Writer):
    """One line a row. In a CSV or TSV file its fields are escaped as that format's are."""

    def __init__(self, table: ResultTable, template: str, separator: str | None) -> None:
        super().__init__(table)
        try:
            parsed = list(string.Formatter().parse(template))
        except ValueError as error:
            raise FastchainError(f"--format: {error}") from None
        self.names, self._before = [], [""]
        for text, name, specification, conversion in parsed:
            self._before[-1] += text.replace("\\t", "\t").replace("\\n", "\n")
            if name is None:
                continue
            if name not in table.possible_names:
                raise FastchainError(f"--format: {unknown('column', name, table.possible_names)}")
            if specification or conversion:
                raise FastchainError(f"--format takes bare names: write {{{name}}}")
            self.names.append(name)
            self._before.append("")
        self._style, self._separator = DELIMITED if separator else RAW, separator or ","

    def encode(self, rows: Rows) -> memoryview:
        parts: list[Piece | str] = []
        for text, field in zip(self._before, self.table.fields(rows, self.names), strict=False):
            parts += [text, Piece(field, self._style, self._separator)]
        return render([*parts, self._before[-1] + "\n"], len(rows))


def make_writer(table: ResultTable, kind: str | None, template: str | None) -> Writer:
    if template is not None:
        if kind not in (None, *_SEPARATORS):
            raise FastchainError(f"--format writes lines of text, not {kind}")
        return Template(table, template, _SEPARATORS.get(kind or ""))
    if kind == "parquet":
        from fastchain.formats.parquet_writer import ParquetWriter

        return ParquetWriter(table)
    return JsonLines(table) if kind == "jsonl" else Delimited(table, _SEPARATORS[kind or "csv"])
