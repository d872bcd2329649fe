"""Drops the full grids that are only the solutions of other rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fastchain.io.blocks import Block, Source
from fastchain.sudoku.puzzles import breaks_no_rule

NO_GRID = np.zeros((1, 81), np.uint8)


def _full_rows(block: Block) -> np.ndarray:
    """Return the indices of the lawful full grids."""
    givens = block.puzzles.givens
    full = np.flatnonzero(givens[:, 0])
    for cell in range(1, 81):  # all but a few rows drop out in the first few cells
        if not len(full):
            return full
        full = full[givens[:, cell][full] != 0]
    return full[breaks_no_rule(givens[full])]


def _without(block: Block, rows: np.ndarray | list[int]) -> Block:
    return block.take(np.delete(np.arange(len(block)), rows)) if len(rows) else block


def without_solutions(blocks: Iterable[Block], last: np.ndarray = NO_GRID) -> Iterator[Block]:
    """Drop each full grid that solves the puzzle just before it.

    `last` holds the givens of the row before the first block, as an array of one row.
    """
    for block in blocks:
        givens = block.puzzles.givens
        if len(full := _full_rows(block)):
            before = np.concatenate([last, givens])[full]
            solves = ((before == givens[full]) | (before == 0)).all(axis=1)
            block = _without(block, full[solves & before.any(axis=1) & ~before.all(axis=1)])
        last = givens[-1:] if len(givens) else last
        yield block


def without_any_solutions(blocks: Iterable[Block]) -> Iterator[Block]:
    """Drop each full grid that solves any puzzle, holding rows back from the first full grid."""
    puzzles: list[np.ndarray] = []
    waiting: list[Block] = []
    for block in blocks:
        clues = np.count_nonzero(block.puzzles.givens, axis=1)
        puzzles.append(block.puzzles.givens[(clues > 16) & (clues < 81)])
        if waiting or len(_full_rows(block)):
            waiting.append(block)
        else:
            yield block
    if not waiting:
        return
    # For each cell and digit, a bit set of the puzzles that allow it.
    cells, digits = np.concatenate(puzzles).T[:, None], np.arange(10)[:, None]
    allowing = np.array([np.packbits((c == digits) | (c == 0), axis=1) for c in cells])
    for block in waiting:
        grids, full = block.puzzles.givens, _full_rows(block).tolist()
        solved = (np.bitwise_and.reduce(allowing[np.arange(81), grids[row]]) for row in full)
        yield _without(block, [row for row, some in zip(full, solved, strict=True) if some.any()])


def without_parts_of_solutions(sources: Iterable[Source]) -> Iterator[Source]:
    """Drop the tables, sheets or arrays of a file that hold the solutions of its other parts.

    Such a part starts with mostly full grids. Any other row in it stays, unless it is empty.
    """
    parts = []
    for source in sources:
        first = list(islice(filter(len, source.blocks), 1))
        has_solutions = any(2 * len(_full_rows(block)) > len(block) for block in first)
        parts.append((replace(source, blocks=chain(first, source.blocks)), has_solutions))
    has_puzzles = not all(has_solutions for _, has_solutions in parts)
    for source, has_solutions in parts:
        if has_solutions and has_puzzles:
            others = filter(len, map(_other_rows, source.blocks))
            if not (block := next(others, None)):
                continue
            source.blocks, source.rows = chain([block], others), None
        yield source


def _other_rows(block: Block) -> Block:
    empty = [row for row, text in block.originals.items() if not text]
    return _without(block, [*_full_rows(block), *empty])
