"""Singles, intersections, subsets and basic fish."""

from itertools import combinations, product

from tests.reference.grid import BOXES, COLUMNS, DIGITS, HOUSES, LINES, ROWS
from tests.reference.registry import reference


@reference("full-house")
def full_house(grid):
    return set(), grid.among(DIGITS, [grid.open(h)[0] for h in HOUSES if len(grid.open(h)) == 1])


@reference("hidden-single")
def hidden_single(grid):
    places = [grid.among([digit], house) for digit, house in product(DIGITS, HOUSES)]
    return set(), set().union(*(one for one in places if len(one) == 1))


@reference("naked-single")
def naked_single(grid):
    return set(), grid.among(DIGITS, [cell for cell in grid.marks if len(grid.marks[cell]) == 1])


@reference("pointing", bases=BOXES, covers=LINES)
@reference("claiming", bases=LINES, covers=BOXES)
def locked_candidates(grid, bases, covers):
    removed = set()
    for digit, base, cover in product(DIGITS, bases, covers):
        if len(places := grid.places(digit, base)) >= 2 and places <= cover:
            removed |= grid.among([digit], cover - base)
    return removed


@reference("naked-pair", size=2)
@reference("naked-triple", size=3)
@reference("naked-quad", size=4)
def naked_subset(grid, size):
    removed = set()
    for house in HOUSES:
        for cells in combinations([c for c in grid.open(house) if len(grid.marks[c]) > 1], size):
            if len(grid.digits(cells)) == size:
                removed |= grid.among(grid.digits(cells), house - set(cells))
    return removed


@reference("hidden-pair", size=2)
@reference("hidden-triple", size=3)
@reference("hidden-quad", size=4)
def hidden_subset(grid, size):
    removed = set()
    for house in HOUSES:
        for digits in combinations([d for d in DIGITS if len(grid.places(d, house)) > 1], size):
            cells = set().union(*(grid.places(digit, house) for digit in digits))
            if len(cells) == size:
                removed |= grid.among(set(DIGITS) - set(digits), cells)
    return removed


@reference("x-wing", size=2)
@reference("swordfish", size=3)
@reference("jellyfish", size=4)
def basic_fish(grid, size):
    removed = set()
    for digit, (lines, across) in product(DIGITS, [(ROWS, COLUMNS), (COLUMNS, ROWS)]):
        for base in combinations(
            [line for line in lines if len(grid.places(digit, line)) > 1], size
        ):
            body = grid.places(digit, set().union(*base))
            cover = [line for line in across if line & body]
            if len(cover) == size:
                removed |= grid.among([digit], set().union(*cover) - body)
    return removed
