"""The record that asks the kernels for a batch of puzzles. This module does not import numba."""

from fastchain.machine.layout import I64, array, record
from fastchain.sudoku.geometry import CELLS

ORDER = record(
    cursor=I64,  # threads claim rows by adding to it
    count=I64,
    cancelled=I64,
    seeds=I64,  # the address of an int64 for each row
    grids=I64,  # the address of GRIDS: a parent or zeros going in; a puzzle or zeros coming out
    fewest=I64,  # clues
    most=I64,
    pattern=CELLS,  # the cells to give; none for any layout
    orbits=array(CELLS, 81),  # [cell]: the cells that the symmetry gives or leaves with it
)
