"""One puzzle or position as text: 81 characters, 729 characters, or a HoDoKu library line."""

import re
from collections.abc import Sequence

from fastchain.errors import FastchainError
from fastchain.sudoku.geometry import ALL_DIGITS, HOUSES_OF, PEERS_OF, bit_set, cell_name

BLANKS = ".0-_*"
_MARK_TEXT = ["".join(str(d + 1) if m >> d & 1 else "." for d in range(9)) for m in range(512)]
_WITHOUT_FRAME = re.compile(r"\s*(?:\+?[\d.]){81}:(?:\s*\d{3}\b)*[:\s]*")
_ODD_BLANKS = re.compile(r"(?=.{81}$)[1-9]*([xX?\xb7]| (?=.* ))(?:[1-9]|\1)*")
_FILE_NAME = re.compile(r"(?!.*[\d.]{20}).*[^\W_]\.[A-Za-z]\w{1,9}")
_NUMBER = re.compile(r"\d[.,]\d*[eE]\+?\d+")


class Position(str):
    """A position, as 729 characters: nine for each cell.

    The text cannot tell a given from a placed digit or a last candidate, so these say more:
    `marks` has each cell's 9-bit mask, `placed` and `given` are bit sets of cells, and
    `from_candidates` is true when the givens are not really known.
    """

    marks: tuple[int, ...]
    placed: int
    given: int
    from_candidates: bool

    def __new__(
        cls, marks: Sequence[int], placed: int, given: int, from_candidates: bool = False
    ) -> "Position":
        self = super().__new__(cls, marks_text(marks))
        self.marks, self.placed, self.given = tuple(marks), placed, given
        self.from_candidates = from_candidates
        return self

    def __reduce__(self) -> tuple:
        return Position, (self.marks, self.placed, self.given, self.from_candidates)


def marks_text(marks: Sequence[int]) -> str:
    return "".join([_MARK_TEXT[mask] for mask in marks])


def bare_cells(text: str) -> str:
    """A puzzle without its white space, and with dots for an unusual blank.

    Such a blank counts only if it is the puzzle's one kind. Among dots, an x is a slip.
    """
    if odd := _ODD_BLANKS.fullmatch(text.strip("\r\n")) or _ODD_BLANKS.fullmatch(text.strip()):
        return odd[0].replace(odd[1], ".")
    return "".join(text.split())


def parse_givens(text: str) -> list[int]:
    """81 characters as digits, 0 for a blank."""
    if _NUMBER.fullmatch(text):
        raise FastchainError("a spreadsheet made this puzzle a number, and its digits are lost")
    if _FILE_NAME.fullmatch(text) and len(text) != 81:
        raise FastchainError("this is the name of a file, not a puzzle; fastchain.read opens one")
    if len(text) != 81:
        hint = (
            "; leading zeros may have been dropped"
            if text.isdigit() and len(text) < 81 and text[0] != "0"
            else ""
        )
        raise FastchainError(f"{len(text)} cells, not 81{hint}" if text else "no puzzle")
    for cell, symbol in enumerate(text):
        if symbol not in BLANKS and symbol not in "123456789":
            raise FastchainError(f"{symbol!r} at {cell_name(cell)} is not a digit or a blank")
    return [0 if symbol in BLANKS else int(symbol) for symbol in text]


def parse_marks(text: str) -> list[int]:
    """729 characters as masks. Within a cell's nine characters the digits may stand anywhere."""
    marks = [0] * 81
    for index, symbol in enumerate(text):
        if symbol in "123456789":
            marks[index // 9] |= 1 << int(symbol) - 1
        elif symbol not in BLANKS:
            raise FastchainError(f"{symbol!r} at {cell_name(index // 9)} is not a digit or a blank")
    return marks


def _with_peers_cleared(marks: list[int], given: int, from_candidates: bool) -> Position:
    placed = [cell for cell, mask in enumerate(marks) if mask.bit_count() == 1]
    held = [0] * 27
    for cell in placed:
        for house in HOUSES_OF[cell]:
            held[house] |= marks[cell]
    for cell, (row, column, box) in enumerate(HOUSES_OF):
        if marks[cell].bit_count() > 1:
            marks[cell] &= ~(held[row] | held[column] | held[box])
    placed_set = bit_set(placed)
    return Position(marks, placed_set, placed_set & given, from_candidates)


def from_marks(marks: Sequence[int]) -> Position:
    """Pencil marks as a position. A cell with one candidate counts as a given."""
    return _with_peers_cleared(list(marks), -1, True)


def _as_drawn(marks: list[int]) -> Position:
    """Pencil marks with nothing struck: a last candidate that a peer still has stays open."""
    placed = bit_set(
        cell
        for cell, mask in enumerate(marks)
        if mask.bit_count() == 1 and not any(marks[peer] & mask for peer in PEERS_OF[cell])
    )
    return Position(marks, placed, placed, True)


def from_givens(digits: Sequence[int], given: int = -1) -> Position:
    return _with_peers_cleared([1 << d - 1 if d else ALL_DIGITS for d in digits], given, False)


def is_library_line(text: str) -> bool:
    return text.lstrip().startswith(":") or bool(_WITHOUT_FRAME.fullmatch(text))


def _parse_library_line(text: str) -> Position:
    """`:code:digits:grid:struck:...`, where +7 is a placed 7 and 725 strikes 7 from r2c5.

    Without its frame it is `grid:struck`.
    """
    grid, struck = [*text.split(":"), "", "", ""][3 * text.startswith(":") :][:2]
    cells = re.findall(r"\+?.", grid)
    digits = parse_givens("".join(cell[-1] for cell in cells))
    start = from_givens(digits, bit_set(i for i, cell in enumerate(cells) if len(cell) == 1))
    marks = list(start.marks)
    for word in struck.split():
        if not re.fullmatch(r"[1-9]{3}", word):
            raise FastchainError(f"{word!r} is not a digit, a row and a column")
        digit, row, column = (int(symbol) - 1 for symbol in word)
        if not digits[9 * row + column]:
            marks[9 * row + column] &= ~(1 << digit)
    return Position(marks, start.placed, start.given)


def parse_position(text: str, as_drawn: bool = False) -> Position:
    """A puzzle, 729 characters or a HoDoKu library line, as the position that it shows.

    Grading takes every last candidate as a given; `as_drawn` keeps each candidate that is there.
    """
    if isinstance(text, Position):
        return text
    if not isinstance(text, str):
        raise FastchainError(f"a position must be text, not {type(text).__name__}")
    if is_library_line(text):
        return _parse_library_line(text.strip())
    text = bare_cells(text)
    if len(text) == 729:
        return (_as_drawn if as_drawn else from_marks)(parse_marks(text))
    return from_givens(parse_givens(text))
