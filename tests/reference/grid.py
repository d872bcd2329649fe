"""A position as sets. Cells are (row, column) and candidates (row, column, digit), all from 1."""

from itertools import product

DIGITS = range(1, 10)
CELLS = list(product(DIGITS, DIGITS))
ROWS = [frozenset((row, column) for column in DIGITS) for row in DIGITS]
COLUMNS = [frozenset((row, column) for row in DIGITS) for column in DIGITS]
BOXES = [frozenset(product(range(r, r + 3), range(c, c + 3))) for r in (1, 4, 7) for c in (1, 4, 7)]
LINES = ROWS + COLUMNS
HOUSES = LINES + BOXES
PEERS = {cell: frozenset().union(*(h for h in HOUSES if cell in h)) - {cell} for cell in CELLS}


class Grid:
    """`marks` has the open cells' digits, `placed` the others' digit; `given` is a set."""

    def __init__(self, position):
        self.marks, self.placed = {}, {}
        for index, (cell, mask) in enumerate(zip(CELLS, position.marks, strict=True)):
            if position.placed >> index & 1:
                self.placed[cell] = mask.bit_length()
            else:
                self.marks[cell] = frozenset(d for d in DIGITS if mask >> d - 1 & 1)
        self.given = {cell for index, cell in enumerate(CELLS) if position.given >> index & 1}
        self.from_candidates = position.from_candidates
        self.candidates = {(*cell, d) for cell, digits in self.marks.items() for d in digits}

    def places(self, digit, cells=CELLS):
        return frozenset(cell for cell in cells if digit in self.marks.get(cell, ()))

    def open(self, cells):
        return [cell for cell in sorted(cells) if cell in self.marks]

    def digits(self, cells):
        return frozenset().union(*(self.marks.get(cell, ()) for cell in cells))

    def among(self, digits, cells):
        """The live candidates of some digits in some cells."""
        return {(*cell, digit) for cell in cells for digit in digits} & self.candidates


def seeing_all(cells):
    return frozenset(CELLS).intersection(*(PEERS[cell] for cell in cells))
