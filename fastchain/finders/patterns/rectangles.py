"""Rectangles of four cells in two rows, two columns and two boxes, which uniqueness rules out."""

from fastchain.finders.findings import conclude, eliminate, eliminate_digits, finder
from fastchain.finders.layouts import Findings
from fastchain.finders.patterns.deadly import avoid_pair
from fastchain.finders.patterns.house_sets import HOUSES_AT, IN_HOUSES, shared_houses
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import table
from fastchain.jit.vectors import count, highest, lowest, members
from fastchain.sudoku.geometry import (
    CELL,
    CELLS,
    COLUMNS,
    HOUSE,
    HOUSE_AT,
    NO_CELLS,
    PEERS,
    Cells,
)
from fastchain.sudoku.layouts import Position
from fastchain.sudoku.position import cells_of_size, seeing_all
from fastchain.sudoku.tables import CHUTES

# [cell]: the cells that can be its opposite corner in a rectangle of two boxes
_OPPOSITES = table(CELLS, [CHUTES.values[c] & ~PEERS.values[c] & ~(1 << c) for c in range(81)])


@inline
def _lines(cell: int) -> Cells:
    return HOUSE[HOUSE_AT[cell][0]] | HOUSE[HOUSE_AT[cell][1]]


@inline
def _other_diagonal(corner: int, opposite: int) -> Cells:
    return _lines(corner) & _lines(opposite)


@inline
def _rectangles_at(position: Position, corner: int) -> Cells:
    """The opposite corners of the rectangles that have a bivalue cell's digits in every cell."""
    a, b = lowest(position.cells[corner]), highest(position.cells[corner])
    row, column = HOUSE_AT[corner][0], HOUSE_AT[corner][1]
    columns = IN_HOUSES[1][position.spots[a][row] & position.spots[b][row]]
    rows = IN_HOUSES[0][position.spots[a][column] & position.spots[b][column]]
    return position.places[a] & position.places[b] & _OPPOSITES[corner] & columns & rows


@kernel
def _x_wing(position: Position, found: Findings, corner: int, opposite: int) -> None:
    """Type 6, for a rectangle with these two bivalue corners."""
    pair, roof = position.cells[corner], _other_diagonal(corner, opposite)
    cells = roof | CELL[corner] | CELL[opposite]
    for digit in members(pair):
        for kind in range(2):
            first, second = HOUSE_AT[corner][kind], HOUSE_AT[opposite][kind]
            if position.places[digit] & (HOUSE[first] | HOUSE[second]) == cells:
                eliminate(position, found, digit, roof)
                conclude(found, digits=pair, cells=cells, lines=1 << first | 1 << second, type=6)
                break


@finder
def unique_rectangle(position: Position, found: Findings, bound: int) -> None:
    """Four cells in two rows, two columns and two boxes all have the candidates ab. If they held
    only a and b, the two could be swapped for a second solution, so some extra candidate is true.

    Type 1: one cell has extras, and loses a and b. Types 2 and 5: the only extra digit is c, in one
    side or otherwise, and it leaves the cells that see each such c. Type 3: two cells of a house
    have the extras, and act as one cell in a naked subset there. Type 4: those two are the house's
    only places for a, so neither is b. Type 6: two opposite cells have the extras, and a is
    confined to the rectangle in both rows or both columns, so neither is a.

    Pattern: `digits` are a and b, and `cells` the rectangle. Types 3 and 4 have a `house`, type 3
    the rest of its `subset`, and type 6 its two `lines`.
    """
    bivalue, done = cells_of_size(position, 2), NO_CELLS
    for corner in members(bivalue):
        for opposite in members(_rectangles_at(position, corner)):
            diagonal = _other_diagonal(corner, opposite)
            cells = diagonal | CELL[corner] | CELL[opposite]
            if not cells & done:
                avoid_pair(position, found, position.cells[corner], cells, cells & ~bivalue)
                if cells & ~bivalue == diagonal:
                    _x_wing(position, found, corner, opposite)
        done |= CELL[corner]


@finder
def hidden_rectangle(position: Position, found: Findings, bound: int) -> None:
    """Four cells in two rows, two columns and two boxes all have the candidates ab, and one corner
    has no others. In the row and the column of the opposite corner, a is confined to the rectangle.

    If the opposite corner were b, its neighbours would be a and the first corner b, and the two
    digits could be swapped for a second solution. So b leaves the opposite corner.

    Pattern: `digits` are a and b, `cells` the rectangle, `corner` the bivalue one, and `lines` the
    two in which a is confined.
    """
    for corner in members(cells_of_size(position, 2)):
        pair = position.cells[corner]
        for opposite in members(_rectangles_at(position, corner)):
            cells = _other_diagonal(corner, opposite) | CELL[corner] | CELL[opposite]
            for digit in members(pair):
                if not position.places[digit] & _lines(opposite) & ~cells:
                    eliminate_digits(position, found, pair ^ 1 << digit, CELL[opposite])
                    lines = HOUSES_AT[opposite] ^ 1 << HOUSE_AT[opposite][2]
                    conclude(found, digits=pair, cells=cells, corner=CELL[corner], lines=lines)


