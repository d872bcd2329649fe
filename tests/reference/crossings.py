"""Almost Locked Pair and Triple, and Sue de Coq."""

from itertools import combinations, product

from tests.reference.grid import BOXES, DIGITS, LINES
from tests.reference.registry import reference

CROSSINGS = [(line, box) for line, box in product(LINES, BOXES) if line & box]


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
