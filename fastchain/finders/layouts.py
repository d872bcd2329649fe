"""What a finder reports, and the memory in which it works. This module does not import numba."""

from typing import TypeAlias

from fastchain.jit.layout import I64, U8, U16, U32, View, array, on_cache_line, record
from fastchain.sudoku.geometry import CELLS, CONSTRAINT_COUNT
from fastchain.sudoku.layouts import PLANES, POSITION

# The named parts of a pattern, as a finder gave them to `conclude`, by kind and in order.
PARTS = record(
    cells=array(CELLS, 8),
    digits=array(U16, 4),
    houses=array(U32, 4),
    numbers=array(I64, 2),
    names=I64,  # see jit/keywords.py
)
PATTERN = record(remove=PLANES, place=PLANES, parts=PARTS)  # a pattern and what it justifies
TRAP, WRAP = 1, 2  # the `rule` of a pattern of colors

# What a finder writes, and the memory that it may use. One for each thread.
FINDINGS = record(
    remove=PLANES,
    place=PLANES,
    # Set by the driver: where anything changed since this rung last ran on this puzzle.
    changed_digits=I64,
    changed_houses=I64,
    # 1 while a driver grades a puzzle whose `solution` it knows. A finder may then skip work that
    # cannot succeed, but must report exactly what it would without the solution.
    prunes=I64,
    solution=PLANES,
    true_digits=array(U16, 81),  # [cell]: its digit, as a set
    true_spots=array(U16, 9, 32),  # [digit][house]: its spot, as a set
    true_cells=array(U8, CONSTRAINT_COUNT),  # [constraint]: the cell of its true member
    subsets_clock=I64,  # screens.py keeps this and the next four between calls
    subset_houses=I64,
    digits_clock=I64,
    tested_digits=I64,
    promising_digits=I64,
    clock=I64,  # moves whenever the position does, so that finders can share work
    length=I64,  # set by loop finders: the shortest loop behind this round
    overflow=I64,  # set by whoever finds a buffer too small; the caller makes it an error
    job=I64,  # the address of the JOB or 0, so that a long search can see it cancelled
    log=I64,  # the address of an array of PATTERN, or 0 when nobody asks for steps
    log_room=I64,
    log_count=I64,  # may pass log_room; the caller then asks again with more room
    templates=array(CELLS, 64),  # screens.py keeps these between calls
    bounds=on_cache_line(array(CELLS, 5 << 10)),  # and the Explainer's reach_chains.py these
    # The next two hold 256-bit vectors. Misaligned by 16 bytes, they make hard puzzles 13% slower.
    links=on_cache_line(array(CELLS, 4 << 20)),  # kept between calls; see chains/graph.py
    scratch=on_cache_line(array(CELLS, 4 << 20)),  # 64 MB for any finder or driver, for one call
    way=array(CELLS, 1 << 20),  # 16 MB for scales/short/, which keeps it while finders run
)
Findings: TypeAlias = View  # its name in the annotations of kernels
FINDER = (POSITION, FINDINGS, I64)  # what every finder takes
