"""Wings and remote pairs."""

from itertools import combinations, permutations, product

from tests.reference.coloring import clusters, conjugate_pairs, seen_by
from tests.reference.grid import HOUSES, PEERS, seeing_all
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


@reference("w-wing")
def w_wing(grid):
    removed = set()
    for first, second in combinations(bivalue(grid), 2):
        if grid.marks[first] == grid.marks[second] and first not in PEERS[second]:
            for x, y in permutations(grid.marks[first]):
                for pair in conjugate_pairs(grid, x):
                    if any(a in PEERS[first] and b in PEERS[second] for a, b in permutations(pair)):
                        removed |= grid.among([y], PEERS[first] & PEERS[second])
    return removed


@reference("remote-pair")
def remote_pair(grid):
    removed = set()
    links = [
        (first, second)
        for first, second in combinations(bivalue(grid), 2)
        if grid.marks[first] == grid.marks[second] and first in PEERS[second]
    ]
    for color, opposite in clusters(links):
        if len(chain := color | opposite) >= 4:
            removed |= grid.among(grid.digits(chain), (seen_by(color) & seen_by(opposite)) - chain)
    return removed


@reference("wxyz-wing")
def wxyz_wing(grid):
    removed = set()
    trios = {trio for house in HOUSES for trio in combinations(grid.open(house), 3)}
    trios = [trio for trio in trios if len(grid.digits(trio)) == 4]
    for trio, pincer in product(trios, bivalue(grid)):
        if pincer not in trio and grid.marks[pincer] <= grid.digits(trio):
            for x, z in permutations(grid.marks[pincer]):
                if grid.places(x, trio) <= PEERS[pincer]:
                    removed |= grid.among([z], seeing_all(grid.places(z, [*trio, pincer])))
    return removed
