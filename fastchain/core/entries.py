"""Entries that let Python set up, change and solve a single position."""

from fastchain.core import position as positions
from fastchain.core.jit import entry
from fastchain.core.layout import CELLS, I64, View, array
from fastchain.core.records import GRID, MARKS, PLANES, POSITION
from fastchain.core.solver import count_solutions


@entry(POSITION, MARKS, array(CELLS, 2))
def set_up(position: View, marks: View, placed_and_given: View) -> None:
    positions.set_up(position, marks, placed_and_given[0], placed_and_given[1])


@entry(POSITION, PLANES, PLANES)
def apply(position: View, remove: View, place: View) -> None:
    positions.apply(position, remove, place)


@entry(POSITION, MARKS)
def write_marks(position: View, marks: View) -> None:
    positions.write_marks(position, marks)


@entry(MARKS, GRID, result=I64)
def solve(marks: View, solution: View) -> int:
    return count_solutions(marks, solution)
