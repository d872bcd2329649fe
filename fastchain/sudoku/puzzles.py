"""A block of puzzles, as the arrays that drivers read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.sudoku.geometry import (
    ALL_DIGITS,
    CELLS_OF,
    HOUSES_OF,
    PEERS_OF,
    cell_name,
    house_name,
)
from fastchain.sudoku.layouts import GIVEN, STILL_OPEN
from fastchain.sudoku.notation import (
    BLANKS,
    CELL_TEXTS,
    Position,
    bare_cells,
    is_library_line,
    parse_givens,
    parse_marks,
    parse_position,
)

# A byte of puzzle text as a digit; 255 where it is none.
DIGIT_OF_BYTE = bytes(
    b - 48 if 48 <= b <= 57 else 0 if chr(b) in BLANKS else 255 for b in range(256)
)
_BYTE_OF_DIGIT = b".123456789".ljust(256)
_DIGIT_OF_MASK = np.zeros(ALL_DIGITS + 1, np.uint8)  # 0 unless it has one candidate
_DIGIT_OF_MASK[1 << np.arange(9)] = range(1, 10)
_TEXT_OF_CELL = np.zeros(2 * GIVEN, "S9")  # by its mask and flags
_TEXT_OF_CELL[list(CELL_TEXTS)] = list(CELL_TEXTS.values())
_CELLS_OF, _HOUSES_OF = np.array(CELLS_OF), np.array(HOUSES_OF)
_PEERS_OF = np.array([*map(sorted, PEERS_OF)])


@dataclass(slots=True)
class Puzzles:
    """Some puzzles, one to a row. `givens` is (n, 81) uint8, with 0 for a blank.

    `marks` is None or (n, 81) MARKS; a row of it that is not all zeros is graded from those
    candidates. `faults` gives the reason for each malformed row, whose arrays hold zeros.
    `labels` is the index of the pandas object that the rows came from, if they did. `originals`
    has each malformed string of a Python program as it was written. `shape` is that of the array
    of numbers that they came from, if they did.
    """

    givens: np.ndarray
    marks: np.ndarray | None = None
    faults: dict[int, str] = field(default_factory=dict)
    labels: Any = field(default=None, kw_only=True, repr=False)
    originals: dict[int, str] = field(default_factory=dict, kw_only=True, repr=False)
    shape: tuple[int, ...] = field(default=(), kw_only=True, repr=False)

    def __len__(self) -> int:
        return len(self.givens)

    def set_marks(self, row: int, marks: Sequence[int]) -> None:
        """Set a row from its candidates, or record a fault if it has none."""
        if not any(marks):
            self.faults[row] = "no cell has a candidate"
            return
        if self.marks is None:
            self.marks = np.zeros(self.givens.shape, np.uint16)
        self.marks[row] = marks
        self.givens[row] = givens_among(self.marks[row])

    def has_marks(self, row: int) -> bool:
        return self.marks is not None and bool(self.marks[row].any())

    @property
    def marked(self) -> np.ndarray:
        """A mask of the rows that are pencil marks."""
        if self.marks is None:
            return np.zeros(len(self), bool)
        return np.asarray(self.marks.any(axis=1))

    def take(self, rows: np.ndarray) -> "Puzzles":
        """Return the rows with these indices."""
        faults = {}
        if self.faults:
            faults = {
                new: self.faults[old] for new, old in enumerate(rows.tolist()) if old in self.faults
            }
        return Puzzles(self.givens[rows], None if self.marks is None else self.marks[rows], faults)

    def put(self, rows: np.ndarray | range, others: "Puzzles") -> None:
        """Write other puzzles into the rows with these indices, which must be blank so far."""
        place = slice(rows.start, rows.stop) if isinstance(rows, range) else rows
        self.givens[place] = others.givens
        if others.marks is not None:
            if self.marks is None:
                self.marks = np.zeros(self.givens.shape, np.uint16)
            self.marks[place] = others.marks
        self.faults |= {int(rows[row]): fault for row, fault in others.faults.items()}
        self.originals |= {int(rows[row]): text for row, text in others.originals.items()}

    def texts(self) -> list[str]:
        """Return each row as 81 characters, or 729 for a position, or "" if it is malformed."""
        texts = grid_texts(self.givens)
        if self.marks is not None:
            rows = np.flatnonzero(self.marked)
            for row, text in zip(rows.tolist(), marks_texts(self.marks[rows]), strict=True):
                texts[row] = text
        for row in self.faults:
            texts[row] = ""
        return texts

    def remarks(self, results: Any) -> dict[int, str]:
        """Return notes by row on the results. Subclasses override this to check their input."""
        return {}

    def conflict(self, row: int) -> str:
        """Describe the first plain breach of the rules in a row, or return "" if it has none."""
        digits = self.givens[row].tolist()
        for house, cells in enumerate(CELLS_OF):
            held = [digits[cell] for cell in cells if digits[cell]]
            if len(set(held)) < len(held):
                return f"two {next(d for d in held if held.count(d) > 1)}s in {house_name(house)}"
        if self.marks is not None and self.has_marks(row) and not self.marks[row].all():
            return f"{cell_name(int(self.marks[row].argmin()))} has no candidate"
        return ""


def digit_bits(givens: np.ndarray) -> np.ndarray:
    """Return each digit as a bit set, and each blank as 0."""
    return np.uint16(1) << givens >> 1


def givens_among(marks: np.ndarray) -> np.ndarray:
    """Return the givens of some rows of MARKS: the flagged cells, or else all the placed ones."""
    known = (marks & GIVEN).any(axis=-1, keepdims=True)
    digits = _DIGIT_OF_MASK.take(marks & ALL_DIGITS)
    return np.where(np.where(known, marks & GIVEN, marks <= ALL_DIGITS), digits, 0)


def lawful_digits(givens: np.ndarray) -> np.ndarray:
    """Return for each empty cell the digits that no peer has, and 0 for a filled cell."""
    held = np.bitwise_or.reduce(digit_bits(givens)[:, _CELLS_OF], axis=2)
    return (ALL_DIGITS & ~np.bitwise_or.reduce(held[:, _HOUSES_OF], axis=2)) * (givens == 0)


def puzzles_behind(marks: np.ndarray) -> np.ndarray:
    """Return for each row of MARKS the puzzle whose candidates it shows, or zeros if there is none.

    A last candidate that a peer still has may be a naked single, or a given that is yet to be
    struck from its peers. The first reading that fits is taken.
    """
    masks = marks & ALL_DIGITS
    singles = _DIGIT_OF_MASK.take(masks) * (marks & STILL_OPEN == 0)
    in_peers = np.bitwise_or.reduce(masks[:, _PEERS_OF], axis=2)
    unopposed = singles * (masks & in_peers == 0)
    as_drawn = (masks == lawful_digits(unopposed) | digit_bits(unopposed)).all(axis=1)
    unstruck = (lawful_digits(singles) & ~masks == 0).all(axis=1)
    return np.where(as_drawn[:, None], unopposed, singles * unstruck[:, None])


def breaks_no_rule(givens: np.ndarray) -> np.ndarray:
    """Return a mask of the grids in which no house has a digit twice."""
    bits = digit_bits(givens.T)[_CELLS_OF]
    return (bits.sum(axis=1, dtype=np.uint16) == np.bitwise_or.reduce(bits, axis=1)).all(axis=0)


def grid_texts(grids: np.ndarray) -> list[str]:
    """Return (n, 81) digits as strings, with dots for blanks."""
    text = grids.tobytes().translate(_BYTE_OF_DIGIT).decode()
    return [text[start : start + 81] for start in range(0, len(text), 81)]


def grid_array(grids: np.ndarray) -> np.ndarray:
    """Return (n, 81) digits as an array of strings, with dots for blanks."""
    text = np.frombuffer(grids.tobytes().translate(_BYTE_OF_DIGIT), np.uint8)
    return text.astype(np.uint32).view("U81")


def marks_texts(marks: np.ndarray) -> list[str]:
    """Return (n, 81) MARKS as strings of 729 characters."""
    text = _TEXT_OF_CELL.take(marks).tobytes().decode()
    return [text[start : start + 729] for start in range(0, len(text), 729)]


def from_texts(texts: Sequence[Any], as_played: bool = False) -> Puzzles:
    """Parse a puzzle, position or HoDoKu line from each string. Malformed ones become faults.

    A HoDoKu line stands for its givens, or with `as_played` for the game as it is.
    """
    try:
        if set(map(len, texts)) <= {81}:
            digits = bytearray("".join(texts), "ascii").translate(DIGIT_OF_BYTE)
            if 255 not in digits:
                return Puzzles(np.frombuffer(digits, np.uint8).reshape(-1, 81))
    except (TypeError, UnicodeEncodeError):
        pass
    puzzles = Puzzles(np.zeros((len(texts), 81), np.uint8))
    for row, text in enumerate(texts):
        try:
            parse_row(puzzles, row, text, as_played)
        except FastchainError as error:
            puzzles.faults[row] = str(error)
        if row in puzzles.faults and isinstance(text, str):
            puzzles.originals[row] = text
    return puzzles


def parse_row(puzzles: Puzzles, row: int, text: Any, as_played: bool = False) -> None:
    """Fill in one row from its text, or raise the reason why it is malformed."""
    if isinstance(text, bytes):
        text = text.decode("latin-1")
    if not isinstance(text, str):
        raise FastchainError(
            "no puzzle" if text is None else f"{type(text).__name__} instead of text"
        )
    if not isinstance(text, Position) and is_library_line(text):
        position = parse_position(text)
        puzzles.givens[row] = position.digits(position.given)
        if as_played:
            puzzles.set_marks(row, parse_marks(position))
    elif len(text := bare_cells(text)) == 729:
        puzzles.set_marks(row, parse_marks(text))
    else:
        puzzles.givens[row] = parse_givens(text)
