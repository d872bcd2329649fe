"""The memory of the search for a short way. This module does not import numba."""

from typing import TypeAlias

from fastchain.finders.layouts import FINDINGS, PATTERN
from fastchain.jit.layout import I16, I64, U8, View, array, record
from fastchain.scales.layouts import MAX_RUNGS
from fastchain.sudoku.layouts import GRID, PLANES, POSITION

COUNT_STEPS = "fastchain.scales.short.entries:count_steps"
FIND_WAY = "fastchain.scales.short.entries:find_way"
RESULT = record(rating=I16, status=U8, open=U8, hardest=U8, solution=GRID)

# Steps with one `round` hold at the same position. Mostly each step is a round of its own.
STEP = record(remove=PLANES, place=PLANES, rung=I64, round=I64)
# A way has at most 729 steps and 81 rounds of singles. A position with more steps on offer than
# this is an overflow.
MOST_STEPS = 8192
STEPS = record(count=I64, items=array(STEP, MOST_STEPS))

# It lies in `found.way`. A way leads from `start` to a position with at most `goal` open cells.
SEARCH = record(
    plan=I64,  # the address of a PLAN
    job=I64,  # the address of a JOB that may be cancelled, or 0
    goal=I64,
    rungs=I64,  # so many leading rungs may be used
    status=I64,  # SOLVED, or what has stopped the search
    culprit=I64,  # the rung that overflowed or was unsound
    single_count=I64,
    singles=array(I64, MAX_RUNGS),  # the rungs of singles among those that may be used
    start=POSITION,
    best=STEPS,  # the shortest way so far, without its singles
    trial=STEPS,  # another way; in the end the best one, with its rounds of singles
    offers=STEPS,  # the steps at one position
    spare=STEPS,
    log=array(PATTERN, MOST_STEPS),
)
Search: TypeAlias = View  # its name in the annotations of kernels
assert SEARCH.size <= FINDINGS.size - FINDINGS.offset("way")
