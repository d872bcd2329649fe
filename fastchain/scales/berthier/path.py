"""The path behind a rating by whips or braids."""

from dataclasses import replace

from fastchain.finders.catalogue import CATALOGUE
from fastchain.finders.workspace import scratch_as
from fastchain.proofs.board import Board
from fastchain.proofs.proving import prove
from fastchain.proofs.step import Step
from fastchain.scales.berthier.layouts import LONGEST, SEARCH
from fastchain.scales.ladder import Ladder, Rung
from fastchain.scales.rounds.path import position_after, rounds_on
from fastchain.sudoku.geometry import ALL_CELLS
from fastchain.sudoku.notation import Position


def _is_solved(position: Position) -> bool:
    return position.placed == ALL_CELLS.values


def chains_path(position: Position, ladder: Ladder, unbounded: Rung) -> list[Step]:
    """The driver's rounds. Only singles are applied unless the `unbounded` rung would solve it."""
    *singles, chains = ladder.rungs
    is_rated = _is_solved(position_after(position, replace(ladder, rungs=(*singles, unbounded))))
    board = Board(position)
    rounds: list[list[Step]] = []
    for level in range(min(ladder.limit // 10, LONGEST) * is_rated + 1):
        rungs = [replace(chains, bound=length) for length in sorted({1, level}) if level]
        rounds += rounds_on(board, replace(ladder, rungs=(*singles, *rungs)))
        if _is_solved(board.position()) or (level and not scratch_as(SEARCH)["is_cut"]):
            break
    return [
        replace(step, round=number, rating=len(step.net.left) if step.net else 0)
        for number, steps in enumerate(rounds, 1)
        for step in steps
    ]


def shallowest_trials(position: Position, name: str) -> list[Step]:
    """The trials of the least depth that removes anything. Those are forcing or nested nets."""
    plain, nested, board = CATALOGUE["forcing-net"], CATALOGUE["nested-net"], Board(position)
    for net, bound in ((plain, plain.bound), (nested, 2), (nested, 3)):
        if steps := prove(net, bound, board.patterns(net, bound), position):
            return [replace(step, technique=name) for step in steps]
    return []
