"""Finds the puzzles among the fields of a table or of records, and reads them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import Block, Column, NoPuzzlesError
from fastchain.formats.layouts import CANDIDATES, FULL_GRID, MISSING, NO_PUZZLE, OPEN_GRID
from fastchain.formats.read import limits
from fastchain.formats.read.spellings import SHEET_ERROR, ZERO_FRACTION, plain, resembles_puzzle
from fastchain.machine import native
from fastchain.sudoku.geometry import cell_name
from fastchain.sudoku.puzzles import Puzzles, breaks_no_rule, parse_row

SAMPLE_ROWS = 100
_PUZZLE_NAME = re.compile(
    r"(puzzle|quiz|quizze|question|sudoku|grid|board|given|problem|mission|position)s?", re.I
)
_SOLUTION_NAME = re.compile(r"solution|(?<!un)solved|answer", re.I)
_CELL_NAME = re.compile(r"r\dc\d", re.I)


class AmbiguityError(FastchainError):
    """Rows have different puzzles in several columns."""


def names_puzzles(name: str) -> bool:
    return bool(_PUZZLE_NAME.fullmatch(name.strip("# \t")))


def names_solutions(name: str) -> bool:
    return bool(_SOLUTION_NAME.search(name))


def scan_puzzles(column: Column, fields: int = 1) -> tuple[Puzzles, np.ndarray]:
    """The regular puzzles in a column, and the kind of each row.

    A puzzle may go on over several `fields`, if their spans lie side by side in memory.
    """
    rows = len(column)
    givens, kinds = np.empty((rows, 81), np.uint8), np.empty(rows, np.uint8)
    may_have_marks = fields == 1 and bool((column.lengths >= 729).any())
    marks = np.zeros((rows if may_have_marks else 1, 81), np.uint16)
    native.function("fastchain.formats.read.scanning:parse")(
        column.text, column.spans.ctypes.data, column.stride, fields, rows, givens, marks, kinds
    )
    return Puzzles(givens, marks if may_have_marks and CANDIDATES in kinds else None), kinds


def read_field(block: Block, row: int, text: str) -> None:
    """Read a puzzle that the kernel would not, or record why it is malformed."""
    try:
        parse_row(block.puzzles, row, plain(text))
    except FastchainError as error:
        is_other_text = len(text) != 81 and 2 * sum(map(str.isalpha, text)) > len(text)
        is_other_text &= not resembles_puzzle(text) and not re.fullmatch(SHEET_ERROR, text)
        block.puzzles.faults[row] = "other text, not a puzzle" if is_other_text else str(error)
    if row in block.puzzles.faults:
        block.originals[row] = text


def read_fields(block: Block, row: int, fields: Sequence[str]) -> None:
    """Like `read_field`, for a puzzle that may be spread over several."""
    if len(fields) <= 1 or not any(map(str.strip, fields)):
        read_field(block, row, "".join(fields))
    elif len(fields) <= 27:
        read_field(block, row, " ".join(fields))
    else:
        cells = [ZERO_FRACTION.sub("", text.strip()) or "." for text in fields]
        for cell, text in enumerate(cells):
            if len(text) > 1:
                block.puzzles.faults[row] = (
                    f"{text!r} at {cell_name(cell)} is not a digit or a blank"
                )
                block.originals[row] = " ".join(cells)
                return
        read_field(block, row, "".join(cells))


def side_by_side(columns: Sequence[Column]) -> Column:
    """The first of some columns, in a buffer in which `scan_puzzles` finds the others too."""
    if len(columns) == 1:
        return columns[0]
    spans = np.stack([column.spans for column in columns], axis=1).clip(0)
    if all(column.text is columns[0].text for column in columns):
        return Column(columns[0].text, spans[:, 0])
    starts = np.cumsum([0, *(len(column.text) for column in columns[:-1])], dtype=np.int32)
    spans += starts[:, None]
    return Column(np.concatenate([column.text for column in columns]), spans[:, 0])


def read_columns(columns: Sequence[Column], lines: np.ndarray) -> Block:
    """A block of the puzzles in one column, or spread over several."""
    puzzles, kinds = scan_puzzles(side_by_side(columns), len(columns))
    block = Block(puzzles, lines)
    for row in np.flatnonzero(kinds == NO_PUZZLE).tolist():
        read_fields(block, row, [column[row] for column in columns])
    return block


@dataclass(frozen=True)
class Candidate:
    """Fields that may hold the puzzles, with masks of what they hold in each row of a sample."""

    first: int
    fields: int
    givens: np.ndarray
    open: np.ndarray
    full: np.ndarray
    damaged: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return self.open | self.full | self.damaged

    @property
    def strength(self) -> tuple[int, int, int]:
        return int(self.open.sum()), int(self.damaged.sum()), int(self.full.sum())

    @property
    def place(self) -> slice:
        return slice(self.first, self.first + self.fields)


def _survey(first: int, columns: Sequence[Column]) -> Candidate:
    puzzles, kinds = scan_puzzles(side_by_side(columns), len(columns))
    damaged, block = np.zeros(len(kinds), bool), Block(puzzles, kinds)
    if len(columns) > 1:  # the wrong fields give a grid too, but hardly a lawful one
        kinds[~breaks_no_rule(puzzles.givens) | ~puzzles.givens.any(axis=1)] = NO_PUZZLE
    else:
        for row in np.flatnonzero((kinds == NO_PUZZLE) & (columns[0].lengths > 3)).tolist():
            if resembles_puzzle(text := columns[0][row]):
                read_field(block, row, text)
                damaged[row] = row in puzzles.faults
                kinds[row] = NO_PUZZLE if damaged[row] else OPEN_GRID
    is_open = (kinds == OPEN_GRID) | (kinds == CANDIDATES)
    return Candidate(first, len(columns), puzzles.givens, is_open, kinds == FULL_GRID, damaged)


def _spreads(columns: Sequence[Column]) -> Iterator[Candidate]:
    """Runs of columns that could hold a cell, a third of a row, or a row each."""
    typical = [
        int(np.median(lengths)) if len(lengths := c.lengths[c.spans[:, 0] != MISSING]) else 99
        for c in columns
    ]
    for fields, least, most in ((81, 0, 24), (27, 3, 5), (9, 9, 30)):
        for first in range(len(columns) - fields + 1):
            if all(least <= length <= most for length in typical[first : first + fields]):
                yield _survey(first, columns[first : first + fields])


def candidates(columns: Sequence[Column]) -> list[Candidate]:
    """Every place in a sample where something like a puzzle stands."""
    long = (i for i, column in enumerate(columns) if column.lengths.max(initial=0) > 3)
    found = [_survey(index, columns[index : index + 1]) for index in long]
    if len(columns) >= 9 and not any(candidate.open.any() for candidate in found):
        # A run that is one column off can tie. An id before the cells is likelier than after.
        spreads = sorted(_spreads(columns), key=lambda c: (c.rows.sum(), c.fields, c.first))
        taken = np.zeros(len(columns), bool)
        for spread in reversed(spreads):
            if not taken[spread.place].any():
                taken[spread.place] = True
                found.append(spread)
    return sorted((c for c in found if c.rows.any()), key=lambda candidate: candidate.first)


def _asked_for(column: str, names: Sequence[str]) -> int:
    for spelling in (names, [name.lower() for name in names]):
        for wanted in (column, column.lower()):
            if wanted in spelling:
                return spelling.index(wanted)
    if column.isdecimal() and len(column) < 9 and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise FastchainError(f"there is no column '{column}'; the columns are {', '.join(names)}")


def choose(found: Sequence[Candidate], names: Sequence[str], column: str | None) -> slice:
    """The fields that hold the puzzles. `column` is the user's choice, if any."""
    place = _likeliest(found, names, column)
    # Cells are read by position. Mirrored or transposed, they would pass for another puzzle.
    for before, after in pairwise(filter(_CELL_NAME.fullmatch, names[place])):
        if before.lower() > after.lower():
            raise FastchainError(
                f"column {before} comes before {after}; put the cells in order, r1c1, r1c2 to r9c9"
            )
    return place