@finder
def linked_rectangle(position: Position, found: Findings, bound: int) -> None:
    """Four cells in two rows, two columns and two boxes all have the candidates ab, and two that
    are side by side have no others. One of those two and its other neighbour are a house's only
    places for a. These are also known as hidden rectangles of types 2 and 2b.

    If the fourth cell were b, the bivalue cells would be a and b, and the link would put a in the
    third. The two digits could be swapped for a second solution, so b leaves the fourth cell.

    Pattern: `digits` are a and b, `cells` the rectangle, `floor` the two bivalue cells, and `link`
    the only places for a in `house`.
    """
    bivalue = cells_of_size(position, 2)
    for corner in members(bivalue):
        pair = position.cells[corner]
        for opposite in members(_rectangles_at(position, corner)):
            diagonal = _other_diagonal(corner, opposite)
            for mate in members(diagonal & bivalue):
                link, floor = diagonal ^ CELL[mate] | CELL[corner], CELL[mate] | CELL[corner]
                for digit in members(pair):
                    for house in members(shared_houses(link)):
                        if position.places[digit] & HOUSE[house] == link:
                            eliminate_digits(position, found, pair ^ 1 << digit, CELL[opposite])
                            cells = floor | link | CELL[opposite]
                            conclude(
                                found,
                                digits=pair,
                                cells=cells,
                                floor=floor,
                                link=link,
                                house=1 << house,
                            )
                            break


@kernel
def _solved_diagonal(
    position: Position, found: Findings, a: int, corner: int, opposite: int
) -> None:
    """Avoidable rectangles in which two opposite corners were solved as a."""
    diagonal = _other_diagonal(corner, opposite)
    cells, roof = diagonal | CELL[corner] | CELL[opposite], diagonal & position.open
    if not roof or diagonal & position.given:
        return
    digits = position.cells[lowest(roof)]
    for b in members(digits):
        if diagonal & position.placed[b]:
            eliminate(position, found, b, roof)
            conclude(found, digits=1 << a | 1 << b, cells=cells, roof=roof, type=1)
        elif roof == diagonal and count(digits) == 2 and digits == position.cells[highest(roof)]:
            eliminate_digits(position, found, digits ^ 1 << b, seeing_all(roof))
            conclude(found, digits=1 << a | 1 << b, cells=cells, roof=roof, type=2)


@kernel
def _open_side(position: Position, found: Findings, first: int, second: int) -> None:
    """Avoidable rectangles in which two bivalue cells of a line, with one digit in common, face two
    solved cells."""
    extra = position.cells[first] & position.cells[second]
    a, b = lowest(position.cells[first] ^ extra), lowest(position.cells[second] ^ extra)
    roof = CELL[first] | CELL[second]
    for opposite in members(position.placed[a] & _OPPOSITES[first] & _lines(second)):
        last = _other_diagonal(first, opposite) ^ CELL[second]
        floor = last | CELL[opposite]
        if last & position.placed[b] and not floor & position.given:
            eliminate(position, found, lowest(extra), PEERS[first] & PEERS[second])
            conclude(found, digits=1 << a | 1 << b, cells=floor | roof, roof=roof, type=2)


@finder
def avoidable_rectangle(position: Position, found: Findings, bound: int) -> None:
    """Four cells in two rows, two columns and two boxes, none of them given, cannot end with a on
    one diagonal and b on the other: the two could be swapped for a second solution.

    Type 1: three are solved that way, so the fourth loses the digit that would complete it. Type 2:
    two are solved that way, and each of the others has just its completing digit and c. One of them
    is c, which leaves the cells that see both. The givens must be known, so this does not apply to
    a puzzle that began as pencil marks.

    Pattern: `digits` are a and b, `cells` the rectangle, and `roof` its open cells.
    """
    if position.from_candidates:
        return
    # A new pattern has a changed cell, and so a changed row and a changed column.
    rows = IN_HOUSES[0][found.changed_houses & 0x1FF]
    lines = rows | IN_HOUSES[1][found.changed_houses >> COLUMNS & 0x1FF]
    for a in range(9):
        solved = position.placed[a] & ~position.given
        for corner in members(solved & rows):
            solved ^= CELL[corner]
            for opposite in members(solved & _OPPOSITES[corner]):
                _solved_diagonal(position, found, a, corner, opposite)
    bivalue = cells_of_size(position, 2)
    for first in members(bivalue & lines):
        bivalue ^= CELL[first]
        pair = position.cells[first]
        sharing_one = position.places[lowest(pair)] ^ position.places[highest(pair)]
        for second in members(bivalue & _lines(first) & sharing_one):
            _open_side(position, found, first, second)
