"""The constants and records that the Explainer's finders and driver share. Ratings are in tenths.

This module does not import numba.
"""

from fastchain.finders.layouts import PATTERN
from fastchain.jit.layout import I16, I64, U8, U16, U32, array, record
from fastchain.scales.layouts import result_with
from fastchain.sudoku.layouts import POSITION

# Adjacent rungs with one finder and this bit in their bounds are rivals: one search looks for them
# all, and the lowest rating wins. The lower bits say which kinds of step the search may report.
RIVAL = 1 << 8
# The finder's own bound lies below RIVAL. The bits above choose which Java program to imitate.
OWN_BOUND = RIVAL - 1
REVISED = 1 << 9  # as in SukakuExplainer
EARLY = 1 << 10  # as in SukakuExplainer 1.15.10
BATCH = 1 << 11  # apply all steps of the lowest rating at once

POINTING, CLAIMING, NAKED, HIDDEN, DIRECT_HIDDEN, FISH, WING = range(7)  # kinds of pattern

RECTANGLE, LOOP = range(2)
UNIQUE_RATINGS = (45, 46)  # [kind]
LOOP_RATINGS = {4: 45, 6: 46, 8: 47, 10: 50}  # by cells; longer loops rate as 10 do

X_CYCLE, Y_CYCLE, X_CHAIN, CYCLE, CHAIN = range(5)
STATIC_RATINGS = (65, 65, 66, 70, 70)  # [kind]

# A variant tells apart the steps of a rung that the Java programs name differently. For strong
# links and wings it is the tag in the name, as a decimal number, and may have these flags.
TAG, IS_RING, HAS_GROUPED_BOX = (1 << 16) - 1, 1 << 16, 1 << 17
DOUBLE, IN_CELL, IN_REGION, CONTRADICTION = range(4)  # the variants of forcing steps

# The complexities up to which a chain adds 0, 1, 2 ... tenths to its rung: 6, 8, 10, 14, 18, 26 ...
LENGTH_LIMITS = tuple(2 + (size << doubling) for doubling in range(20) for size in (4, 6))

RESULT = result_with(
    hardest_variant=U32,
    pearl_variant=U32,
    diamond_variant=U32,
    pearl=I16,
    diamond=I16,
    pearl_technique=U8,
    diamond_technique=U8,
)
RESULTS = array(RESULT, 0)
# The PLAN's `setting` holds this flag and, at the two shifts, the lowest EP and ED of interest.
AS_DRAWN = 1  # a cell with one candidate stays open while a peer has that candidate too
PEARL_SHIFT, DIAMOND_SHIFT = 16, 32

# A step has a branch for each member of a constraint. A branch has at most one literal for each of
# the 729 candidates, and then its first literal again.
MAX_BRANCHES, MAX_LITERALS = 9, 736
# The most patterns of one kind. A wing is a pivot with two of its 20 peers, and no other kind has
# more than 27 * 126 subsets.
MAX_PATTERNS = 81 * 190

# The proof of a chain step. It uses ordinals (see `finders/graph.py`), so it fits any graph.
OUTLINE = record(
    branches=I64,
    lengths=array(I64, MAX_BRANCHES),
    literals=array(U16, MAX_BRANCHES, MAX_LITERALS),  # 2 * ordinal, plus 1 if on
    constraint_count=I64,
    constraints=array(U16, MAX_BRANCHES * MAX_LITERALS),  # the proof relies on their sizes
)

# A request for the inner steps that remove some candidates in a propagation. See `nested.retrace`.
INQUIRY = record(
    bound=I64,
    hypothesis=I64,  # a literal, as in an OUTLINE
    wanted=array(U8, 729),  # [ordinal]: whether to explain its removal
    answers=I64,  # the address of an array with room for an ANSWER to each wanted candidate
    count=I64,
)
BY_PATTERN, BY_STATIC, BY_FORCING = range(3)
# One step of an inner rule. For a chain, only `remove` is written in `pattern`.
ANSWER = record(
    pattern=PATTERN,
    position=POSITION,  # the working grid
    rule=I64,
    kind=I64,  # the kind of pattern or static chain, or the level of a forcing step
    complexity=I64,
    outline=OUTLINE,
)

# The details of the step found, at the start of `found.scratch`. The driver zeroes what it reads.
STEP = record(
    kind=I64,  # which of several rivals won
    extra=I64,  # tenths above the rung's rating
    variant=I64,  # see TAG above, and `names.py`
    at_once=I64,  # set by the driver: whether to report every step, and not just the first
    has_graph=I64,  # whether the GRAPH after this record is up to date; the driver resets it
    lacked_chains=I64,  # whether the last search for static chains failed; then a screen pays
    outline=OUTLINE,  # written only when there is a log
    turns=array(I64, MAX_PATTERNS),  # [pattern]: when Sudoku Explainer's scan would meet it
    patterns=array(PATTERN, MAX_PATTERNS),  # the patterns from which `basics.py` chooses
)
