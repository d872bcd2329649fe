"""The path behind a rating by whips or braids."""

from collections.abc import Sequence
from dataclasses import replace

from fastchain.finders.catalogue import CATALOGUE
from fastchain.proofs.board import Board
from fastchain.proofs.proving import prove
from fastchain.proofs.singles import steps_in
from fastchain.proofs.step import Step
from fastchain.scales.ladder import Ladder
from fastchain.scales.rounds.path import rounds_path
from fastchain.scales.scale import Round
from fastchain.sudoku.notation import Position


def chains_path(position: Position, ladder: Ladder, rounds: Sequence[Round]) -> list[Step]:
    """The log rates a round by the length that it allows, and the path each chain by its own."""
    rungs = [
        replace(ladder.rungs[rung], bound=rating // 10) if rating else ladder.rungs[rung]
        for rung, rating in rounds
    ]
    steps = steps_in(rounds_path(position, rungs))
    return [replace(step, rating=len(step.net.left) if step.net else 0) for step in steps]


def shallowest_trials(position: Position, name: str) -> list[Step]:
    """The trials of the least depth that removes anything. Those are forcing or nested nets."""
    plain, nested, board = CATALOGUE["forcing-net"], CATALOGUE["nested-net"], Board(position)
    for net, bound in ((plain, plain.bound), (nested, 2), (nested, 3)):
        if steps := prove(net, bound, board.patterns(net, bound), position):
            return [replace(step, technique=name) for step in steps]
    return []
