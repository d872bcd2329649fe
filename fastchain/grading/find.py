"""Every step of some techniques at one position."""

from collections.abc import Sequence

from fastchain.finders.catalogue import Names, Technique, select
from fastchain.machine import native
from fastchain.machine.interrupting import interruptible
from fastchain.proofs.board import Board, solve
from fastchain.proofs.proving import prove
from fastchain.proofs.step import Step
from fastchain.scales.ladder import check_links
from fastchain.scales.loading import findable
from fastchain.sudoku.layouts import SOLVE
from fastchain.sudoku.notation import Position


def steps_at(start: Position, names: Names, max_links: int | None = None) -> list[Step]:
    techniques = select(names, findable())
    if max_links is not None:
        check_links(max_links)
    native.load([SOLVE, *(chosen.finder for chosen in techniques)])
    # A helper's thread would make a short search three times as long.
    is_quick = all(chosen.is_quick for chosen in techniques)
    return (_steps if is_quick else interruptible(_steps))(start, techniques, max_links)


def _steps(start: Position, techniques: Sequence[Technique], max_links: int | None) -> list[Step]:
    board, steps = Board(start), []
    for chosen in techniques:
        if chosen.family != "uniqueness" or solve(start)[0] == 1:
            bound = max_links if max_links and chosen.unit in ("links", "length") else chosen.bound
            steps += prove(chosen, bound, board.patterns(chosen, bound), start)
    return steps
