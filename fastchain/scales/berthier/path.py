"""The path behind a rating by whips or braids."""

from dataclasses import replace

from fastchain.finders.catalogue import CATALOGUE
from fastchain.proofs.board import Board
from fastchain.proofs.proving import find_steps
from fastchain.proofs.rounds import Search, Stretch
from fastchain.proofs.step import Step
from fastchain.scales.ladder import Ladder
from fastchain.scales.rounds.path import rounds_path
from fastchain.scales.scale import Climb
from fastchain.sudoku.notation import Position


def chains_path(ladder: Ladder, climb: Climb) -> list[Stretch]:
    """The log rates a round by the length that it allows, and the path each chain by its own."""
    rounds = zip((ladder.rungs[index] for index in climb.rungs), climb.ratings, strict=True)
    searches = [Search(rung.technique, rating // 10 or rung.bound, 0) for rung, rating in rounds]
    return [
        [replace(step, rating=len(step.net.left) if step.net else 0) for step in stretch]
        if isinstance(stretch, list)
        else stretch
        for stretch in rounds_path(climb.start, searches)
    ]


def shallowest_trials(position: Position, name: str) -> list[Step]:
    """The trials of the least depth that removes anything. Those are forcing or nested nets."""
    plain, nested, board = CATALOGUE["forcing-net"], CATALOGUE["nested-net"], Board(position)
    for net, bound in ((plain, plain.bound), (nested, 2), (nested, 3)):
        if steps := find_steps(board, net, bound, position):
            return [replace(step, technique=name) for step in steps]
    return []
