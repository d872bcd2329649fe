"""Every set of some cells of a house, with the digits that it holds, sixteen sets to a vector."""

from fastchain.machine.jit import inline
from fastchain.machine.layout import U16, View, array, record, table, vector
from fastchain.machine.vectors import lowest, members, spread
from fastchain.sudoku.geometry import CELL_AT

_SIXTEEN = vector(U16, 16)
_WITH = table(_SIXTEEN, [[0xFFFF * (index >> bit & 1) for index in range(16)] for bit in range(4)])
# Sixteen sets. `true_digits` means nothing unless `found.prunes`.
_BLOCK = record(spots=_SIXTEEN, digits=_SIXTEEN, true_digits=_SIXTEEN)
CELL_SETS = array(_BLOCK, 32)


@inline
def list_sets(position: View, found: View, house: int, spots: int, sets: View) -> int:
    """List the sets of some spots of a house, counting in binary. Returns how many blocks.

    The first set is empty. With fewer than four spots, so are those that fill up the block.
    """
    chosen = digits = true_digits = spread(_WITH[0], 0)
    unused = chosen
    for bit in range(4):  # always four, since a loop of fixed length does not branch
        cell = CELL_AT[house][lowest(spots | 256)]
        unused |= _WITH[bit] & spread(chosen, -(spots == 0))
        chosen |= _WITH[bit] & spread(chosen, spots & -spots)
        digits |= _WITH[bit] & spread(chosen, position.cells[cell])
        true_digits |= _WITH[bit] & spread(chosen, found.true_digits[cell])
        spots &= spots - 1
    sets[0].spots, sets[0].digits = chosen & ~unused, digits & ~unused
    sets[0].true_digits, listed = true_digits, 1
    for spot in members(spots):
        cell = CELL_AT[house][spot]
        for index in range(listed):
            old, new = sets[index], sets[listed + index]
            new.spots = old.spots | spread(chosen, 1 << spot)
            new.digits = old.digits | spread(chosen, position.cells[cell])
            new.true_digits = old.true_digits | spread(chosen, found.true_digits[cell])
        listed *= 2
    return listed
