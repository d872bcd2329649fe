"""The records that Python and the kernels exchange. This module does not import numba."""

from fastchain.core.layout import CELLS, F64, I16, I64, U8, U16, array, record

PLANES = array(CELLS, 9)  # a set of candidates: for each digit, its cells

# The same candidates three ways, kept in step by `position.py`. A placed cell has none.
POSITION = record(
    spots=array(U16, 9, 32),  # [digit][house]: where in the house the digit can go
    vacant=array(U16, 32),  # [house]: its open spots
    cells=array(U16, 96),  # [cell]: its candidates
    places=PLANES,  # [digit]: the cells where it is a candidate
    placed=PLANES,  # [digit]: the cells where it stands, givens included
    open=CELLS,
    given=CELLS,
    from_candidates=I64,  # 1 when it began as pencil marks, so that `given` says little
)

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
    job=I64,  # the address of the JOB or 0, so that a long search can see it cancelled
    log=I64,  # the address of an array of PATTERN, or 0 when nobody asks for steps
    log_room=I64,
    log_count=I64,  # may pass log_room; the caller then asks again with more room
    templates=array(CELLS, 64),  # kept between calls by finders/templates.py
    links=array(CELLS, 5 << 19),  # kept between calls by loops and nets; see finders/graph.py
    scratch=array(CELLS, 1 << 21),  # 32 MB for any finder or driver, during one call
)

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

GRID = array(U8, 81)  # digits from 1, and 0 for an empty cell
MARKS = array(U16, 81)  # pencil marks; a cell with one candidate counts as a given
GRIDS, MARK_GRIDS, RESULTS = array(GRID, 0), array(MARKS, 0), array(RESULT, 0)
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
