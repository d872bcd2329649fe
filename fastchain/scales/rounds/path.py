"""The path behind a rating on a ladder that is climbed by rounds."""

from collections.abc import Iterable, Iterator, Sequence

from fastchain.proofs.board import Board
from fastchain.proofs.finder_steps import prove
from fastchain.proofs.rounds import PathSegment, Rounds, Search, runs
from fastchain.scales.ladder import Ladder
from fastchain.scales.scale import Climb
from fastchain.sudoku.notation import Position


def rounds_path(position: Position, searches: Sequence[Search]) -> list[PathSegment]:
    """Return the steps, with their proofs, of one round of each search in turn."""
    board, path = Board(position), list[PathSegment]()
    for first, run in runs(searches):
        rounds, own = Rounds(board, run, first + 1), run[0]
        path.append(rounds if own.is_single else prove(own.technique, own.bound, rounds.steps()))
    return path


def searches_of(ladder: Ladder) -> list[Search]:
    return [Search(rung.technique, rung.bound, rung.rating / 10) for rung in ladder.rungs]


def rounds_paths(ladder: Ladder, climbs: Iterable[Climb]) -> Iterator[list[PathSegment]]:
    searches = searches_of(ladder)
    for start, rungs, _ in climbs:
        yield rounds_path(start, [searches[index] for index in rungs])


def position_after(position: Position, ladder: Ladder) -> Position:
    """Return the position at which the rounds end, without tracing any proof."""
    board, rungs = Board(position), [rung for rung in ladder.rungs if rung.rating <= ladder.limit]
    while board.record["open"].any():
        searches = (board.patterns(rung.technique, rung.bound) for rung in rungs)
        if (patterns := next(filter(len, searches), None)) is None:
            break
        board.apply(patterns)
    return board.position()
