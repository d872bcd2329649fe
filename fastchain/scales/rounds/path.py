"""The path behind a rating on a ladder that is climbed by rounds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastchain.proofs.board import Board
from fastchain.proofs.proving import prove
from fastchain.proofs.step import Step
from fastchain.scales.ladder import Ladder, Rung
from fastchain.sudoku.notation import Position


def _climb(board: Board, ladder: Ladder) -> Iterator[tuple[Rung, np.ndarray]]:
    """Yield each round's rung and patterns, and then apply them to the board."""
    rungs = [rung for rung in ladder.rungs if rung.rating <= ladder.limit]
    while board.record["open"].any():
        for rung in rungs:
            if len(patterns := board.patterns(rung.technique, rung.bound)):
                break
        else:
            return
        yield rung, patterns
        board.apply(patterns)


def _adding_something(steps: list[Step]) -> Iterator[Step]:
    """Leave out each step whose whole effect the earlier ones have, such as a single seen twice."""
    done: set[tuple[int, int, int]] = set()
    for step in steps:
        effect = {*step.eliminations, *step.placements}
        if not effect <= done:
            done |= effect
            yield step


def rounds_on(board: Board, ladder: Ladder) -> Iterator[list[Step]]:
    """Climb as far as the ladder goes, and yield the steps of each round with their proofs."""
    for rung, patterns in _climb(board, ladder):
        steps = _adding_something(prove(rung.technique, rung.bound, patterns, board.position()))
        yield [replace(step, rating=rung.rating / 10) for step in steps]


def rounds_path(position: Position, ladder: Ladder) -> list[Step]:
    rounds = enumerate(rounds_on(Board(position), ladder), 1)
    return [replace(step, round=number) for number, steps in rounds for step in steps]


def position_after(position: Position, ladder: Ladder) -> Position:
    """Where the rounds end, with no proof traced."""
    board = Board(position)
    for _ in _climb(board, ladder):
        pass
    return board.position()
