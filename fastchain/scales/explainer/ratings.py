"""The part of Sudoku Explainer's scale that searches need. This module does not import numba.

Some techniques are rivals: one search looks for them all, and the lowest rating wins. Ratings
are in tenths.
"""

# A rung with this bit in its bound shares one search with its neighbours of the same finder.
# The other bits say which kinds of hint the search may report.
RIVAL = 1 << 8
# Other bits of a bound choose a dialect, and the finder's own bound lies below them.
OWN_BOUND = RIVAL - 1
REVISED = 1 << 9  # as in SukakuExplainer
EARLY = 1 << 10  # as in its version 1.15.10
BATCH = 1 << 11  # all hints of the lowest rating at once

POINTING, CLAIMING, NAKED, HIDDEN, DIRECT_HIDDEN, FISH, WING = range(7)  # kinds of pattern

RECTANGLE, LOOP = range(2)
UNIQUE_RATINGS = (45, 46)  # [kind]
LOOP_RATINGS = {4: 45, 6: 46, 8: 47, 10: 50}  # by cells; longer loops rate as 10 do

X_CYCLE, Y_CYCLE, X_CHAIN, CYCLE, CHAIN = range(5)
STATIC_RATINGS = (65, 65, 66, 70, 70)  # [kind]

# A variant tells apart the hints of a rung that the Java programs name differently. That of strong
# links or a wing is its tag, as a decimal number, and may have these flags.
TAG, IS_RING, HAS_GROUPED_BOX = (1 << 16) - 1, 1 << 16, 1 << 17
DOUBLE, IN_CELL, IN_REGION, CONTRADICTION = range(4)  # those of hints built from propagations

# The complexities up to which a chain adds 0, 1, 2 ... tenths to its rung: 6, 8, 10, 14, 18, 26 ...
LENGTH_STEPS = tuple(2 + (size << doubling) for doubling in range(20) for size in (4, 6))
