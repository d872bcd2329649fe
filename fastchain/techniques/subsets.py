"""Naked subsets, hidden subsets and basic fish: three views of `locked_sets`."""

from fastchain.core.findings import conclude, eliminate, eliminate_digits, finder
from fastchain.core.geometry import ALL_SPOTS, CELL_AT, COLUMNS, HOUSE, NO_CELLS, ROWS
from fastchain.core.jit import kernel
from fastchain.core.layout import U16, View
from fastchain.core.position import cells_at
from fastchain.core.vectors import count, members
from fastchain.core.views import local
from fastchain.techniques.locked_sets import SETS, locked_sets, small_items, union


@kernel
def _useful_sets(masks: View, size: int, sets: View) -> int:
    """The locked sets whose bits some other mask has too, so that something can go."""
    items, live = small_items(masks, size)
    if count(items) < size or live <= size:
        return 0
    useful = 0
    for index in range(locked_sets(masks, items, size, sets)):
        chosen = sets[useful] = sets[index]
        useful += union(masks, chosen) & union(masks, ALL_SPOTS & ~chosen) != 0
    return useful


@finder
def naked_subset(position: View, found: View, size: int) -> None:
    """k cells of a house, each with two or more candidates, have k digits between them.

    Those cells need all k digits, which therefore leave the rest of the house.
    """
    masks, sets = local(U16, 9), local(SETS)
    for house in members(found.changed_houses):
        if count(position.vacant[house]) <= size:
            continue
        for spot in range(9):
            masks[spot] = position.cells[CELL_AT[house][spot]]
        for index in range(_useful_sets(masks, size, sets)):
            digits, cells = union(masks, sets[index]), cells_at(house, sets[index])
            eliminate_digits(position, found, digits, HOUSE[house] & ~cells)
            conclude(found, digits, cells, NO_CELLS, 1 << house, 0, 0)


@finder
def hidden_subset(position: View, found: View, size: int) -> None:
    """k digits, each with two or more places in a house, have k places between them.

    Those digits need all k cells, so other digits leave them.
    """
    masks, sets = local(U16, 9), local(SETS)
    for house in members(found.changed_houses):
        if count(position.vacant[house]) <= size:
            continue
        for digit in range(9):
            masks[digit] = position.spots[digit][house]
        for index in range(_useful_sets(masks, size, sets)):
            digits, cells = sets[index], cells_at(house, union(masks, sets[index]))
            eliminate_digits(position, found, ~digits, cells)
            conclude(found, digits, cells, NO_CELLS, 1 << house, 0, 0)


@finder
def basic_fish(position: View, found: View, size: int) -> None:
    """In k rows, each with two or more places for a digit, all places lie in k columns.

    The rows use up the digit in those columns, so it leaves the rest of them. The same holds
    with rows and columns exchanged.
    """
    masks, sets = local(U16, 9), local(SETS)
    for digit in members(found.changed_digits):
        for first in range(ROWS, COLUMNS + 1, COLUMNS):
            for line in range(9):
                masks[line] = position.spots[digit][first + line]
            for index in range(_useful_sets(masks, size, sets)):
                base, cover = sets[index] << first, union(masks, sets[index]) << (COLUMNS - first)
                body = covered = NO_CELLS
                for house in members(base):
                    body |= HOUSE[house] & position.places[digit]
                for house in members(cover):
                    covered |= HOUSE[house]
                eliminate(position, found, digit, covered & ~body)
                conclude(found, 1 << digit, body, NO_CELLS, base, cover, 0)
