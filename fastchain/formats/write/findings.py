"""The tables of `stats` and `coverage`: the tidy one, and that of `--needed`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fastchain.formats.blocks import Block, Column
from fastchain.formats.write.rendering import Field, Numbers
from fastchain.formats.write.table import puzzle_column
from fastchain.formats.write.writers import Table, delimited
from fastchain.scales.scale import Scale

Needs = tuple[Block, list[str], list[tuple[str, ...]]]  # with each row's status and techniques


def tidy_csv(columns: dict[str, list[Any]]) -> str:
    fields = [
        Column.of([name, *(None if value is None else str(value) for value in values)])
        for name, values in columns.items()
    ]
    return str(delimited(fields, ","), "utf-8")


class NeededTable(Table):
    """A row for each puzzle, with the techniques that it needs, separated by spaces."""

    def __init__(self, ladder: Scale) -> None:
        self._ladder = ladder
        self.names, self.types = ["file", "line", "puzzle", "status", "needed"], {}

    @property
    def numbers(self) -> dict[str, bool]:
        return {"line": True}

    @property
    def recorded(self) -> dict[str, Any]:
        return {"table": "needed", "ladder": self._ladder.describe()}

    def fields(self, rows: Needs, names: Iterable[str]) -> list[Field]:
        block, statuses, needed = rows
        fields: dict[str, Field] = {
            "file": Column.repeated(block.file, len(block)),
            "line": Numbers(np.ascontiguousarray(block.lines, np.int64)),
            "puzzle": puzzle_column(block),
            "status": Column.of(statuses),
            "needed": Column.of(map(" ".join, needed)),
        }
        return [fields[name] for name in names]
