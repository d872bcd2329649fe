"""Reads back what `grade --counts` wrote, so that it need not be graded again."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import EXOTIC
from fastchain.formats.blocks import Block
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.inputs import Inputs
from fastchain.formats.read.labels import block_labels, label_column
from fastchain.formats.stored import FORMAT, LEADING
from fastchain.grading.counting import count_techniques, count_values
from fastchain.grading.grouping import rows_by_label
from fastchain.grading.stats import Stats
from fastchain.scales.ladder_files import built_in
from fastchain.scales.layouts import STATUSES
from fastchain.scales.loading import later_scale_of, technique_named
from fastchain.scales.registry import FIRST_RELEASE


@dataclass(slots=True)
class GradedBlock:
    """Arrays as in `Grades`. `ladder` is `Ladder.describe()`, which only Parquet can hold."""

    puzzle: np.ndarray
    status: np.ndarray
    rating: np.ndarray
    band: np.ndarray
    hardest: np.ndarray
    counts: dict[str, np.ndarray]
    ladder: dict[str, Any] | None
    labels: list[str] | None = None  # of the rows' groups

    def __len__(self) -> int:
        return len(self.status)

    def _counted(self, rows: np.ndarray) -> Stats:
        status, names = self.status[rows], list(self.counts)
        stats = Stats(self.ladder, count_values(status), loop_lengths=None)
        stats.ratings = count_values(self.rating[rows][status == "solved"])
        stats.bands = count_values(self.band[rows][status == "solved"])
        scale, tops = later_scale_of(names), self.hardest[rows]
        stats.whole = bool(scale and scale.scores["rating"].whole)
        known = scale.techniques if scale else map(technique_named, names)
        count_techniques(
            stats,
            {name: each.family if each else None for name, each in zip(names, known, strict=False)},
            np.array([rounds[rows] for rounds in self.counts.values()]),
            np.select([tops == name for name in names], range(len(names)), -1),
            None,
            lambda row: str(self.puzzle[rows[row]]),
        )
        return stats

    def stats(self) -> Stats:
        stats = self._counted(np.arange(len(self)))
        if self.labels is not None:
            groups = rows_by_label(self.labels).items()
            stats.groups = {label: self._counted(rows) for label, rows in groups}
        return stats


def _recorded(metadata: bytes | None, path: str) -> dict[str, Any]:
    try:
        recorded = json.loads(metadata) if metadata else {"format": FORMAT}
        version = recorded["format"]
    except (ValueError, KeyError, TypeError):
        raise FastchainError(f"{path}: its fastchain metadata is damaged") from None
    if version != FORMAT:
        raise FastchainError(f"{path} has format {version}, which needs a later fastchain")
    return recorded


def _counted(block: Block, columns: Sequence[str]) -> list[str]:
    """The columns of counts: those after `note` up to the last that names a known technique.

    The techniques of a user's own ladder are told from other columns by what they hold. Those of a
    later scale count only all together, or in the order of `exotic`, as an older file may carry a
    column of such a name.
    """
    after = columns[columns.index("note") + 1 :]
    if scale := later_scale_of(after):
        return list(scale.names)
    known = {name for name in after if technique_named(name, FIRST_RELEASE) not in (None, *EXOTIC)}
    rest = iter(built_in("exotic").names)
    known |= set(takewhile(lambda name: name in rest, after))
    counted = list(takewhile(lambda name: name in known or _holds_counts(block, name), after))
    while counted and counted[-1] not in known:
        counted.pop()
    return counted


def _holds_counts(block: Block, name: str) -> bool:
    return all(len(text) < 6 and text.isdecimal() for text in block.columns[name].texts() if text)


def _numbers(block: Block, name: str, none: float) -> np.ndarray:
    texts = block.columns[name].texts()
    numbers = {}
    for text in set(texts):
        try:
            numbers[text] = float(text.replace(",", ".")) if text else none
        except ValueError:
            line = block.lines[texts.index(text)]
            raise FastchainError(f"{block.file}:{line}: {name} is {text!r}, not a number") from None
    return np.fromiter(map(numbers.__getitem__, texts), float, len(texts))


def _graded(block: Block, counted: list[str], ladder: dict[str, Any] | None) -> GradedBlock:
    status, band, hardest = (
        np.array(block.columns[name].texts(), str) for name in ("status", "band", "hardest")
    )
    for row in np.flatnonzero(~np.isin(status, STATUSES))[:1]:
        raise FastchainError(f"{block.file}:{block.lines[row]}: '{status[row]}' is not a status")
    counts = {name: _numbers(block, name, 0).astype(np.int32) for name in counted}
    puzzle, rating = np.array(block.puzzles.texts(), str), _numbers(block, "rating", np.nan)
    return GradedBlock(puzzle, status, rating, band, hardest, counts, ladder)


def read_graded(
    path: str, encoding: str | None = None, by: str | None = None
) -> Iterator[GradedBlock] | None:
    """The rows of a file that `grade --counts` wrote, or None for any other input."""
    if not os.path.isfile(path):
        return None
    inputs = Inputs([path], Hints("puzzle", encoding, lambda _: None))
    try:
        shape = inputs.survey()[0]
    except FastchainError:
        return None
    columns = list(shape.columns)
    start = int(columns[:1] == ["file"])
    if tuple(columns[start : start + len(LEADING)]) != LEADING or "note" not in columns:
        return None
    recorded, blocks = _recorded(shape.metadata, path), inputs.blocks()
    first = next(blocks, None)
    if not first or not (counted := recorded.get("counts") or _counted(first, columns)):
        return None
    ladder = recorded.get("ladder")
    is_by_name = by is None or (by == "file" and not start)
    column = None if is_by_name else label_column(by or "", columns, path)
    return (
        replace(_graded(block, counted, ladder), labels=block_labels(block, column) if by else None)
        for block in chain([first], blocks)
    )
