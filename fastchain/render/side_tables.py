"""The further tables that commands write: steps, paths, needed techniques and tidy counts."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from fastchain.engine.results import STEP_COLUMNS, step_columns
from fastchain.io.blocks import Block, Column
from fastchain.io.write.tables import Table
from fastchain.io.write.text_rows import (
    Field,
    Numbers,
    puzzle_column,
)
from fastchain.io.write.writers import Writer, delimited
from fastchain.render.result_tables import Rows
from fastchain.scales.scale import Driven


class StepTable(Table):
    """A row for each placement and elimination of the puzzles that are written."""

    def __init__(self, ladder: Driven, names_files: bool) -> None:
        self._ladder, self._techniques = ladder, Column.of(ladder.names)
        self.names, self.types = ["line", *STEP_COLUMNS], {"placed": "bool"}
        if names_files:
            self.names.insert(0, "file")

    @property
    def numbers(self) -> dict[str, bool]:
        whole = {name: True for name in self.names if name not in ("file", "technique")}
        return whole | {"rating": self._ladder.scores["rating"].whole}

    @property
    def recorded(self) -> dict[str, Any]:
        return {"table": "steps", "ladder": self._ladder.describe()}

    def fields(self, rows: Rows, names: Iterable[str]) -> list[Field]:
        assert rows.results.log
        entries, is_whole = rows.results.log.entries, self.numbers["rating"]
        numbers = step_columns(entries, self._ladder, np.int64)
        fields: dict[str, Field] = {name: Numbers(values) for name, values in numbers.items()}
        fields["file"] = Column.repeated(rows.block.file, len(entries))
        fields["line"] = Numbers(rows.block.lines.astype(np.int64).take(entries["row"]))
        fields["technique"] = self._techniques.take(numbers["technique"])
        fields["rating"] = Numbers(numbers["rating"] // (10 if is_whole else 1), not is_whole)
        return [fields[name] for name in names]


class PathWriter(Writer):
    """Adds its file and line to each path that came with the rows."""

    def __init__(self) -> None:
        self.names = []

    def encode(self, rows: Rows) -> bytes:
        opening = b'{"file": %s, "line": ' % json.dumps(rows.block.file).encode()
        pairs = zip(rows.block.lines.tolist(), rows.paths, strict=True)
        lines = (
            (b"%s%d, " % (opening, n), memoryview(path)[1:], b"\n") for n, path in pairs if path
        )
        return b"".join(chain.from_iterable(lines))


Needs = tuple[Block, list[str], list[tuple[str, ...]]]  # with each row's status and techniques


def tidy_csv(columns: dict[str, list[Any]]) -> str:
    fields = [
        Column.of([name, *(None if value is None else str(value) for value in values)])
        for name, values in columns.items()
    ]
    return str(delimited(fields, ","), "utf-8")


class NeededTable(Table):
    """A row for each puzzle, with the techniques that it needs, separated by spaces."""

    def __init__(self, ladder: Driven) -> None:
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
            "puzzle": puzzle_column(block.puzzles, block.originals),
            "status": Column.of(statuses),
            "needed": Column.of(map(" ".join, needed)),
        }
        return [fields[name] for name in names]
