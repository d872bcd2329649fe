"""Which candidates a technique of one digit could possibly remove.

A template is one way to lay a digit out over the whole grid. Reasoning about a digit alone can
remove only candidates that are in no template, and place only by removing such candidates. Most
digits have none, so fish, colors and X-Cycles ask here first and skip them.
"""

from fastchain.core.geometry import NO_CELLS
from fastchain.core.jit import kernel
from fastchain.core.layout import CELLS, I64, Cells, View, array, record, table
from fastchain.core.vectors import cells_from, lowest, members
from fastchain.core.views import clear, local, view_as

_MEMO = record(places=array(CELLS, 9), placed=array(CELLS, 9), targets=array(CELLS, 9))
# [column]: the column itself, then from bit 9 the other columns of its box
_TAKES = table(I64, [1 << column | 7 << column // 3 * 3 + 9 for column in range(9)])
_SAME_BAND = table(I64, [0x1FF if row % 3 == 0 else 0x3FFFF for row in range(10)])


@kernel
def _lay_out(rows: View, chosen: View) -> bool:
    """Choose a column in each row, with none twice and no two in a box."""
    taken, untried = local(I64, 10), local(I64, 10)
    row = taken[0] = 0
    columns = rows[0]
    while True:
        while not columns:
            if row == 0:
                return False
            row -= 1
            columns = untried[row]
        chosen[row], untried[row] = columns & -columns, columns & (columns - 1)
        if row == 8:
            return True
        blocked = (taken[row] | _TAKES[lowest(columns)]) & _SAME_BAND[row + 1]
        row += 1
        taken[row] = blocked
        columns = rows[row] & ~(blocked | blocked >> 9)


@kernel
def _in_no_template(position: View, digit: int) -> Cells:
    rows, covered, chosen = local(I64, 9), local(I64, 9), local(I64, 9)
    clear(covered)
    for row in range(9):
        rows[row] = position.spots[digit][row]
    for cell in members(position.placed[digit]):
        rows[cell // 9] = covered[cell // 9] = 1 << cell % 9
    targets = NO_CELLS
    for row in range(9):
        columns = rows[row]
        while columns & ~covered[row]:
            rows[row] = columns & ~covered[row]
            if not _lay_out(rows, chosen):
                targets |= cells_from(rows[row], 9 * row)
                columns &= covered[row]
                break
            for other in range(9):
                covered[other] |= chosen[other]
        rows[row] = columns
    return targets


@kernel
def targets(position: View, found: View, digit: int) -> Cells:
    """The digit's candidates that are in no template. Worked out once for each change."""
    memo = view_as(found.templates, _MEMO)
    if memo.places[digit] != position.places[digit] or memo.placed[digit] != position.placed[digit]:
        memo.places[digit], memo.placed[digit] = position.places[digit], position.placed[digit]
        memo.targets[digit] = (
            _in_no_template(position, digit) if position.places[digit] else NO_CELLS
        )
    return memo.targets[digit]


@kernel
def promising_digits(position: View, found: View) -> int:
    """The digits that changed since this rung last ran, and have a candidate in no template."""
    digits = 0
    for digit in members(found.changed_digits):
        if targets(position, found, digit):
            digits |= 1 << digit
    return digits
