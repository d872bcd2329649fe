"""Oddagons, tridagons, fireworks, exocets, and sets locked across several houses."""

from itertools import combinations, permutations, product

from tests.reference.forcing import Trials
from tests.reference.grid import BOXES, COLUMNS, DIGITS, HOUSES, PEERS, ROWS
from tests.reference.registry import reference

THIRDS = [(1, 2, 3), (4, 5, 6), (7, 8, 9)]
EITHER_WAY = [(ROWS, COLUMNS), (COLUMNS, ROWS)]


def conflict(one, other):
    return one != other and (
        one[:2] == other[:2] or (one[2] == other[2] and one[:2] in PEERS[other[:2]])
    )


def rivals_of_guardians(grid, digits, cells):
    guardians = grid.among(set(DIGITS) - set(digits), cells)
    return {c for c in grid.candidates if all(conflict(c, other) for other in guardians)}


def unguarded(grid, digits, victim):
    """The open cells whose other candidates all conflict with one."""
    near = PEERS[victim[:2]] | {victim[:2]}
    return {
        cell
        for cell, marks in grid.marks.items()
        if marks <= digits
        or (cell in near and all(conflict(victim, (*cell, d)) for d in marks - digits))
    }


def has_odd_ring(cells):
    colors = {}
    for start in cells:
        waiting = [] if start in colors else [(start, 0)]
        for cell, color in waiting:
            if cell not in colors:
                waiting += [(peer, 1 - color) for peer in PEERS[cell] & cells]
            if colors.setdefault(cell, color) != color:
                return True
    return False


@reference("bivalue-oddagon")
def bivalue_oddagon(grid):
    return {
        victim
        for a, b in combinations(DIGITS, 2)
        if len(both := grid.places(a) & grid.places(b)) > 2
        for victim in grid.candidates
        if has_odd_ring(both & unguarded(grid, {a, b}, victim))
    }


def tridagons(cells):
    def in_box(rows, columns):
        for order in permutations(columns):
            if cells >= (three := set(zip(rows, order, strict=True))):
                yield three, sum(a > b for a, b in combinations(order, 2))

    for bands, stacks in product(combinations(THIRDS, 2), repeat=2) if len(cells) > 11 else ():
        for four in product(*(in_box(*box) for box in product(bands, stacks))):
            if sum(swaps for _, swaps in four) % 2:
                yield set().union(*(three for three, _ in four))


@reference("tridagon")
def tridagon(grid):
    return {
        victim
        for digits, victim in product(map(set, combinations(DIGITS, 3)), grid.candidates)
        if any(tridagons(unguarded(grid, digits, victim)))
    }


@reference("tridagon-net")
def tridagon_net(grid):
    trials, removed = Trials(grid), set()
    for candidate in grid.candidates:
        alive, true, new = grid.candidates, set(), {candidate}
        while new:
            true, alive = true | new, alive.difference(*(trials.rivals[one] for one in new))
            left = [group & alive for group in trials.groups]
            new = {one for group in left if len(group) == 1 for one in group} - true
        if not all(left) or any(
            any(tridagons(set(grid.marks) - {c[:2] for c in alive if c[2] not in digits}))
            for digits in combinations(DIGITS, 3)
        ):
            removed.add(candidate)
    return removed


def box_of(cell):
    return next(box for box in BOXES if cell in box)


def fireworks(grid):
    """Each corner, its wings, and its fireworks."""
    for corner in grid.marks:
        box = box_of(corner)
        row, column = ROWS[corner[0] - 1] - box, COLUMNS[corner[1] - 1] - box
        for wings in map(frozenset, product(grid.open(row), grid.open(column))):
            own = {d for d in grid.marks[corner] if grid.places(d, row | column) <= wings}
            yield corner, wings, own


def keeping(grid, digits, cells):
    return grid.among(set(DIGITS) - set(digits), cells)


@reference("fireworks-triple")
def fireworks_triple(grid):
    removed = set()
    for corner, wings, own in fireworks(grid):
        for digits in combinations(own, 3):
            removed |= keeping(grid, digits, wings | {corner})
            aside = box_of(corner) - ROWS[corner[0] - 1] - COLUMNS[corner[1] - 1]
            removed |= grid.among(digits, aside)
    return removed


@reference("fireworks-quad")
def fireworks_quad(grid):
    pairs = [(c, wings, two) for c, wings, own in fireworks(grid) for two in combinations(own, 2)]
    removed = set()
    for (corner, wings, two), (other, same, more) in permutations(pairs, 2):
        if corner != other and wings == same and len({*two, *more}) == 4:
            removed |= keeping(grid, two, [corner]) | keeping(grid, two + more, wings)
    return removed


