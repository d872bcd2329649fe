"""Kernels that both drivers use: claiming rows of a job, and checking and counting a step."""

from fastchain.machine.jit import kernel
from fastchain.machine.layout import U16, View, table
from fastchain.machine.views import clear, fetch_add, view_as
from fastchain.scales.layouts import LENGTHS, MAX_LINKS
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES, CELL, NO_CELLS
from fastchain.sudoku.layouts import MARK_GRIDS

EVERYTHING = ALL_DIGITS << 32 | ALL_HOUSES  # as a change, in the form that `apply` returns
_NO_MARKS = table(U16, [0] * 81)


@kernel
def claim(job: View, rows: int) -> int:
    """Take the next rows for this thread, and return the first. It may lie past the end."""
    return fetch_add(job, 0, rows)


@kernel
def marks_of(job: View, row: int) -> View:
    """A row's pencil marks: all zeros if it came as givens."""
    return view_as(job.marks, MARK_GRIDS)[row] if job.marks else _NO_MARKS


@kernel
def to_planes(grid: View, planes: View) -> None:
    """A full grid as the set of cells of each digit."""
    clear(planes)
    for cell in range(81):
        planes[grid[cell] - 1] |= CELL[cell]


@kernel
def is_sound(position: View, found: View, solution: View) -> bool:
    """Whether the findings touch only live candidates, and agree with the solution's planes."""
    wrong = NO_CELLS
    for digit in range(9):
        wrong |= found.remove[digit] & (solution[digit] | ~position.places[digit])
        wrong |= found.place[digit] & ~(solution[digit] & position.places[digit])
    return not wrong


@kernel
def count_length(job: View, found: View, technique: int) -> None:
    """Enter the length of a loop in the job's tally, if there is a loop and a tally."""
    if found.length and job.lengths:
        fetch_add(view_as(job.lengths, LENGTHS)[technique], min(found.length, MAX_LINKS), 1)
