"""Reads back what `grade --counts` wrote, so that it need not be graded again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np

from fastchain.analysis.comparable import check_one_scale
from fastchain.analysis.counts import count_grades, count_techniques
from fastchain.analysis.facts import count_values
from fastchain.analysis.groups import Labels, rows_by_label
from fastchain.analysis.stats import Stats
from fastchain.analysis.weights import Weights, by_stratum, of_rows
from fastchain.errors import FastchainError, escaped
from fastchain.io.blocks import FORMAT, Block, unguarded
from fastchain.scales.layouts import MALFORMED, STATUSES
from fastchain.scales.lookup import built_in_scales, technique_named

_GRADES = ("status", "rating", "band", "hardest")
_ADVICE = "give --ladder to grade the puzzles again"


@dataclass(slots=True)
class GradedBlock:
    """Rows that were graded before. `ladders` has what their files recorded of the ladder."""

    block: Block
    status: np.ndarray
    rating: np.ndarray
    band: np.ndarray
    hardest: np.ndarray
    counts: dict[str, np.ndarray]
    ladders: list[dict[str, Any]]

    def _puzzle(self, row: int) -> str:
        return self.block.puzzles.take(np.array([row])).texts()[0]

    def _counted(self, rows: np.ndarray, weights: np.ndarray | None) -> Stats:
        status, names = self.status[rows], list(self.counts)
        ladder = self.ladders[0] if len(self.ladders) == 1 else None
        stats = Stats(ladder, count_values(status, weights), loop_lengths=None)
        if weights is not None:
            stats.squares = count_values(status, weights**2)
        solved = rows[status == "solved"]
        bands, numbers = np.unique(self.band[solved], return_inverse=True)
        count_grades(
            stats,
            self.rating[solved],
            numbers,
            bands.tolist(),
            of_rows(weights, status == "solved"),
        )
        scale = next((s for s in built_in_scales() if list(s.names) == names), None)
        tops = self.hardest[rows]
        stats.whole = bool(scale and scale.scores["rating"].whole)
        known = scale.techniques if scale else map(technique_named, names)
        count_techniques(
            stats,
            {name: each.family if each else None for name, each in zip(names, known, strict=False)},
            np.array([rounds[rows] for rounds in self.counts.values()]),
            np.select([tops == name for name in names], range(len(names)), -1),
            None,
            lambda row: self._puzzle(rows[row]),
            weights,
        )
        return stats

    def _with_strata(self, rows: np.ndarray, weights: Weights) -> Stats:
        stats = self._counted(rows, None)
        if weights is not None:
            givens, valid = (
                self.block.puzzles.givens[rows],
                np.isin(self.status[rows], STATUSES[:MALFORMED]),
            )
            for key, part, own in by_stratum(of_rows(weights, rows), givens, valid):
                stats.strata[key] = self._counted(rows[part], own)
        return stats

    def _labels(self, labels: str | list[str], is_by_file: bool) -> list[str]:
        puzzles, columns = self.block.puzzles, self.block.columns
        if labels == "band":
            return [*map(str, self.band)]
        if labels == "clues":
            clues = enumerate(np.count_nonzero(puzzles.givens, axis=1).tolist())
            return ["" if row in puzzles.faults else str(count) for row, count in clues]
        is_named = "file" in takewhile(lambda name: name != "status", columns)
        return columns["file"].texts() if is_by_file and is_named else list(labels)

    def stats(
        self, labels: Labels = None, is_by_file: bool = False, weights: Weights = None
    ) -> Stats:
        """Count the rows. By file, the table's own column of that name goes before the labels."""
        stats = self._with_strata(np.arange(len(self.block)), weights)
        rows = np.flatnonzero(self.hardest == list(self.counts)[-1])
        kinds = zip(self.rating[rows].tolist(), self.band[rows].tolist(), strict=True)
        samples = dict(zip(kinds, rows.tolist(), strict=True))
        stats.samples = {kind: self._puzzle(row) for kind, row in samples.items()}
        check_one_scale([(self.block.file, replace(stats, ladder=each)) for each in self.ladders])
        if labels is not None:
            groups = rows_by_label(self._labels(labels, is_by_file)).items()
            stats.groups = {label: self._with_strata(rows, weights) for label, rows in groups}
        return stats


