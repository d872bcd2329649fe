"""`find`: every step of a technique at one position."""

from fastchain.finders.catalogue import Names, select
from fastchain.machine import native
from fastchain.proofs.board import Board, solve
from fastchain.proofs.proving import prove
from fastchain.proofs.step import Step
from fastchain.scales.ladder import check_links
from fastchain.sudoku.layouts import SOLVE
from fastchain.sudoku.notation import parse_position


def find(position: str, technique: Names, max_links: int | None = None) -> list[Step]:
    """Every step of a technique, or of a family, at a position.

    The position is a puzzle, 729 characters or a HoDoKu library line. Uniqueness techniques
    find nothing unless it has exactly one solution.
    """
    start, techniques = parse_position(position, as_drawn=True), select(technique)
    if max_links is not None:
        check_links(max_links)
    native.load([SOLVE, *(chosen.finder for chosen in techniques)])
    board, steps = Board(start), []
    for chosen in techniques:
        if chosen.family != "uniqueness" or solve(start)[0] == 1:
            bound = max_links if max_links and chosen.unit == "links" else chosen.bound
            steps += prove(chosen, bound, board.patterns(chosen, bound), start)
    return steps
