"""Reads tables and lists: one puzzle to a record, perhaps with other fields beside it."""

import re
from collections.abc import Iterator

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import Block, Column, Source
from fastchain.formats.layouts import NO_PUZZLE
from fastchain.formats.read import limits
from fastchain.formats.read.dialect import REMAINS, SEPARATORS, Dialect, is_comment
from fastchain.formats.read.fields import (
    read_columns,
    read_fields,
    scan_puzzles,
    without_solutions,
)
from fastchain.formats.read.spellings import resembles_puzzle
from fastchain.formats.read.splitting import Records, Splitter
from fastchain.formats.read.streams import Text

_FILLER = SEPARATORS + '"\xa0\x0c\x1a'
_BLANKS = re.compile("(?:[.0][^.0]*+){5}")
_RULED_LINE = re.compile(r"[-=+|: \t]*(---|===)[-=+|: \t]*")
_GRID_ROW = re.compile(r"(?:[ |,\t]*[\d.]){9}[ |]*")
_OPENS_COMMENT = np.isin(range(256), list(b"#/%"))
_LONE_PUZZLE = re.compile(r"(?<![^\s,;|:])(?=\d{0,80}[.0])[\d.]{81}(?![^\s,;|:#])", re.A)


def read_table(text: Text, dialect: Dialect) -> Source:
    """Without a header, the puzzle's own field has no name and is not kept as a column."""
    kept = dict(enumerate(dialect.names))
    if dialect.header:
        return Source(dialect.names, _blocks(text, dialect, kept))
    for index in range(dialect.puzzle.start, dialect.puzzle.stop):
        del kept[index]
    return Source(list(kept.values()), without_solutions(_blocks(text, dialect, kept)))


def _blocks(text: Text, dialect: Dialect, kept: dict[int, str]) -> Iterator[Block]:
    splitter = Splitter(dialect.separator, len(dialect.names) - dialect.ends_in_free_text)
    for chunk, final in text.chunks():
        for records in splitter.split(chunk, final):
            for row in np.flatnonzero(records.whole.lengths > limits.LINE_BYTES)[:1]:
                raise FastchainError(f"line {records.lines[row]} {limits.LONG_LINE}")
            yield from _rows(records, dialect, kept)
        if len(splitter.unfinished) > limits.LINE_BYTES:
            raise FastchainError(f"line {splitter.line} {limits.LONG_LINE}")


def _rows(records: Records, dialect: Dialect, kept: dict[int, str]) -> Iterator[Block]:
    place = dialect.puzzle
    puzzles, kinds = scan_puzzles(records.column(place.start), place.stop - place.start)
    columns = {name: records.column(index) for index, name in kept.items()}
    block = Block(puzzles, records.lines, columns)
    if not dialect.ends_in_free_text and records.counts.max() > records.width:
        _keep_leftovers(block, records, place.stop - place.start > 1)
    wanted = records.lines >= dialect.first_line
    wanted &= records.whole.lengths > 0
    for row in np.flatnonzero(_OPENS_COMMENT.take(records.openers)).tolist():
        wanted[row] &= not dialect.is_comment(records.whole[row])
    for row in np.flatnonzero(wanted & (kinds == NO_PUZZLE)).tolist():
        wanted[row] = _read_irregular(block, records, row, dialect)
    start = 0
    for row, strays in _strays(block, records, wanted, dialect):
        yield block.take(np.flatnonzero(wanted[start : row + 1]) + start)
        yield strays
        start = row + 1
    yield block.take(np.flatnonzero(wanted[start:]) + start)


def _strays(
    block: Block, records: Records, wanted: np.ndarray, dialect: Dialect
) -> Iterator[tuple[int, Block]]:
    """The puzzles of each record that stand in no usual place: in a title, or in a list anywhere.

    They take the place of a faulty row that has nothing like a puzzle of its own.
    """
    lengths, own = records.whole.lengths, records.column(dialect.puzzle.start)
    suspects = records.lines < dialect.first_line
    if dialect.grids:
        suspects |= ~wanted | (lengths - own.lengths >= 81 * dialect.grids - 10)
        suspects[[*block.puzzles.faults, *block.leftovers]] = True
    for row in np.flatnonzero(suspects & (lengths >= 20)).tolist():
        from fastchain.formats.read.picking import puzzles_in  # its patterns take 5 ms to compile

        if not (texts := puzzles_in(records.whole[row])):
            continue
        found = read_columns([Column.of(texts)], np.full(len(texts), records.lines[row]))
        givens, is_faulty = found.puzzles.givens, row in block.puzzles.faults
        is_new = givens.any(axis=1) & ~givens.all(axis=1)
        is_new &= (givens != block.puzzles.givens[row]).any(axis=1)
        if not wanted[row] or (is_faulty and is_new.any() and own[row].strip("\"' ") not in texts):
            wanted[row], is_new[list(found.originals)] = False, True
        elif not is_faulty:  # a damaged solution has hardly a blank
            is_new[[n for n, text in found.originals.items() if _BLANKS.search(text)]] = True
        if is_new.any():
            yield row, found.take(np.flatnonzero(is_new))


def _keep_leftovers(block: Block, records: Records, spread: bool) -> None:
    """Keep the fields past the last column. Where each cell has a field, they spoil the puzzle."""
    rest = records.rest
    separators = records.counts - records.width - 1
    for row in np.flatnonzero(rest.lengths > separators.clip(0)).tolist():
        if rest[row].strip(_FILLER):
            block.leftovers[row] = rest[row]
            if spread:
                block.puzzles.givens[row] = 0
                block.puzzles.faults[row] = "more fields than the table has columns"
                block.originals[row] = records.whole[row]


def _read_irregular(block: Block, records: Records, row: int, dialect: Dialect) -> bool:
    """Read a record whose puzzle is not plain. False if it is no row at all."""
    whole = records.whole[row].strip()
    if not whole.strip(_FILLER) or _RULED_LINE.fullmatch(whole):
        return False
    fields = records.fields(row)
    parts = fields[dialect.puzzle]
    is_attempt = resembles_puzzle("".join(parts))
    if is_comment(whole) and (dialect.puzzle.start == 0 or not is_attempt):
        return False
    if dialect.header:
        if parts and fields == dialect.header[: len(fields)]:
            return False  # files joined end to end
    elif len(lone := _LONE_PUZZLE.findall(whole)) == 1:  # a list need not keep to one layout
        parts = lone
        if beside := whole.replace(lone[0], "").strip(_FILLER):
            block.leftovers[row] = beside
    elif not is_attempt:
        is_damaged = any(resembles_puzzle(text) or REMAINS.fullmatch(text) for text in fields)
        if dialect.has_prose and not is_damaged and not _GRID_ROW.fullmatch(whole):
            return False
        if len(dialect.names) == 1:
            parts = [whole]
            block.leftovers.pop(row, None)
    if row not in block.puzzles.faults:
        read_fields(block, row, parts)
    return True
