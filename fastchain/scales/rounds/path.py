"""The path behind a rating on a ladder that is climbed by rounds."""

from collections.abc import Iterator, Sequence

from fastchain.proofs.board import Board
from fastchain.proofs.proving import prove
from fastchain.proofs.singles import Stretch
from fastchain.proofs.step import Step
from fastchain.scales.ladder import Ladder, Rung
from fastchain.scales.stretches import runs, singles_of
from fastchain.sudoku.notation import Position


def _adding_something(steps: list[Step]) -> Iterator[Step]:
    """Leave out each step whose whole effect the earlier ones have, such as a single seen twice."""
    done: set[tuple[int, int, int]] = set()
    for step in steps:
        effect = {*step.eliminations, *step.placements}
        if not effect <= done:
            done |= effect
            yield step


def _round(board: Board, rung: Rung, number: int) -> list[Step]:
    technique, bound, position = rung.technique, rung.bound, board.position()
    patterns = board.patterns(technique, bound)
    steps = prove(technique, bound, patterns, position, number, rung.rating / 10)
    board.apply(patterns)
    return list(_adding_something(steps))


def rounds_path(position: Position, rungs: Sequence[Rung]) -> list[Stretch]:
    """The steps, with their proofs, of one round of each rung in turn."""
    board = Board(position)
    return [
        singles_of(board, rungs, run) if is_singles else _round(board, rungs[run[0]], run[0] + 1)
        for is_singles, run in runs(rungs)
    ]


def position_after(position: Position, ladder: Ladder) -> Position:
    """Where the rounds end, with no proof traced."""
    board, rungs = Board(position), [rung for rung in ladder.rungs if rung.rating <= ladder.limit]
    while board.record["open"].any():
        searches = (board.patterns(rung.technique, rung.bound) for rung in rungs)
        if (patterns := next(filter(len, searches), None)) is None:
            break
        board.apply(patterns)
    return board.position()
