"""Wings and remote pairs."""

from itertools import combinations

from tests.reference.grid import PEERS, seeing_all
from tests.reference.registry import reference


def bivalue(grid):
    return {cell for cell, digits in grid.marks.items() if len(digits) == 2}


@reference("xy-wing", pivot_size=2)
@reference("xyz-wing", pivot_size=3)
def three_cell_wing(grid, pivot_size):
    removed = set()
    for pivot, digits in grid.marks.items():
        for pincers in combinations(bivalue(grid) & PEERS[pivot], 2):
            first, second = (grid.marks[cell] for cell in pincers)
            if len(first & second) == 1 and len(digits) == pivot_size:
                if digits == first ^ second:
                    removed |= grid.among(first & second, seeing_all(pincers))
                if digits == first | second:
                    removed |= grid.among(first & second, seeing_all([pivot, *pincers]))
    return removed
