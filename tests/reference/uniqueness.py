"""Rectangles, unique loops and the Bivalue Universal Grave."""

from itertools import combinations, permutations, product

from tests.reference.coloring import clusters
from tests.reference.crossings import subsets
from tests.reference.grid import BOXES, CELLS, COLUMNS, DIGITS, HOUSES, ROWS, seeing_all
from tests.reference.registry import reference

# Each as its corners in turn, so that the first and third are opposite.
RECTANGLES = [
    corners
    for (top, bottom), (left, right) in product(combinations(DIGITS, 2), repeat=2)
    for corners in [((top, left), (top, right), (bottom, right), (bottom, left))]
    if sum(not box.isdisjoint(corners) for box in BOXES) == 2
]


def one_is_true(grid, extras):
    """Types 1 to 5, given that one of these candidates is true."""
    roof, digits = {extra[:2] for extra in extras}, {extra[2] for extra in extras}
    ordinary = grid.among(DIGITS, roof) - extras
    if len(roof) <= 1:
        return ordinary
    removed = grid.among(digits, seeing_all(roof)) if len(digits) == 1 else set()
    for house in [house for house in HOUSES if roof <= house]:
        for subset in subsets(grid.open(house - roof)):
            if len(locked := digits | grid.digits(subset)) == len(subset) + 1:
                for digit in locked:
                    holders = grid.places(digit, subset) | {e[:2] for e in extras if e[2] == digit}
                    removed |= grid.among([digit], seeing_all(holders))
        for digit in set(DIGITS) - digits:
            if len(roof) == 2 and grid.places(digit, house) == roof:
                removed |= ordinary - grid.among([digit], roof)
    return removed


def extras_of(grid, cells, pair):
    return grid.among(set(DIGITS) - set(pair), cells)


def deadly_rectangles(grid):
    """(corners, pair) for each rectangle with the pair in all cells, from each bivalue corner."""
    for corners, turn in product(RECTANGLES, range(4)):
        pair = grid.marks.get(corners[turn], ())
        if len(pair) == 2 and all(pair <= grid.digits([cell]) for cell in corners):
            yield corners[turn:] + corners[:turn], pair


def confined(grid, digit, corners, lines):
    return all(grid.places(digit, line) <= set(corners) for line in lines if line & set(corners))


@reference("unique-rectangle")
def unique_rectangle(grid):
    removed = set()
    for corners, pair in deadly_rectangles(grid):
        removed |= one_is_true(grid, extras_of(grid, corners, pair))
        if [grid.marks[cell] == pair for cell in corners] == [True, False, True, False]:
            for digit, lines in product(pair, [ROWS, COLUMNS]):
                if confined(grid, digit, corners, lines):
                    removed |= grid.among([digit], corners[1::2])
    return removed


@reference("hidden-rectangle")
def hidden_rectangle(grid):
    removed = set()
    for corners, pair in deadly_rectangles(grid):
        for a, b in permutations(pair):
            if confined(grid, a, corners, [line for line in ROWS + COLUMNS if corners[2] in line]):
                removed |= grid.among([b], [corners[2]])
    return removed


@reference("linked-rectangle")
def linked_rectangle(grid):
    removed = set()
    for (corner, one, opposite, other), pair in deadly_rectangles(grid):
        for (mate, linked), (a, b) in product(permutations([one, other]), permutations(pair)):
            is_linked = any(grid.places(a, house) == {corner, linked} for house in HOUSES)
            if is_linked and grid.marks[mate] == pair:
                removed |= grid.among([b], [opposite])
    return removed


@reference("avoidable-rectangle")
def avoidable_rectangle(grid):
    removed = set()
    for corners in [] if grid.from_candidates else RECTANGLES:
        if grid.given & set(corners) or len(roof := grid.open(corners)) not in (1, 2):
            continue
        for a, b in permutations(DIGITS, 2):
            deadly = dict(zip(corners, (a, b, a, b), strict=True))
            if all(
                deadly[cell] in grid.marks.get(cell, [grid.placed.get(cell)]) for cell in corners
            ):
                extras = {grid.marks[cell] - {deadly[cell]} for cell in roof}
                if len(roof) == 1:
                    removed |= grid.among([deadly[roof[0]]], roof)
                elif len(extras) == 1 and len(extra := extras.pop()) == 1:
                    removed |= grid.among(extra, seeing_all(roof))
    return removed


def twice_or_never(usable):
    """The sets of usable cells that have two cells or none in every house."""
    found = [frozenset()]
    for row in ROWS:
        choices = [(), *combinations(usable & row, 2)]
        passed = {cell for cell in CELLS if cell <= max(row)}
        found = [
            cells
            for some, choice in product(found, choices)
            for cells in [some.union(choice)]
            if all(
                len(cells & house) in ((0, 1, 2) if (house & usable) - passed else (0, 2))
                for house in HOUSES
            )
        ]
    return found


@reference("unique-loop")
def unique_loop(grid):
    removed = set()
    for pair in {digits for digits in grid.marks.values() if len(digits) == 2}:
        floor = {cell for cell in grid.marks if grid.marks[cell] == pair}
        if len(floor) < 2:
            continue
        for cells in twice_or_never({cell for cell in grid.marks if pair <= grid.marks[cell]}):
            if len(cells) >= 6 and len(cells & floor) >= 2:
                colorings = clusters(cells & house for house in HOUSES if cells & house)
                if all(color | other == cells and not color & other for color, other in colorings):
                    removed |= one_is_true(grid, extras_of(grid, cells, pair))
    return removed


@reference("bug")
def bug(grid):
    extras = {
        (*cell, digit)
        for cell, digits in grid.marks.items()
        for digit in digits
        if len(digits) > 2 and all(len(grid.places(digit, h)) > 2 for h in HOUSES if cell in h)
    }
    groups = [grid.among(DIGITS, [cell]) for cell in grid.marks]
    groups += [grid.among([digit], house) for digit, house in product(DIGITS, HOUSES)]
    is_grave = all(len(group - extras) == 2 for group in groups if group)
    return one_is_true(grid, extras) if is_grave else set()
