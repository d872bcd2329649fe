"""What you need to write a finder of your own. Importing this module imports numba.

See docs/own-techniques.md. Inside kernels, cells are 0-80 and digits 0-8.
"""

from fastchain.finders.reporting import conclude, eliminate, eliminate_digits, finder, place
from fastchain.machine.jit import kernel
from fastchain.machine.layout import I64
from fastchain.machine.vectors import count, has, highest, lowest, members
from fastchain.machine.views import local
from fastchain.sudoku.geometry import (
    ALL_CELLS,
    CELL,
    CELL_AT,
    CELLS,
    HOUSE,
    HOUSE_AT,
    NO_CELLS,
    PEERS,
)
from fastchain.sudoku.position import cells_of_size, seeing_all, seeing_any

__all__ = [
    "ALL_CELLS",
    "CELL",
    "CELLS",
    "CELL_AT",
    "HOUSE",
    "HOUSE_AT",
    "I64",
    "NO_CELLS",
    "PEERS",
    "cells_of_size",
    "conclude",
    "count",
    "eliminate",
    "eliminate_digits",
    "finder",
    "has",
    "highest",
    "kernel",
    "local",
    "lowest",
    "members",
    "place",
    "seeing_all",
    "seeing_any",
]
