"""Compares the solutions that a file gives with the true ones."""

import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from fastchain.io.blocks import Block, Column
from fastchain.io.layouts import FULL_GRID, NO_PUZZLE, OPEN_GRID
from fastchain.io.read.columns import names_solutions
from fastchain.io.read.fields import read_field, scan_puzzles
from fastchain.io.read.spellings import resembles_puzzle
from fastchain.sudoku.geometry import cell_name

_UNNAMED = re.compile(r"column_\d+")
_LEAST_LENGTH = 70  # of a field that was meant as a grid


def _is_plainly_fine(name: str, column: Column, rows: np.ndarray, solutions: np.ndarray) -> bool:
    """Return True if a quick test shows that the fields are all right, or all not full grids.

    This cuts the check of a million sound rows from 0.39 s to 0.23 s.
    """
    if (column.lengths[rows] != 81).any():
        return False
    windows = np.ndarray(len(column.text) - 80, "V81", column.text, strides=1)
    fields = windows[column.spans[rows, 0]].view(np.uint8).reshape(-1, 81)
    if names_solutions(name):
        return np.array_equal(fields - ord("0"), solutions[rows])
    return bool((fields < ord("1")).any(axis=1).all())


def _wrong_in_column(
    name: str, column: Column, givens: np.ndarray, solutions: np.ndarray, is_long: np.ndarray
) -> Iterator[tuple[int, str]]:
    """Yield each row of a mask whose field is a wrong solution, with a note.

    Each row is judged alone, so that no note depends on how a file is cut into blocks.
    """
    if _is_plainly_fine(name, column, np.flatnonzero(is_long), solutions):
        return
    grids, kinds = scan_puzzles(column)
    if names_solutions(name):
        claimed, block = is_long.copy(), Block(grids, kinds)
        for row in np.flatnonzero(is_long & (kinds == NO_PUZZLE)).tolist():
            grids.givens[row] = 0
            read_field(block, row, column[row])
            claimed[row] = resembles_puzzle(column[row])  # else words, such as a worked solution
    else:
        claimed = is_long & (kinds == FULL_GRID)
    if not claimed.any():
        return
    differing = claimed & (grids.givens.view("V81")[:, 0] != solutions.copy().view("V81")[:, 0])
    for row in np.flatnonzero(differing).tolist():
        grid, solution = grids.givens[row], solutions[row]
        if not (names_solutions(name) or _UNNAMED.fullmatch(name)):
            if 2 * (grid == givens[row]).sum() <= np.count_nonzero(givens[row]):
                continue  # some other grid, such as a canonical form
        if len(wrong := np.flatnonzero((grid != solution) & (grid > 0))):
            cell = int(wrong[0])
            why = f"{cell_name(cell)} is {solution[cell]}, not {grid[cell]}"
        else:
            why = "it has blanks" if kinds[row] == OPEN_GRID else "it is not a full grid"
        yield row, f"column '{name}' differs from the true solution: {why}"


def wrong_solutions(
    columns: Mapping[str, Column],
    givens: np.ndarray,
    solve: Callable[[], np.ndarray],
    valid: np.ndarray,
) -> dict[int, str]:
    """Return a note for each valid row that gives a wrong solution.

    A field counts as a solution if its column has a name like `solution`, or if it is a full grid
    that either has no column name or agrees with most of the givens. `solve` returns the true
    solutions, and is called only if a field is long enough to be one.
    """
    notes: dict[int, str] = {}
    for name, column in columns.items():
        if (is_long := (column.lengths >= _LEAST_LENGTH) & valid).any():
            notes = dict(_wrong_in_column(name, column, givens, solve(), is_long)) | notes
    return notes
