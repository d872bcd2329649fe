"""How a finder reports: `eliminate` and `place` for the effect, then `conclude` for the pattern."""

from collections.abc import Callable

from fastchain.finders.layouts import FINDER, PATTERN
from fastchain.machine.jit import Entry, entry, kernel
from fastchain.machine.layout import View, array
from fastchain.machine.vectors import members
from fastchain.machine.views import clear, view_as
from fastchain.sudoku.geometry import NO_CELLS, Cells

_LOG = array(PATTERN, 0)


def finder(function: Callable[[View, View, int], None]) -> Entry:
    """Declare `function(position, found, bound)` as a technique's finder.

    It reports every deduction that its definition allows, and never changes the position.
    """
    return entry(*FINDER)(function)


@kernel
def eliminate(position: View, found: View, digit: int, cells: Cells) -> None:
    """Remove a digit from those of the cells that have it."""
    found.remove[digit] |= cells & position.places[digit]


@kernel
def eliminate_digits(position: View, found: View, digits: int, cells: Cells) -> None:
    """Remove a set of digits from those of the cells that have them."""
    for digit in members(digits & 0x1FF):
        found.remove[digit] |= cells & position.places[digit]


@kernel
def place(position: View, found: View, digit: int, cells: Cells) -> None:
    """Put a digit in those of the cells that have it."""
    found.place[digit] |= cells & position.places[digit]


@kernel
def has_findings(found: View) -> bool:
    cells = NO_CELLS
    for digit in range(9):
        cells |= found.remove[digit] | found.place[digit]
    return bool(cells)


@kernel
def conclude(
    found: View, digits: int, cells: Cells, others: Cells, base: int, cover: int, variant: int
) -> None:
    """Close one step: the pattern that proves what was reported since the last call.

    While grading there is no log, and the effects of all steps simply add up.
    """
    if not found.log or not has_findings(found):
        return
    if found.log_count < found.log_room:
        pattern = view_as(found.log, _LOG)[found.log_count]
        pattern.remove, pattern.place = found.remove, found.place
        pattern.digits, pattern.cells, pattern.others = digits, cells, others
        pattern.base, pattern.cover, pattern.variant = base, cover, variant
    found.log_count += 1
    clear(found.remove)
    clear(found.place)
