"""The part of Sudoku Explainer's scale that searches need. This module does not import numba.

Some techniques are rivals: one search looks for them all, and the lowest rating wins. Ratings
are in tenths.
"""

# A rung with this bit in its bound shares one search with its neighbours of the same finder.
# The other bits say which kinds of hint the search may report.
RIVAL = 1 << 8

RECTANGLE, LOOP = range(2)
UNIQUE_RATINGS = (45, 46)  # [kind]
LOOP_RATINGS = {4: 45, 6: 46, 8: 47, 10: 50}  # by cells; longer loops rate as 10 do

X_CYCLE, Y_CYCLE, X_CHAIN, CYCLE, CHAIN = range(5)
STATIC_RATINGS = (65, 65, 66, 70, 70)  # [kind]

# The complexities up to which a chain adds 0, 1, 2 ... tenths to its rung: 6, 8, 10, 14, 18, 26 ...
LENGTH_STEPS = tuple(2 + (size << doubling) for doubling in range(20) for size in (4, 6))
