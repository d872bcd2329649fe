"""Almost Locked Pair and Triple, and Sue de Coq."""

from itertools import combinations, product

from tests.reference.grid import BOXES, DIGITS, LINES
from tests.reference.registry import reference

CROSSINGS = [(line, box) for line, box in product(LINES, BOXES) if line & box]


def subsets(cells):
    """The sets of one or more of some cells."""
    return [set(some) for size in range(len(cells)) for some in combinations(cells, size + 1)]


@reference("almost-locked-pair", size=2)
@reference("almost-locked-triple", size=3)
def almost_locked_candidates(grid, size):
    removed = set()
    for line, box in CROSSINGS:
        unplaced = set(DIGITS) - {grid.placed.get(cell) for cell in line | box}
        for digits in map(set, combinations(unplaced, size)):
            for side, other_side in [(line - box, box - line), (box - line, line - box)]:
                confining = [cell for cell in grid.open(other_side) if grid.marks[cell] & digits]
                holding = [cell for cell in grid.open(side) if grid.marks[cell] <= digits]
                if len(confining) == size - 1:
                    for cells in combinations(holding, size - 1):
                        removed |= grid.among(digits, side - set(cells))
                        removed |= grid.among(set(DIGITS) - digits, confining)
    return removed


def wings(grid, cells, digits):
    """The sets of these cells that have more cells than digits besides the given ones."""
    return [
        wing for wing in subsets(grid.open(cells)) if len(wing) > len(grid.digits(wing) - digits)
    ]


@reference("sue-de-coq")
def sue_de_coq(grid):
    removed = set()
    for line, box in CROSSINGS:
        for core in subsets(grid.open(line & box)):
            digits = grid.digits(core)
            if len(core) < 2 or len(digits) < len(core) + 2:
                continue
            choices = wings(grid, line - core, digits), wings(grid, box - core, digits)
            for in_line, in_box in product(*choices):
                of_line, of_box = grid.digits(in_line), grid.digits(in_box)
                if in_line & in_box or of_line & of_box & digits:
                    continue
                counted = len(digits) + len(of_line - digits) + len(of_box - digits)
                if len(core | in_line | in_box) == counted:
                    removed |= grid.among(of_line | (digits - of_box), line - core - in_line)
                    removed |= grid.among(of_box | (digits - of_line), box - core - in_box)
    return removed
