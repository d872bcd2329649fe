"""What you need to write a finder of your own. Importing this module imports numba.

See docs/own-ladders.md. Inside kernels, cells are 0-80 and digits 0-8.
"""

from fastchain.core.findings import eliminate, eliminate_digits, finder, place
from fastchain.core.geometry import ALL_CELLS, CELL, CELL_AT, HOUSE, HOUSE_AT, NO_CELLS, PEERS
from fastchain.core.jit import kernel
from fastchain.core.layout import CELLS, I64
from fastchain.core.position import cells_of_size, seeing_all, seeing_any
from fastchain.core.vectors import count, has, highest, lowest, members
from fastchain.core.views import local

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
