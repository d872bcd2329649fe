"""Skyscraper, Two-String Kite, Turbot Fish, Empty Rectangle, and templates."""

from itertools import permutations, product

from tests.reference.grid import BOXES, COLUMNS, DIGITS, HOUSES, LINES, PEERS, ROWS
from tests.reference.registry import reference


def strings(grid, digit, houses):
    """Each conjugate pair in these houses, in both directions."""
    pairs = [places for house in houses if len(places := grid.places(digit, house)) == 2]
    return [string for pair in pairs for string in permutations(pair)]


def together(cells, houses):
    return any(set(cells) <= house for house in houses)


@reference("skyscraper", shapes=[(ROWS, COLUMNS, ROWS), (COLUMNS, ROWS, COLUMNS)], apart=LINES)
@reference("two-string-kite", shapes=[(ROWS, BOXES, COLUMNS)])
@reference("turbot-fish", shapes=[(HOUSES, HOUSES, HOUSES)])
def two_strings(grid, shapes, apart=()):
    removed = set()
    for digit, (first, bridges, second) in product(DIGITS, shapes):
        for (a, b), (c, d) in product(strings(grid, digit, first), strings(grid, digit, second)):
            if len({a, b, c, d}) == 4 and together([b, c], bridges) and not together([a, d], apart):
                removed |= grid.among([digit], PEERS[a] & PEERS[d])
    return removed


@reference("empty-rectangle")
def empty_rectangle(grid):
    removed = set()
    for digit, box, (lines, across) in product(DIGITS, BOXES, [(ROWS, COLUMNS), (COLUMNS, ROWS)]):
        corner = grid.places(digit, box)
        for entry, leaving in product(lines, across):
            if corner <= entry | leaving and corner - entry and corner - leaving:
                if not entry & leaving & box:
                    continue
                for near, far in strings(grid, digit, [line for line in across if not line & box]):
                    [far_line] = [line for line in lines if far in line]
                    if near in entry and not far_line & box:
                        removed |= grid.among([digit], far_line & leaving)
    return removed


def templates(grid, digit):
    """Every way to put a digit once in each house."""
    cells = grid.places(digit) | {cell for cell in grid.placed if grid.placed[cell] == digit}
    layouts = [frozenset()]
    for row in ROWS:
        layouts = [
            some | {cell} for some in layouts for cell in row & cells if not some & PEERS[cell]
        ]
    return layouts


@reference("template")
def template(grid):
    layouts, before = {digit: templates(grid, digit) for digit in DIGITS}, None
    while layouts != before:
        before = layouts
        needed = {
            digit: frozenset.intersection(*before[digit]) for digit in DIGITS if before[digit]
        }
        layouts = {
            digit: [
                layout
                for layout in before[digit]
                if not any(layout & needed[other] for other in needed if other != digit)
            ]
            for digit in DIGITS
        }
    used = {(*cell, digit) for digit in DIGITS for layout in layouts[digit] for cell in layout}
    return grid.candidates - used