def exocet_pair(grid, digits, pair, column):
    """What a pair loses, or None if it has room for no base digit or for two."""
    targets = [cell for cell in pair if grid.digits([cell]) & digits]
    if len(targets) == 1 and not any(grid.placed.get(cell) in digits for cell in pair):
        return keeping(grid, digits, targets)
    locked = {d for d in grid.digits(pair) - digits if grid.places(d, column) <= pair}
    return keeping(grid, digits | locked, pair) if len(targets) == 2 and locked else None


def two_lines_cover(grid, digit, cells):
    cells = {c for c in cells if digit in grid.marks.get(c, [grid.placed.get(c)])}
    return any(cells <= one | other for one, other in combinations(ROWS + COLUMNS, 2))


@reference("junior-exocet")
def junior_exocet(grid):
    removed = set()
    for (rows, columns), band, stack in product(EITHER_WAY, THIRDS, THIRDS):
        inside = frozenset().union(*(rows[i - 1] for i in band))
        for row, third in product((rows[i - 1] for i in band), stack):
            base = grid.open(cell for i in stack if i != third for cell in row & columns[i - 1])
            digits = grid.digits(base)
            is_base = len(base) == 2 and len(digits) in (3, 4)
            for far in product(*(other for other in THIRDS if other != stack)) if is_base else ():
                lines = [columns[i - 1] for i in far]
                pairs = [line & inside - row for line in lines]
                lost = [exocet_pair(grid, digits, *each) for each in zip(pairs, lines, strict=True)]
                outside = columns[third - 1].union(*lines) - inside
                if None not in lost and all(two_lines_cover(grid, d, outside) for d in digits):
                    removed = removed.union(
                        *lost, keeping(grid, grid.digits(pairs[0] | pairs[1]), base)
                    )
    return removed


@reference("msls")
def msls(grid):
    sets, removed = [s for size in (3, 4, 5) for s in combinations(DIGITS, size)], set()
    homes = {cell: [house for house in HOUSES if cell in house] for cell in grid.marks}
    for rows in sets:
        places = [{c for c in grid.places(digit) if c[0] in rows} for digit in DIGITS]
        for columns in sets:
            cells = {cell for cell in product(rows, columns) if cell in grid.marks}
            spare, covered = len(cells), []
            for digit, some in zip(DIGITS, places, strict=True):
                kinds = list(map(set, zip(*map(homes.get, some & cells), strict=True)))
                spare -= (cost := min(map(len, kinds), default=0))
                covered += [(digit, kind) for kind in kinds if len(kind) == cost]
                if spare < 0:
                    break
            for digit, houses in covered if spare == 0 else ():
                removed |= grid.among([digit], frozenset().union(*houses) - cells)
    return removed


def cheapest_covers(cells, houses):
    for size in range(9):
        if covers := [s for s in combinations(houses, size) if cells <= frozenset().union(*s)]:
            return covers


@reference("sk-loop")
def sk_loop(grid):
    apart = [(a, b) for a, b in combinations(DIGITS, 2) if (a - 1) // 3 != (b - 1) // 3]
    removed = set()
    for corners in (set(product(*lines)) for lines in product(apart, repeat=2)):
        houses = [house for house in HOUSES if house & corners]
        loop = {cell for cell in grid.marks if sum(cell in house for house in houses) == 2}
        loop = {cell for cell in loop if box_of(cell) in houses}
        covers = {d: cheapest_covers(grid.places(d, loop), houses) for d in grid.digits(loop)}
        if sum(len(some[0]) for some in covers.values()) == len(loop):
            for digit, cover in ((d, cover) for d, some in covers.items() for cover in some):
                twice = {cell for cell in loop if sum(cell in house for house in cover) == 2}
                removed |= grid.among([digit], frozenset().union(*cover) - loop | twice)
    return removed


@reference("extended-rectangle")
def extended_rectangle(grid):
    removed = set()
    for lines, (a, b) in product((ROWS, COLUMNS), combinations(range(9), 2)):
        facing = zip(sorted(lines[a]), sorted(lines[b]), strict=True)
        facing = [pair for pair in facing if len(grid.open(pair)) == 2]
        for size in range(3, 10):
            for pairs in combinations(facing, size):
                cells = [cell for pair in pairs for cell in pair]
                if a // 3 != b // 3 and len(set(map(box_of, cells))) > 2:
                    continue
                for digits in map(set, combinations(grid.digits(cells), size)):
                    held = [[grid.marks[cell] & digits for cell in pair] for pair in pairs]
                    if all(here == there and len(here) > 1 for here, there in held):
                        removed |= rivals_of_guardians(grid, digits, cells)
    return removed
