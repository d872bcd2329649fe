"""Reads free text: grids of nine rows (plain, framed or pencilled), and what `picking` finds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fastchain.formats.blocks import Block, Column, Source
from fastchain.formats.read.fields import read_columns, without_solutions
from fastchain.formats.read.picking import GONE, REACH, picks, without_comments
from fastchain.formats.read.streams import Text
from fastchain.sudoku.geometry import ALL_DIGITS, cell_name
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import breaks_no_rule

_PLAIN_ROW = re.compile(r"[ |]*(?:(?:[0-9.]{3}[ |]*){3}|(?:[0-9.][ |]+){8}[0-9.][ |]*)")
_EMPTY_ROW = re.compile(r"([\t,;])\1{7}")
_FRAME = re.compile("[|!:+\u2500-\u257f\\[\\]{}(),;\"']")
_RULE = re.compile("[-=+*|!:.,;'\"#_~ \t\u2500-\u257f]*")
_STROKE = re.compile("[-=~\u2500-\u257f]{3}|[-=] [-=] [-=]|\\*{10}|_{10}")
_ROW_LABEL = re.compile(r"^(?:[A-Ja-j]|[rR]?[1-9](?=\s*\|.*\|.*\|))\s*(?=\|)|^[A-J]\s")
_NULL = re.compile("null|None|nil")
_PENCILLED = re.compile(r"\D{0,2}\d[-\d]{0,9}\D{0,2}|\.")
_SECTION = re.compile(r"\[([A-Za-z]+)\]")
_BLANKS = str.maketrans("0-_*xX?\xb7", "." * 8)
_DASHES = ["."] * 9  # a line of nine dashes, which is an empty row unless it proves to be a rule
_DASHED_ROW = re.compile(r"(?m)^(?=.*-)(?=.*\d)(?:[^\w\n-]*[1-9-]){9}[^\w\n-]*$")
_MAY_GO_ON = re.compile(r"""[\[{("']|/\*|<!--""")
_NOT_CELLS = str.maketrans("", "", "123456789.")


@dataclass(slots=True)
class Grid:
    """The rows of a grid, each as its cells. `last` is the line of the last."""

    first: int
    last: int
    rows: list[list[str]]


def row_cells(line: str, dashes_are_blanks: bool = False) -> list[str] | None:
    """The cells of a line, if it is a row of a grid. One that is a little off still counts."""
    if _PLAIN_ROW.fullmatch(line):
        return list(line.replace(" ", "").replace("|", ""))
    for separator in "\t,;":
        fields = [field.strip(' "') for field in line.split(separator)]
        if len(fields) == 9 and any(fields) and all(len(field) < 2 for field in fields):
            line = "".join(field or "." for field in fields)
    words = _FRAME.sub(" ", _ROW_LABEL.sub("", _NULL.sub(".", line.strip()))).split()
    symbols = "".join(words)
    if _STROKE.search(line) and _RULE.fullmatch(line):
        is_blank_row = dashes_are_blanks and symbols == "-" * 9 and "+" not in line
        return _DASHES if is_blank_row else None
    if len(symbols) > len(words) and 8 <= len(words) <= 10:
        return words if all(map(_PENCILLED.fullmatch, words)) else None
    cells = symbols.translate(_BLANKS)
    return list(cells) if 7 <= len(cells) <= 11 and len(cells.translate(_NOT_CELLS)) < 2 else None


def _without_rules(run: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Take dashes for rules where that makes whole grids: around bands or grids, or everywhere."""
    dashes = {index for index, (_, cells) in enumerate(run) if cells is _DASHES}
    regular = (set(range(first, len(run), step)) for step in (4, 10) for first in (step - 1, 0))
    for rules in (*regular, set(), dashes):
        if rules <= dashes and (len(run) - len(rules)) % 9 == 0:
            return [row for index, row in enumerate(run) if index not in rules]
    return run


class _Assembler:
    """Groups rows into grids. A grid that is short never borrows a row from the next."""

    def __init__(self, head: str) -> None:
        self._dashes_are_blanks = bool(_DASHED_ROW.search(head))
        self._has_empty_cells = bool(re.search(r"\d([\t,;])\1+\d", head))
        self._has_sections = "[puzzle]" in head.lower()
        self._skipping = self._after_rule = False
        self._line = 0
        self._run: list[tuple[int, list[str]]] = []  # rows with no blank line between them
        self._bands: list[list[tuple[int, list[str]]]] = []  # runs that may add up to a grid
        self._done: list[Grid] = []
        self._held = ""  # lines in which an array or a comment may be unfinished

    def _emit(self, rows: list[tuple[int, list[str]]]) -> None:
        if len(rows) < 9 and self._has_empty_cells and not any(set(r) - {"."} for _, r in rows):
            return
        if len(rows) > 1:  # a row alone is a date, a number or a heading
            self._done.append(Grid(rows[0][0], rows[-1][0], [cells for _, cells in rows]))

    def _end_bands(self) -> None:
        self._emit([row for band in self._bands for row in band])
        self._bands = []

    def _end_run(self) -> None:
        run, self._run = self._run, []
        run = _without_rules(run) if len(run) > 9 else run
        while len(run) >= 18:
            self._emit(run[:9])
            del run[:9]
        if len(run) == 10 and "".join(run[0][1]) == "123456789":  # the numbers of the columns
            del run[0]
        if not run:
            return
        rows = sum(map(len, self._bands))
        if rows + len(run) > 9 or (rows == 1 and len(run) not in (1, 8)):
            self._end_bands()
        self._bands.append(run)
        if sum(map(len, self._bands)) >= 9:
            self._end_bands()

    def _end_grid(self) -> None:
        self._end_run()
        self._end_bands()

    def _add(self, line: str, picked: list[Grid] | None) -> None:
        self._line += 1
        bare = line.strip(" \t,;\xa0")
        if self._has_sections and (section := _SECTION.fullmatch(bare)):
            self._skipping = section[1].lower() != "puzzle"
        is_row = not (self._skipping or picked or bare[:1] == "#")
        cells = row_cells(line, self._dashes_are_blanks) if is_row else None
        if cells and "-" in line and _DASHED_ROW.match(line):
            self._dashes_are_blanks = True
        if self._has_empty_cells and _EMPTY_ROW.fullmatch(line):
            # A spreadsheet writes a row without givens just as it does the gap between two grids.
            cells = None if len(self._run) >= 9 else ["."] * 9
        is_rule = not cells and bool(bare and _RULE.fullmatch(bare)) and ".." not in bare
        if cells:
            self._run.append((self._line, cells))
            if len(self._run) == 18 and not any(row is _DASHES for _, row in self._run):
                self._emit(self._run[:9])
                del self._run[:9]
        elif not bare or (is_rule and (self._after_rule or len(self._run) == 9)):
            self._end_run()
        elif not is_rule:
            self._end_grid()
            self._done += picked if picked and not self._skipping else []
        self._after_rule = is_rule

    def feed(self, lines: Iterable[bytes], final: bool = False) -> list[Grid]:
        """The grids that some more lines complete."""
        text = without_comments(self._held + b"".join(line + b"\n" for line in lines).decode())
        cut = len(text)
        if not final and not text.endswith("\n\n") and _MAY_GO_ON.search(text[-REACH:]):
            cut = text.rfind("\n", 0, max(0, cut - REACH)) + 1
        picked: dict[int, list[Grid]] = {}
        parts, at, line = [], 0, self._line + 1
        for start, end, found in picks(text):
            if start >= cut:
                break
            line, breaks = line + text.count("\n", at, start), text.count("\n", start, end)
            picked.setdefault(line, []).extend(Grid(line, line + breaks, rows) for rows in found)
            parts += [text[at:start], GONE + f"\n{GONE}" * breaks]
            at, line = end, line + breaks
            cut = cut if end < cut else text.index("\n", end) + 1
        self._held = text[cut:]
        for each in "".join([*parts, text[at:cut]]).split("\n")[:-1]:
            self._add(each, picked.get(self._line + 1))
        if final:
            self._end_grid()
        done, self._done = self._done, []
        return done


def grids_in(head: bytes) -> list[Grid]:
    """The puzzles, whole or not, at the start of a text. One on a single line has one row."""
    return _Assembler(b"\n".join(head.splitlines()).decode()).feed(head.splitlines(), True)


def _text(grid: Grid) -> str:
    """A grid as 81 or 729 characters."""
    cells = [cell for row in grid.rows for cell in row]
    text = "".join(cells)
    if len(text) == len(cells) or len(cells) != 81:
        return text
    if "u" in text:  # a game in progress, in which `u` marks the player's digits
        return "".join(cell if len(cell) == 1 else "." for cell in cells)
    masks = [sum(1 << int(d) - 1 for d in set(cell) if d in "123456789") for cell in cells]
    return marks_text([mask or ALL_DIGITS for mask in masks])


def _fault(grid: Grid) -> str | None:
    cells = sum(map(len, grid.rows))
    if len(grid.rows) == 1:
        return None
    if cells != 81:
        return f"{cells} cells, not 81, in lines {grid.first}-{grid.last}"
    for number, row in enumerate(grid.rows):
        if len(row) != 9:
            return f"{len(row)} cells, not 9, in the row of {cell_name(9 * min(number, 8))}"
    return None


def _block(grids: list[Grid]) -> Block:
    texts, faults = list(map(_text, grids)), list(map(_fault, grids))
    sound = Column.of("" if fault else text for text, fault in zip(texts, faults, strict=True))
    block = read_columns([sound], np.array([grid.first for grid in grids], np.int64))
    for row, fault in enumerate(faults):
        if fault:
            block.puzzles.faults[row], block.originals[row] = fault, texts[row]
    return block


def _blocks(text: Text) -> Iterator[Block]:
    assembler = _Assembler(b"\n".join(text.whole_lines.splitlines()).decode())
    for lines in text.lines():
        yield _block(assembler.feed(lines))
    yield _block(assembler.feed([], final=True))


def _without_answers(blocks: Iterable[Block]) -> Iterator[Block]:
    """Source code keeps its solutions anywhere. Drop each that solves a puzzle of its block."""
    for block in blocks:
        givens = block.puzzles.givens
        is_full = givens.all(axis=1)
        puzzles = givens[~is_full & (np.count_nonzero(givens, axis=1) > 16)]
        blank = puzzles == 0
        solving = [
            row
            for row in np.flatnonzero(is_full)[breaks_no_rule(givens[is_full])].tolist()
            if ((puzzles == givens[row]) | blank).all(axis=1).any()
        ]
        yield block.take(np.delete(np.arange(len(block)), solving))


def read_free_text(text: Text, is_code: bool) -> Source:
    blocks = without_solutions(_blocks(text))
    return Source([], _without_answers(blocks) if is_code else blocks)
