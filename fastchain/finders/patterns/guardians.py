"""Patterns that would be impossible if their cells held only some digits.

The other candidates of those cells are the *guardians*. One of them is true, so a candidate that
conflicts with them all goes. A search keeps those in `gone`, so as not to prove one twice.
"""

from fastchain.finders.reporting import eliminate
from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import View
from fastchain.machine.vectors import count, members
from fastchain.sudoku.geometry import ALL_DIGITS, CELL, NO_CELLS, PEERS, Cells
from fastchain.sudoku.position import seeing_all


@inline
def by_extras(position: View, digits: int) -> tuple[Cells, Cells]:
    """The open cells that have no candidate beyond some digits, and those that have one."""
    once = twice = NO_CELLS
    for digit in members(ALL_DIGITS & ~digits):
        twice |= once & position.places[digit]
        once |= position.places[digit]
    return position.open & ~once, once & ~twice


@inline
def unguarded_by(position: View, digits: int, lone: Cells, digit: int, cell: int) -> Cells:
    """The cells that a candidate would leave without guardians. `lone` are those with just one."""
    return CELL[cell] if digits >> digit & 1 else lone & position.places[digit] & PEERS[cell]


@kernel
def strike_rivals(position: View, found: View, gone: View, digits: int, cells: Cells) -> None:
    """Remove what conflicts with every guardian of a pattern, if any of that is news."""
    is_new = False
    for turn in range(18):
        digit, others = turn % 9, NO_CELLS
        for other in members(ALL_DIGITS & ~digits & ~(1 << digit)):
            others |= position.places[other] & cells
        if count(others) > 1:
            continue
        rivals = position.places[digit] & others if others else position.places[digit]
        rivals &= seeing_all(NO_CELLS if digits >> digit & 1 else position.places[digit] & cells)
        is_new |= bool(rivals & ~gone[digit])
        if turn >= 9 and is_new:
            gone[digit] |= rivals
            eliminate(position, found, digit, rivals)
