"""Positions that follow from what is known already: those along a path, and after the singles."""

from fastchain.jit.decorators import entry
from fastchain.jit.layout import I64, View
from fastchain.jit.views import clear, local
from fastchain.scales.layouts import ENTRIES
from fastchain.scales.searches.filling import fill_singles
from fastchain.sudoku.geometry import CELL, NO_CELLS
from fastchain.sudoku.layouts import GRIDS, MARK_GRIDS, MARKS, PLANES, POSITION
from fastchain.sudoku.position import apply, read_row, set_up, write_marks


@entry(GRIDS, MARK_GRIDS, ENTRIES, I64, MARK_GRIDS)
def replay(givens: View, marks: View, entries: View, count: int, out: View) -> None:
    """Write the position at which each round of a log began."""
    position, start, remove, place = local(POSITION), local(MARKS), local(PLANES), local(PLANES)
    row, number, written = -1, -1, 0
    for index in range(count):
        move = entries[index]
        if move.row != row:
            placed, given = read_row(givens[move.row], marks[move.row], start)
            set_up(position, start, placed, given)
        elif move.round != number:
            apply(position, remove, place)
        if move.row != row or move.round != number:
            write_marks(position, out[written])
            row, number, written = move.row, move.round, written + 1
            clear(remove)
            clear(place)
        (place if move.placed else remove)[move.digit] |= CELL[move.cell]


@entry(GRIDS, MARK_GRIDS, GRIDS, I64, MARK_GRIDS)
def expand(givens: View, marks: View, solutions: View, rows: int, out: View) -> None:
    """Write the position of each valid puzzle once its naked and hidden singles are filled in."""
    position, start = local(POSITION), local(MARKS)
    for row in range(rows):
        placed, _ = read_row(givens[row], marks[row], start)
        set_up(position, start, placed, NO_CELLS)
        fill_singles(position, NO_CELLS, solutions[row])
        write_marks(position, out[row])
