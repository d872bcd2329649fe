"""Turns a table's rows into the bytes of an output format. They do not depend on the blocks."""

import json
import string
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, unknown
from fastchain.formats.blocks import Column
from fastchain.formats.layouts import DELIMITED, JSON_STRING, RAW
from fastchain.formats.write.rendering import Field, Numbers, Piece, render


class Table(ABC):
    """Columns with `names`. Parquet needs the rest: any that is not in `numbers` is text."""

    names: list[str]
    types: dict[str, Any]  # of Arrow, or by its names

    @abstractmethod
    def fields(self, rows: Any, names: Iterable[str]) -> list[Field]:
        """Some columns, for a lot of rows in the form that this table takes."""

    @property
    @abstractmethod
    def numbers(self) -> Mapping[str, bool]:
        """The columns that hold numbers, each with whether those are whole."""

    @property
    @abstractmethod
    def recorded(self) -> dict[str, Any]:
        """How the rows were made."""


class Writer:
    """`names` are the columns that it prints."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, table.names

    def start(self) -> bytes:
        return b""

    def encode(self, rows: Any) -> Any:
        """Some rows, as a bytes-like object."""
        raise NotImplementedError

    def pack(self, written: Path) -> Path:
        """The finished file, given one with everything that `start` and `encode` returned."""
        return written


def delimited(fields: Sequence[Field], separator: str) -> memoryview:
    """Some columns as lines of CSV or TSV."""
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
    """One line a row. In a CSV or TSV file its fields are escaped as that format's are."""

    def __init__(
        self, table: Table, template: str, possible: Sequence[str], separator: str | None
    ) -> None:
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
            if name not in possible:
                raise FastchainError(f"--format: {unknown('column', name, possible)}")
            if specification or conversion:
                raise FastchainError(f"--format takes bare names: write {{{name}}}")
            self.names.append(name)
            self._before.append("")
        self._style, self._separator = DELIMITED if separator else RAW, separator or ","

    def encode(self, rows: Any) -> memoryview:
        parts: list[Piece | str] = []
        for text, field in zip(self._before, self.table.fields(rows, self.names), strict=False):
            parts += [text, Piece(field, self._style, self._separator)]
        return render([*parts, self._before[-1] + "\n"], len(rows))
