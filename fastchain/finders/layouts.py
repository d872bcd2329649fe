"""What a finder reports, and the memory in which it works. This module does not import numba."""

from fastchain.machine.layout import I64, array, record
from fastchain.sudoku.geometry import CELLS
from fastchain.sudoku.layouts import PLANES, POSITION

# One pattern and what it justifies. Each technique says what it puts in the fields.
PATTERN = record(
    remove=PLANES,
    place=PLANES,
    cells=CELLS,
    others=CELLS,
    digits=I64,
    base=I64,  # a set of houses
    cover=I64,  # a set of houses
    variant=I64,
)

# What a finder writes, and the memory that it may use. One for each thread.
FINDINGS = record(
    remove=PLANES,
    place=PLANES,
    # Set by the driver: where anything changed since this rung last ran on this puzzle.
    changed_digits=I64,
    changed_houses=I64,
    clock=I64,  # moves whenever the position does, so that finders can share work
    length=I64,  # set by loop finders: the shortest loop behind this round
    overflow=I64,  # set by whoever finds a buffer too small; the caller makes it an error
    job=I64,  # the address of the JOB or 0, so that a long search can see it cancelled
    log=I64,  # the address of an array of PATTERN, or 0 when nobody asks for steps
    log_room=I64,
    log_count=I64,  # may pass log_room; the caller then asks again with more room
    templates=array(CELLS, 64),  # kept between calls by finders/templates.py
    links=array(CELLS, 5 << 19),  # kept between calls by loops and nets; see finders/graph.py
    scratch=array(CELLS, 1 << 21),  # 32 MB for any finder or driver, during one call
)
FINDER = (POSITION, FINDINGS, I64)  # what every finder takes
