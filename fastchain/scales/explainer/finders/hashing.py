"""The order in which the cells of a helper hint are queued.

Sudoku Explainer's is left to chance, so cell order stands in for it. SukakuExplainer keeps them in
a hash table, whose buckets are their numbers modulo its size. In a bucket they stay as found.
"""

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, View
from fastchain.machine.vectors import count, members
from fastchain.machine.views import clear, local
from fastchain.sudoku.geometry import CELL, CELLS, NO_CELLS, PEERS


@inline
def _key(cell: int, cells: int, turn: int) -> int:
    """The table starts with 16 buckets, and doubles once it has over three cells to every four."""
    buckets = 16 << (cells > 12) + (cells > 24) + (cells > 48)
    return cell % buckets << 7 | turn


@inline
def _insert(order: View, keys: View, start: int, place: int, item: int, key: int) -> None:
    """Add an item to the sorted run from `start` to `place`, after any with the same key."""
    while place > start and keys[place - 1] > key:
        order[place], keys[place] = order[place - 1], keys[place - 1]
        place -= 1
    order[place], keys[place] = item, key


@kernel
def order_pattern(remove: View, is_hashed: int, by_columns: bool, order: View) -> int:
    """List the cells that lose something, found by rows or columns, and return how many."""
    cells, keys, listed = NO_CELLS, local(I64, 81), 0
    for digit in range(9):
        cells |= remove[digit]
    for cell in members(cells):
        key = _key(cell, count(cells), cell % 9 if by_columns else 0) if is_hashed else 0
        _insert(order, keys, 0, listed, cell, key)
        listed += 1
    return listed


@kernel
def order_cycle(
    outline: View, position: View, graph: View, order: View, start: int, end: int
) -> None:
    """Sort a run of a cycle's removals. They are found from its on literals, last first."""
    literals, length = outline.literals[0], outline.lengths[0]
    exposed, own = local(CELLS, 9), NO_CELLS  # [digit]: its places that see it off in the cycle
    clear(exposed)
    for index in range(length):
        cell, digit = divmod(literals[index] >> 1, 9)
        own |= CELL[cell]
        exposed[digit] |= NO_CELLS if literals[index] & 1 else PEERS[cell] & position.places[digit]
    turns, keys, losers = local(I64, 81), local(I64, 729), NO_CELLS
    for back in range(length >> 1):
        cell, digit = divmod(literals[length - 1 - 2 * back] >> 1, 9)
        for loser in members(PEERS[cell] & exposed[digit] & ~own & ~losers):
            turns[loser] = count(losers)
            losers |= CELL[loser]
    for place in range(start, end):
        cell = graph.homes[order[place]][0]
        _insert(order, keys, start, place, order[place], _key(cell, count(losers), turns[cell]))
