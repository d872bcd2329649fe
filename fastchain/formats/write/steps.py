"""The two outputs of solve paths: the table of `--steps`, and the JSON Lines of `--paths`."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from fastchain.formats.blocks import Column
from fastchain.formats.write.rendering import Field, Numbers
from fastchain.formats.write.table import Rows
from fastchain.formats.write.writers import Table, Writer
from fastchain.grading.paths import COLUMNS, step_columns
from fastchain.scales.scale import Scale


class StepTable(Table):
    """A row for each placement and elimination of the puzzles that are written."""

    def __init__(self, ladder: Scale, names_files: bool) -> None:
        self._ladder, self._techniques = ladder, Column.of(ladder.names)
        self.names, self.types = [*["file"] * names_files, "line", *COLUMNS], {"placed": "bool"}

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
