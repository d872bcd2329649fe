"""Grids and positions as Python and the kernels exchange them. This does not import numba."""

from typing import TypeAlias

from fastchain.jit.layout import I64, U8, U16, View, array, record, vector
from fastchain.sudoku.geometry import CELLS

SOLVE = "fastchain.sudoku.entries:solve"  # loading this loads the module's other entries too
MINIMISE = "fastchain.sudoku.minlex:minimise"
MINIMISE_FULL = "fastchain.sudoku.solution_form:minimise"

GRID = array(U8, 81)  # digits from 1, and 0 for an empty cell
GRID_BANDS, GRID_BAND = array(U8, 3, 27), vector(U8, 27)  # a GRID, and one band of it as a vector
# Pencil marks. A cell with one candidate is placed, unless it has the flag STILL_OPEN. The givens
# are the cells with the flag GIVEN. If no cell has it, every placed cell counts as given.
MARKS = array(U16, 81)
STILL_OPEN, GIVEN = 1 << 9, 1 << 10
GRIDS, MARK_GRIDS = array(GRID, 0), array(MARKS, 0)
PLANES = array(CELLS, 9)  # a set of candidates: for each digit, its cells

Position: TypeAlias = View  # the name of a POSITION in the annotations of kernels
# A position holds its candidates three ways, kept in step by `position.py`. A placed cell has none.
POSITION = record(
    spots=array(U16, 9, 32),  # [digit][house]: where in the house the digit can go
    vacant=array(U16, 32),  # [house]: its open spots
    cells=array(U16, 96),  # [cell]: its candidates
    places=PLANES,  # [digit]: the cells where it is a candidate
    placed=PLANES,  # [digit]: the cells where it stands, givens included
    open=CELLS,
    given=CELLS,
    from_candidates=I64,  # 1 if the position began as pencil marks with unknown givens
)

# A partial morph (see `minlex.py`). `columns` and `labels` pack four bits an item.
MORPH = record(
    columns=I64,  # [position]: the column that stands there
    labels=I64,  # [digit]: its new name, or 0 while unseen; item 10 counts the names given out
    fixed=U16,  # the columns that have shown a digit
    used=U16,  # the rows taken
    row=U8,  # the row being read; 9 to 17 are those of the transposed grid
)
MORPHS = array(MORPH, 0)
