"""The minimal lexicographic form: the least of a puzzle's morphs, read row by row, blanks first.

The form is built three cells at a time. Each step extends every partial morph that ties for the
least text so far, and keeps those that tie again. Columns that have been blank in every row so
far cannot be told apart yet, so their order is left open until a digit turns up in one. Such
free columns always come first in their stack, and wholly free stacks come first in the row.
"""

from itertools import permutations

from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, U8, View, array, record, table
from fastchain.jit.vectors import count, lowest, members
from fastchain.jit.views import local
from fastchain.sudoku.geometry import ALL_DIGITS, HOUSE_AT
from fastchain.sudoku.layouts import GRIDS, MORPHS

_NAMED = 40  # the bit of a morph's `labels` at which its count of names starts
# The first one, two and six orders move only the first one, two and three items.
ORDERS = table(U8, sorted(permutations(range(3)), key=lambda order: order[::-1], reverse=True))
_ORDER_COUNT = table(U8, [1, 1, 2, 6])
_TIES = record(least=I64, count=I64)
_ROWS = array(U8, 18, 9)


@inline
def _next_rows(morph: View, taken: int) -> int:
    """Return the rows that may come next: the rest of the band, or any of an unused band."""
    free = 0x1FF & ~morph.used
    return free & 7 << morph.row % 9 // 3 * 3 if taken % 3 else free


@inline
def _stack_at(columns: int, slot: int) -> int:
    return columns >> 12 * slot & 0xFFF


@inline
def _free_columns(morph: View, stack: int) -> int:
    return 3 - count(morph.fixed >> (stack & 15) // 3 * 3 & 7)


@inline
def _arrange(
    morph: View, cells: View, row: int, columns: int, slot: int, ties: View, kept: View
) -> None:
    """Try each order of the free columns of the stack at `slot`."""
    stack = _stack_at(columns, slot)
    free = _free_columns(morph, stack)
    for choice in range(_ORDER_COUNT[free]):
        order = ORDERS[choice]
        labels, fixed, text, arranged = morph.labels, morph.fixed, 0, 0
        for place in range(3):
            column = stack >> 4 * order[place] & 15
            digit = cells[column]
            if digit:
                fixed |= 1 << column
                if not labels >> 4 * digit & 15:
                    labels += 1 << _NAMED
                    labels |= labels >> _NAMED << 4 * digit
            elif 0 < place < free and (text or order[place] < order[place - 1]):
                text = ties.least + 1  # free blanks go first, and one order of them is enough
                break
            text = text << 4 | labels >> 4 * digit & 15
            arranged |= column << 4 * place
        if text < ties.least:
            ties.least, ties.count = text, 0
        if text == ties.least:
            new = kept[ties.count]
            new.columns = columns ^ (stack ^ arranged) << 12 * slot
            new.labels, new.fixed, new.row = labels, fixed, row
            new.used = morph.used | 1 << row % 9
            ties.count += 1


@inline
def _extend(morph: View, cells: View, row: int, slot: int, ties: View, kept: View) -> None:
    """Try each stack that may stand at `slot`."""
    here = _stack_at(morph.columns, slot)
    choices = 1 << slot
    for other in range(slot, 3):
        stack = _stack_at(morph.columns, other)
        if _free_columns(morph, stack) < 3:
            break
        if not cells[stack & 15] | cells[stack >> 4 & 15] | cells[stack >> 8]:
            choices = 1 << other  # nothing beats a blank stack, and it stays free
            break
        choices |= 1 << other
    for other in members(choices):
        swap = here ^ _stack_at(morph.columns, other)
        columns = morph.columns ^ swap << 12 * slot ^ swap << 12 * other
        _arrange(morph, cells, row, columns, slot, ties, kept)


@kernel
def _minimise(grid: View, form: View, morphs: View, spare: View) -> None:
    rows, ties = local(_ROWS), local(_TIES)
    for row in range(9):
        for column in range(9):
            rows[row][column] = rows[9 + column][row] = grid[9 * row + column]
    for side in range(2):
        start = morphs[side]
        start.columns, start.row = 0x876543210, 9 * side
        start.labels = start.fixed = start.used = 0
    ties.count = 2
    for step in range(27):
        alive, slot = ties.count, step % 3
        ties.least, ties.count = 0xFFF, 0
        for index in range(alive):
            morph = morphs[index]
            choices = 1 << morph.row
            if slot == 0:
                choices = _next_rows(morph, step // 3) << morph.row // 9 * 9
            for row in members(choices):
                _extend(morph, rows[row], row, slot, ties, spare)
        for place in range(3):
            form[3 * step + place] = ties.least >> 8 - 4 * place & 15
        morphs, spare = spare, morphs


@entry(GRIDS, GRIDS, I64, MORPHS, MORPHS)
def minimise(grids: View, forms: View, rows: int, morphs: View, spare: View) -> None:
    """Write each grid's minimal form into `forms`, which may be `grids` itself.

    `morphs` and `spare` must each have room for every arrangement.
    """
    for row in range(rows):
        _minimise(grids[row], forms[row], morphs, spare)


@entry(GRIDS, I64, array(U8, 0))
def fill_unopposed(grids: View, rows: int, is_changed: View) -> None:
    """Fill each cell whose only lawful digit is lawful in no peer. Flag the grids that change."""
    held, once, twice, lawful = local(I64, 27), local(I64, 27), local(I64, 27), local(I64, 81)
    for row in range(rows):
        grid, is_changed[row] = grids[row], False
        for house in range(27):
            held[house] = once[house] = twice[house] = 0
        for cell in range(81):
            for kind in range(3):
                held[HOUSE_AT[cell][kind]] |= 1 << grid[cell] >> 1
        for cell in range(81):
            houses = HOUSE_AT[cell]
            taken = held[houses[0]] | held[houses[1]] | held[houses[2]]
            lawful[cell] = 0 if grid[cell] else ALL_DIGITS & ~taken
            for kind in range(3):
                twice[houses[kind]] |= once[houses[kind]] & lawful[cell]
                once[houses[kind]] |= lawful[cell]
        for cell in range(81):
            houses = HOUSE_AT[cell]
            opposed = twice[houses[0]] | twice[houses[1]] | twice[houses[2]]
            if count(lawful[cell]) == 1 and not lawful[cell] & opposed:
                grid[cell], is_changed[row] = lowest(lawful[cell]) + 1, True
