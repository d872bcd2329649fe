"""Finned, Franken and mutant fish, from the bases outwards."""

from itertools import combinations, product

from tests.reference.grid import BOXES, COLUMNS, DIGITS, HOUSES, PEERS, ROWS, seeing_all
from tests.reference.registry import reference

HOUSES_OF = {cell: {house for house in HOUSES if cell in house} for cell in PEERS}


@reference("finned-x-wing", size=2)
@reference("finned-swordfish", size=3)
@reference("finned-jellyfish", size=4)
def finned_fish(grid, size):
    removed = set()
    for digit, kinds in product(DIGITS, [(ROWS, COLUMNS), (COLUMNS, ROWS)]):
        lines, across = (
            [part for line in kind if (part := grid.places(digit, line))] for kind in kinds
        )
        bases, covers = (
            [frozenset().union(*some) for some in combinations(kind, size)]
            for kind in (lines, across)
        )
        for base, cover in product(bases, covers):
            if fins := base - cover:
                removed |= {(*cell, digit) for cell in cover - base if fins <= PEERS[cell]}
    return removed


def can_cover(cells, houses, count):
    if not cells or count == 0:
        return not cells
    choices = HOUSES_OF[min(cells)] & houses
    return any(can_cover(cells - house, houses, count - 1) for house in choices)


@reference("franken-fish", kinds=[(ROWS + BOXES, COLUMNS + BOXES), (COLUMNS + BOXES, ROWS + BOXES)])
@reference("mutant-fish", kinds=[(HOUSES, HOUSES)])
def complex_fish(grid, kinds, largest=4):
    """A target lies in one more cover than bases; the other covers take what does not see it."""
    removed = set()
    for digit, (bases, covers), size in product(DIGITS, kinds, range(1, largest + 1)):
        places = grid.places(digit)
        for base in combinations([house for house in bases if house & places], size):
            body = places & frozenset().union(*base)
            endo_fins = {cell for a, b in combinations(base, 2) for cell in a & b & places}
            others = set(covers) - set(base)
            for target in places & seeing_all(endo_fins):
                own = 2 if target in body else 1
                if own <= min(size, len(HOUSES_OF[target] & others)) and can_cover(
                    body - PEERS[target] - {target}, others, size - own
                ):
                    removed.add((*target, digit))
    return removed