def _recorded(metadata: bytes, path: str) -> dict[str, Any]:
    try:
        recorded = json.loads(metadata)
        version = recorded["format"]
    except (ValueError, KeyError, TypeError):
        raise FastchainError(f"{path}: its fastchain metadata is damaged") from None
    if version != FORMAT:
        raise FastchainError(f"{path} has format {version}, which needs a later fastchain")
    return recorded


def _counted(block: Block) -> list[str]:
    """Return the columns of counts: from the first to the last that names a known technique.

    They follow `note`, and come before any column that an earlier grading left. The techniques of
    a user's own ladder are told from other columns by what they hold. After all those of a built-in
    ladder, a technique's name is an input's own column, unless some row has it as its hardest.
    """
    after = list(
        takewhile(lambda name: name not in ("input_puzzle", "input_status"), block.columns)
    )
    before = list(takewhile(lambda name: not technique_named(name), after))
    after = after[before.index("note") + 1 if "note" in before else len(before) :]
    whole = (s.names for s in built_in_scales() if s.names == tuple(after[: len(s.names)]))
    known = {*next(whole, filter(technique_named, after))}
    if "hardest" in block.columns:
        known |= {*block.columns["hardest"].texts()}
    counted = list(takewhile(lambda name: name in known or _holds_counts(block, name), after))
    while counted and counted[-1] not in known:
        counted.pop()
    return counted


def _holds_counts(block: Block, name: str) -> bool:
    return all(len(text) < 6 and text.isdecimal() for text in block.columns[name].texts() if text)


def _numbers(block: Block, name: str) -> np.ndarray:
    texts = block.columns[name].texts()
    numbers = {}
    for text in set(texts):
        try:
            numbers[text] = float(text.replace(",", ".")) if text else np.nan
        except ValueError:
            line = block.lines[texts.index(text)]
            raise FastchainError(f"{block.file}:{line}: {name} is {text!r}, not a number") from None
    return np.fromiter(map(numbers.__getitem__, texts), float, len(texts))


def _is_from_grade(block: Block) -> bool:
    """Return whether a table has so many of the columns of `grade` that it came from there."""
    columns = block.columns
    if "hardest" in columns and ("rating" in columns or "band" in columns):
        return True
    return "status" in columns and {*columns["status"].texts()} <= {*STATUSES}


def _check_whole(block: Block, needed: Sequence[str]) -> None:
    if missing := [name for name in needed if name not in block.columns]:
        lacking = escaped(", ".join(missing))
        raise FastchainError(f"{block.file} was graded, but lacks the column {lacking}; {_ADVICE}")


def as_graded(block: Block) -> GradedBlock | None:
    """Return the rows that `grade --counts` wrote, or None for any other input.

    Raise FastchainError if the table has lost a column that the statistics need.
    """
    records = [_recorded(metadata, block.file) for metadata in block.metadata]
    if not _is_from_grade(block):
        return None
    recorded = records[0].get("counts", []) if records else []
    counted = recorded if any(map(block.columns.__contains__, recorded)) else _counted(block)
    if not counted:
        return None
    _check_whole(block, [*_GRADES, *counted])
    status, hardest = (np.array(block.columns[name].texts(), str) for name in ("status", "hardest"))
    band = np.array([*map(unguarded, block.columns["band"].texts())], str)
    for row in np.flatnonzero(~np.isin(status, STATUSES))[:1]:
        raise FastchainError(f"{block.file}:{block.lines[row]}: '{status[row]}' is not a status")
    counts, is_solved = {}, status == "solved"
    for name in counted:
        rounds = _numbers(block, name)
        for row in np.flatnonzero(np.isnan(rounds) & is_solved)[:1]:
            raise FastchainError(_mixed(block, row, name))
        counts[name] = np.nan_to_num(rounds).astype(np.int32)
    for row in np.flatnonzero(~np.isin(hardest, ["", *counted]))[:1]:
        raise FastchainError(_mixed(block, row, hardest[row]))
    ladders = [record["ladder"] for record in records if record.get("ladder")]
    ladders = [each for index, each in enumerate(ladders) if each not in ladders[:index]]
    rating = _numbers(block, "rating")
    return GradedBlock(block, status, rating, band, hardest, counts, ladders)


def _mixed(block: Block, row: int, technique: str) -> str:
    return escaped(
        f"{block.file}:{block.lines[row]}: the row has no count of {technique}, as when a column"
        f" was dropped or the grades of two ladders were joined; {_ADVICE}"
    )
