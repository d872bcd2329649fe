"""Results as one dictionary a puzzle, with the keys and values that `--to jsonl` writes.

`result_tables.py` is faster for many rows. For one it takes longer than the grading, and a round
trip through `serve` is mostly for one.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fastchain.engine.positions import expands
from fastchain.engine.results import Results
from fastchain.io.blocks import LEADING, SOLVED_COLUMNS
from fastchain.scales.layouts import MALFORMED, STATUSES
from fastchain.scales.searches.table import EXPAND, ExtraColumn, is_whole
from fastchain.sudoku.puzzles import grid_texts

Row = dict[str, Any]


def _shown(value: float, whole: bool) -> float | None:
    return None if value != value else int(value) if whole else value


def _add_grades(rows: list[Row], results: Results, also: Sequence[ExtraColumn]) -> None:
    scale, givens = results.scale, results.puzzles.givens.tobytes()
    bands, hardest = results.band_numbers.tolist(), results.hardest_numbers.tolist()
    band_names, names = (*scale.bands.names, None), (*scale.names, None)
    for index, row in enumerate(rows):
        if index not in results.puzzles.faults:
            row["clues"] = 81 - givens.count(0, 81 * index, 81 * index + 81)
        row["band"], row["hardest"] = band_names[bands[index]], names[hardest[index]]
    for name, score in scale.scores.items():
        for row, value in zip(rows, results.score(name).tolist(), strict=True):
            row[name] = _shown(value, score.whole)
    for column in also:
        if column == EXPAND:
            values: list[Any] = [text or None for text in expands(results).texts()]
        else:
            values = [_shown(each, is_whole(column)) for each in results.also[column.name].tolist()]
        for row, value in zip(rows, values, strict=True):
            row[column.name] = value


def result_rows(
    results: Results,
    also: Sequence[ExtraColumn] = (),
    counts: Mapping[str, np.ndarray] | None = None,
    solution: bool = False,
) -> list[Row]:
    """Return the rows of `grade`, or those of `solve` for the results of the solver."""
    puzzles, statuses, rows = results.puzzles, results.records["status"].tolist(), []
    for index, text in enumerate(puzzles.texts()):
        row: Row = dict.fromkeys(LEADING if results.scale.scores else SOLVED_COLUMNS)
        row["line"], row["puzzle"] = index + 1, text or puzzles.originals.get(index)
        row["status"] = STATUSES[statuses[index]]
        rows.append(row)
    if results.scale.scores:
        _add_grades(rows, results, also)
    remarks = puzzles.remarks(results)
    notes = results.notes(remarks) if any(statuses) else remarks
    for index, row in enumerate(rows):
        row["note"] = notes.get(index)
    for name, rounds in counts.items() if counts else ():
        for row, count in zip(rows, rounds.tolist(), strict=True):
            row[name] = count
    if solution:
        for index, text in enumerate(grid_texts(results.solutions)):
            rows[index]["solution"] = text if statuses[index] < MALFORMED else None
    return rows
