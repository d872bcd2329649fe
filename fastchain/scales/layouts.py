"""The records that Python and the drivers exchange. This module does not import numba."""

from typing import TypeAlias

from fastchain.jit.layout import F64, I16, I32, I64, U8, U16, Layout, View, array, record

OWN_RUNGS = 256  # the most that a ladder file may add to the ladder that it extends
MAX_RUNGS, MAX_TECHNIQUES, MAX_LINKS = OWN_RUNGS + 160, 80, 255

# The techniques and bounds that `lane_singles.py` implements, in its order.
LANE_SINGLES = (("full-house", 0), ("hidden-single", 1), ("hidden-single", 2), ("naked-single", 0))

RUNG = record(
    finder=I64,
    bound=I64,
    rating=I64,
    technique=I64,
    weight=F64,
    # Shortcuts: from these ratings of a puzzle, the rung applies all its steps, or is skipped.
    at_once=I64,
    passed_over=I64,
    kind=I64,
)
# The kinds of rung. One that is traced reports no patterns, and each conclusion is a step.
BY_PATTERNS, SINGLE, TRACED = range(3)
PLAN = record(
    rungs=array(RUNG, MAX_RUNGS),
    count=I64,
    limit=I64,  # the highest rating allowed, in tenths
    singles=I64,  # how many leading rungs are singles, which run before the solution is known
    setting=I64,  # whatever else a scale has to tell its driver
    has_shortcuts=I64,  # 1 if the driver may take shortcuts when a job wants no counts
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
SOLVED, STUCK, OVER_LIMIT, MALFORMED, CONFLICT, NO_SOLUTION, MANY_SOLUTIONS = range(len(STATUSES))
UNSOUND, OVERFLOW = len(STATUSES), len(STATUSES) + 1  # these become errors, never grades


def result_with(**own: Layout) -> Layout:
    """Return the layout of one puzzle's grade: a scale's own fields, and the common ones.

    A result starts as zeros. Ratings are in tenths, and techniques are numbered in the order of
    `Ladder.techniques`.
    """
    return record(
        **own,
        row=I32,  # given beforehand, if the job has a log or a guide
        logged=U16,  # how many of its rounds are in the log
        rating=I16,
        status=U8,
        open=U8,  # the number of open cells, if the puzzle is not solved
        hardest=U8,  # when UNSOUND or OVERFLOW, the technique at fault
        rounds=array(U16, MAX_TECHNIQUES),  # a puzzle has 729 candidates, which bounds these two
        removed=array(U16, MAX_TECHNIQUES),
        solution=array(U8, 81),  # digits from 1
    )


LENGTHS = array(I64, MAX_TECHNIQUES, MAX_LINKS + 1)  # [technique][loop length]: rounds

# One placement or elimination. A candidate has one at most, so a puzzle has no more than 729.
ENTRY = record(
    row=I32,
    round=U16,  # from 1
    rating=I16,
    rung=U16,
    length=U8,  # of the round's shortest loop, or 0
    cell=U8,
    digit=U8,
    placed=U8,
)
ENTRIES, MOST_ENTRIES = array(ENTRY, 0), 729

# The log of another ladder of the same driver. See `path_reuse_kernel.py`.
GUIDE = record(
    entries=I64,  # the address of ENTRIES, in order of rows
    tracks=I64,  # the address of TRACKS
    # [a rung of the guide]: SHARED, or the rung at which this ladder starts its search instead.
    # The last item is for the position where the guide ended.
    detours=array(I16, MAX_RUNGS + 1),
)
SHARED = -1
TRACK = record(first=I64, end=I64, limit=I64)  # a row's entries, and the highest rating allowed
TRACKS = array(TRACK, 0)

# A block of puzzles. Threads share it, and claim rows by adding to `cursor`.
JOB = record(
    cursor=I64,
    entries=I64,  # the number of entries in the log; threads claim room by adding to it
    count=I64,
    cancelled=I64,
    solved=I64,  # 1 if every row has one solution, and its result holds that already
    counted=I64,  # 0 if `rounds` and `removed` may be left out
    thorough=I64,  # 1 to search without pruning, which tests compare with the usual way
    plan=I64,  # this field and those below are addresses
    givens=I64,  # GRIDS
    marks=I64,  # MARK_GRIDS or 0; a row of zeros means that `givens` has the puzzle
    results=I64,  # an array of the scale's results
    ends=I64,  # MARK_GRIDS: the position where an unsolved puzzle was left
    lengths=I64,  # LENGTHS or 0; shared, so add with `fetch_add`. With 0, `removed` is void.
    log=I64,  # ENTRIES or 0
    guide=I64,  # GUIDE or 0. With a guide, a result has only a valid status and detours' rating.
)
Job: TypeAlias = View  # the name of a JOB in the annotations of kernels
