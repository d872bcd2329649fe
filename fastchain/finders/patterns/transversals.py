"""What tridagons are made of. This module does not import numba."""

from itertools import combinations

from fastchain.sudoku.geometry import bit_set

TRIPLES = [bit_set(digits) for digits in combinations(range(9), 3)]
# [parity]: the spots of a box that give each of its rows a column, by a permutation of that parity
TRANSVERSALS = [
    [[3 * row + (first + slant * row) % 3 for row in range(3)] for first in range(3)]
    for slant in (1, -1)
]
QUADS = [  # four boxes, from 0, in two bands and two stacks
    [3 * band + stack for band in bands for stack in stacks]
    for bands in combinations(range(3), 2)
    for stacks in combinations(range(3), 2)
]