def _likeliest(found: Sequence[Candidate], names: Sequence[str], column: str | None) -> slice:
    if column is not None:
        first = _asked_for(column, names)
        return next((c.place for c in found if c.first == first), slice(first, first + 1))
    unsolved = [c for c in found if 2 * c.full.sum() <= c.rows.sum()]
    # A name only settles a tie, as between a puzzle and a player's half-done answer.
    others = [c for c in unsolved if not names_solutions(names[c.first])]
    unsolved = others or [c for c in unsolved if c.open.any()]
    if not unsolved:
        named = [slice(i, i + 1) for i, name in enumerate(names) if names_puzzles(name)]
        if not found and not named:
            raise NoPuzzlesError("found no puzzles")
        solved = [c.place for c in found]
        likely = [p for p in named if p in solved or names[p.start].lower() == "puzzle"]
        return (likely or solved or named)[0]
    best = max(unsolved, key=lambda candidate: candidate.strength)
    for candidate in unsolved:
        if names[candidate.first].lower() == "puzzle":
            return candidate.place
    rivals = [c for c in unsolved if c is best or 2 * c.open.sum() > best.open.sum()]
    if any((rival.givens != best.givens)[rival.open & best.open].any() for rival in rivals):
        listed = ", ".join(names[rival.first] for rival in rivals)
        raise AmbiguityError(f"several columns hold puzzles ({listed}); choose one with --column")
    return best.place


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names for columns: `column_3` for an unnamed third, `id_2` for a second `id`."""
    distinct: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        if number > limits.COLUMNS:
            raise FastchainError(limits.TOO_WIDE)
        name = base = given.encode(errors="replace").decode().strip() or f"column_{number}"
        copies = 1
        while name in distinct:
            copies += 1
            name = f"{base}_{copies}"
        distinct[name] = None
    return list(distinct)


def without_solutions(blocks: Iterable[Block]) -> Iterator[Block]:
    """Drop each full grid that solves the puzzle just before it."""
    last = np.zeros((1, 81), np.uint8)
    for block in blocks:
        givens = block.puzzles.givens
        full = np.flatnonzero(givens[:, 0])
        for cell in range(1, 81):  # all but a few rows drop out in the first few cells
            if not len(full):
                break
            full = full[givens[:, cell][full] != 0]
        if len(full):
            before = np.concatenate([last, givens])[full]
            solves = ((before == givens[full]) | (before == 0)).all(axis=1)
            solves &= before.any(axis=1) & ~before.all(axis=1) & breaks_no_rule(givens[full])
            block = block.take(np.delete(np.arange(len(block)), full[solves]))
        last = givens[-1:] if len(givens) else last
        yield block


def read_batches(
    names: Sequence[str],
    batches: Iterator[list[Column]],
    column: str | None,
    sample: Sequence[Column] = (),
) -> Iterator[Block]:
    """The rows of a table that a library gives as batches of columns, numbered from 1."""
    first = next(batches, [])
    sample = sample or [values.take(np.arange(min(len(values), SAMPLE_ROWS))) for values in first]
    place = choose(candidates(sample), names, column)

    def blocks() -> Iterator[Block]:
        done = 0
        for columns in chain([first] if first else [], batches):
            block = read_columns(columns[place], np.arange(len(columns[0])) + done + 1)
            block.columns = dict(zip(names, columns, strict=True))
            done += len(block)
            yield block

    return blocks()
