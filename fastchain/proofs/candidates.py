"""Sets of candidates as Python integers, for tracing proofs.

code    81 * digit + cell: a candidate's bit
group   a cell's candidates (0-80), or a digit's places in a house (81 + 27 * digit + house)
"""

from collections.abc import Iterable, Iterator

from fastchain.sudoku.geometry import CELLS_OF, PEERS_OF, bit_set
from fastchain.sudoku.notation import Position

ALL_CELLS = (1 << 81) - 1
HOUSES = [bit_set(cells) for cells in CELLS_OF]
PEERS = [bit_set(peers) for peers in PEERS_OF]

# [mask of digits]: those candidates of the first cell
_SPREAD = [sum(1 << 81 * d for d in range(9) if mask >> d & 1) for mask in range(512)]
GROUPS = [_SPREAD[-1] << cell for cell in range(81)]
GROUPS += [house << 81 * digit for digit in range(9) for house in HOUSES]
# [code]: the other candidates of its four groups
RIVALS = [
    (GROUPS[cell] ^ 1 << 81 * digit + cell) | PEERS[cell] << 81 * digit
    for digit in range(9)
    for cell in range(81)
]


def members(bits: int) -> Iterator[int]:
    """The members of a bit set, ascending."""
    while bits:
        low = bits & -bits
        yield low.bit_length() - 1
        bits ^= low


def lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def union(sets: Iterable[int]) -> int:
    bits = 0
    for each in sets:
        bits |= each
    return bits


def among(digits: int, cells: int) -> int:
    """Each of some digits in each of some cells, live or not."""
    return _SPREAD[digits & 0x1FF] * cells


def cells_of(codes: int) -> int:
    return union(codes >> 81 * digit & ALL_CELLS for digit in range(9))


def live(position: Position) -> int:
    """The candidates of the open cells."""
    return sum(_SPREAD[position.marks[c]] << c for c in members(ALL_CELLS ^ position.placed))


def places(position: Position, digit: int, cells: int = ALL_CELLS) -> int:
    """Those of some cells that are open and have a digit as a candidate."""
    return sum(1 << c for c in members(cells & ~position.placed) if position.marks[c] >> digit & 1)


def digits_in(position: Position, cells: int) -> int:
    """The digits that some cells hold between them."""
    return union(position.marks[cell] for cell in members(cells))


def houses_with(cells: int) -> list[int]:
    """The houses that hold all of some cells."""
    return [house for house, inside in enumerate(HOUSES) if not cells & ~inside]


def conjugate_pairs(position: Position, digit: int) -> list[int]:
    """Each pair of cells that are a house's only places for a digit, once."""
    cells = places(position, digit)
    return list(dict.fromkeys(cells & h for h in HOUSES if (cells & h).bit_count() == 2))
