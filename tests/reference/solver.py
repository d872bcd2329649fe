"""A plain backtracking solver."""

from tests.reference.grid import CELLS, DIGITS, HOUSES, PEERS


def solutions(puzzle, enough=2):
    """Up to `enough` solutions of an 81-character puzzle."""
    marks = {
        c: {int(s)} if s in "123456789" else set(DIGITS) for c, s in zip(CELLS, puzzle, strict=True)
    }
    found = []

    def search(marks, digits):
        if not marks:
            found.append("".join(str(digits[cell]) for cell in CELLS))
            return
        cell = min(marks, key=lambda cell: len(marks[cell]))
        choices = [(cell, digit) for digit in marks[cell]]
        for house in HOUSES if len(choices) > 1 else ():
            for digit in set(DIGITS) - {digits.get(cell) for cell in house}:
                places = [(cell, digit) for cell in house if digit in marks.get(cell, ())]
                choices = min(choices, places, key=len)
        for cell, digit in choices:
            if len(found) < enough:
                rest = {
                    c: m - {digit} if c in PEERS[cell] else m for c, m in marks.items() if c != cell
                }
                search(rest, digits | {cell: digit})

    search(marks, {})
    return found
