"""The minimal lexicographic form of a full grid, and the morph of a puzzle that goes with it.

Any row can be renamed to 123456789, so `minlex.py` would carry 23,328 ties to the second row. This
search uses the fact that the least second row always starts with 45: of its first three digits, two
lie in one stack of the first row. The first two rows and the order of the first stack therefore
settle the second stack, which leaves about 1,300 arrangements.
"""

from fastchain.jit.decorators import entry, inline, kernel
from fastchain.jit.layout import I64, U8, View, array, record
from fastchain.jit.views import copy, local
from fastchain.sudoku.layouts import GRIDS
from fastchain.sudoku.minlex import ORDERS

_ROWS = array(U8, 18, 9)  # the rows of a grid, and then those of the transposed grid
_TEXTS = array(I64, 18)  # the rows of a morphed grid and then of its puzzle, at four bits a cell
_SEARCH = record(
    grid=_ROWS,
    puzzle=_ROWS,
    columns=array(U8, 9),  # [position]: the column that stands there
    labels=array(U8, 10),  # [digit]: its new name
    least=_TEXTS,
)


@inline
def _text(search: View, cells: View) -> int:
    text = 0
    for place in range(9):
        text = text << 4 | search.labels[cells[search.columns[place]]]
    return text


@inline
def _sort_rows(texts: View, first: int, count: int, size: int) -> None:
    """Sort `count` runs of `size` rows, from the row `first` on. The puzzle's rows follow suit."""
    for end in range(1, count):
        for run in range(end, 0, -1):
            at = first + size * run
            if texts[at] < texts[at - size]:
                for row in range(at, at + size):
                    texts[row], texts[row - size] = texts[row - size], texts[row]
                    texts[row + 9], texts[row + 9 - size] = texts[row + 9 - size], texts[row + 9]


@kernel
def _keep_if_least(search: View, first: int) -> None:
    """Put the rows in their best order below the row `first`, and compare that with the least."""
    texts = local(_TEXTS)
    for place in range(9):
        band, within = (first // 3 + place // 3) % 3, (first + place) % 3
        row = first // 9 * 9 + 3 * band + within
        texts[place] = _text(search, search.grid[row])
        texts[9 + place] = _text(search, search.puzzle[row])
    for band in range(3):
        _sort_rows(texts, 3 * band, 3, 1)
    _sort_rows(texts, 3, 2, 3)
    for row in range(18):
        if texts[row] != search.least[row]:
            if texts[row] < search.least[row]:
                copy(search.least, texts)
            return


@kernel
def _try_rows(search: View, first: int, second: int) -> None:
    """Try each order of the columns in which the row `second` starts with 45 under `first`."""
    columns, top, below = search.columns, search.grid[first], search.grid[second]
    column_of = local(U8, 10)
    for column in range(9):
        column_of[top[column]] = column
    for choice in range(18):
        stack = choice // 6
        for place in range(3):
            columns[place] = 3 * stack + ORDERS[choice % 6][place]
        four, five = column_of[below[columns[0]]], column_of[below[columns[1]]]
        if four // 3 != five // 3:
            continue
        columns[3], columns[4], columns[5] = four, five, four // 3 * 9 + 3 - four - five
        for order in range(6):
            for place in range(3):
                columns[6 + place] = 3 * (3 - stack - four // 3) + ORDERS[order][place]
            for place in range(9):
                search.labels[top[columns[place]]] = place + 1
            if _text(search, below) <= search.least[1]:
                _keep_if_least(search, first)


@entry(GRIDS, GRIDS, I64)
def minimise(grids: View, puzzles: View, rows: int) -> None:
    """Replace each full and lawful grid by its least morph, and its puzzle by the same morph.

    Where several morphs give that grid, the puzzle gets the least of them.
    """
    search = local(_SEARCH)
    search.labels[0] = 0
    for index in range(rows):
        grid, puzzle = grids[index], puzzles[index]
        for row in range(9):
            for column in range(9):
                cell = 9 * row + column
                search.grid[row][column] = search.grid[9 + column][row] = grid[cell]
                search.puzzle[row][column] = search.puzzle[9 + column][row] = puzzle[cell]
        search.least[0] = search.least[1] = 1 << 40
        for first in range(18):
            for step in range(1, 3):
                _try_rows(search, first, first // 3 * 3 + (first + step) % 3)
        for cell in range(81):
            shift = 32 - 4 * (cell % 9)
            grid[cell] = search.least[cell // 9] >> shift & 15
            puzzle[cell] = search.least[9 + cell // 9] >> shift & 15
