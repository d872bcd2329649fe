"""Turns graded rows into the bytes of an output format. The bytes do not depend on the blocks."""

import json
import string
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, unknown
from fastchain.formats.blocks import Column
from fastchain.formats.layouts import DELIMITED, JSON_STRING, RAW
from fastchain.formats.write.rendering import Field, Numbers, Piece, render
from fastchain.formats.write.table import ResultTable, Rows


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
