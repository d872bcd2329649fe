"""What Python and `replaying.py` exchange. This module does not import numba."""

from fastchain.finders.layouts import PATTERN
from fastchain.machine.layout import I64, array, record
from fastchain.sudoku.geometry import CELLS
from fastchain.sudoku.layouts import MARKS, SOLVE

TAKE_SINGLES = "fastchain.proofs.replaying:take_singles"
PATH_ENTRIES = (SOLVE, TAKE_SINGLES)  # all that a path needs besides its finders

# Some rounds of singles in a row. Each fills a cell, so 81 is the most of rounds and of steps.
ROOM = 4 * 81  # a round may report a single for each cell, and for each digit of each house
TRAIL = record(
    calls=array(I64, 81, 2),  # [round]: its finder's address, and the bound
    marks=array(MARKS, 82),  # [round]: the position as it began, and last the end
    open=array(CELLS, 82),
    steps=array(PATTERN, 81 + ROOM),
    rounds=array(I64, 81),  # [step]
)
