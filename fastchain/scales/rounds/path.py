"""The path behind a rating on a ladder that is climbed by rounds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fastchain.proofs.board import Board
from fastchain.proofs.proving import prove
from fastchain.proofs.step import Step
from fastchain.scales.ladder import Ladder, Rung
from fastchain.sudoku.notation import Position


def _adding_something(steps: list[Step]) -> Iterator[Step]:
    """Leave out each step whose whole effect the earlier ones have, such as a single seen twice."""
    done: set[tuple[int, int, int]] = set()
    for step in steps:
        effect = {*step.eliminations, *step.placements}
        if not effect <= done:
            done |= effect
            yield step


def rounds_path(position: Position, rungs: Iterable[Rung]) -> list[Step]:
    """The steps, with their proofs, of one round of each rung in turn."""
    board, path = Board(position), []
    for number, rung in enumerate(rungs, 1):
        patterns = board.patterns(rung.technique, rung.bound)
        steps = _adding_something(prove(rung.technique, rung.bound, patterns, board.position()))
        path += [replace(step, round=number, rating=rung.rating / 10) for step in steps]
        board.apply(patterns)
    return path


def position_after(position: Position, ladder: Ladder) -> Position:
    """Where the rounds end, with no proof traced."""
    board, rungs = Board(position), [rung for rung in ladder.rungs if rung.rating <= ladder.limit]
    while board.record["open"].any():
        searches = (board.patterns(rung.technique, rung.bound) for rung in rungs)
        if (patterns := next(filter(len, searches), None)) is None:
            break
        board.apply(patterns)
    return board.position()
