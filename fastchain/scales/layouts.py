"""What Python and the drivers exchange. This module does not import numba."""

from fastchain.machine.layout import F64, I16, I64, U8, U16, array, record

MAX_RUNGS, MAX_TECHNIQUES, MAX_LINKS = 256, 80, 255

RUNG = record(finder=I64, bound=I64, rating=I64, technique=I64, weight=F64)
PLAN = record(
    rungs=array(RUNG, MAX_RUNGS),
    count=I64,
    limit=I64,  # the highest rating allowed, in tenths
    singles=I64,  # how many leading rungs are the singles in their usual order
)

STATUSES = (
    "solved",
    "stuck",
    "over-limit",
    "malformed",
    "conflict",
    "no-solution",
    "many-solutions",
)
SOLVED, STUCK, OVER_LIMIT, MALFORMED, CONFLICT, NO_SOLUTION, MANY_SOLUTIONS, UNSOUND = range(8)

# One puzzle's grade. It starts as zeros. Ratings are in tenths, and techniques are numbered
# in the order of `Ladder.techniques`.
RESULT = record(
    effort=F64,
    rating=I16,
    pearl=I16,
    diamond=I16,
    status=U8,
    hardest=U8,  # when UNSOUND, the technique at fault
    pearl_technique=U8,
    diamond_technique=U8,
    rounds=array(U16, MAX_TECHNIQUES),
    removed=array(U16, MAX_TECHNIQUES),
    solution=array(U8, 81),  # digits from 1
)

RESULTS = array(RESULT, 0)
LENGTHS = array(I64, MAX_TECHNIQUES, MAX_LINKS + 1)  # [technique][loop length]: rounds

# A block of puzzles. Threads share it, and claim rows by adding to `cursor`.
JOB = record(
    cursor=I64,
    count=I64,
    cancelled=I64,
    plan=I64,  # this and the rest are addresses
    givens=I64,  # GRIDS
    marks=I64,  # MARK_GRIDS or 0; a row of zeros means that `givens` has the puzzle
    results=I64,  # RESULTS
    ends=I64,  # MARK_GRIDS: the position where an unsolved puzzle was left
    lengths=I64,  # LENGTHS or 0; shared, so add with `fetch_add`
)
