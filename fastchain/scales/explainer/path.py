"""The path behind a rating on the `se` ladder."""

from dataclasses import replace
from typing import Any

import numpy as np

from fastchain.finders.layouts import PATTERN
from fastchain.finders.workspace import before_search, overflow_error, scratch_as, workspace
from fastchain.machine import native
from fastchain.proofs.board import Board, to_steps
from fastchain.proofs.step import Literal, Step
from fastchain.scales.explainer.layouts import HINT
from fastchain.scales.plan import make_plan
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import Position


def _literal(number: int) -> Literal:
    """One of the literals of an OUTLINE, which are numbered in Sudoku Explainer's order."""
    cell, digit = divmod(number >> 1, 9)
    return Literal(digit, 1 << cell, bool(number & 1))


def _chains(outline: Any) -> tuple[tuple[Literal, ...], ...]:
    lengths = outline["lengths"][: outline["branches"]]
    branches = [outline["literals"][b, :length].tolist() for b, length in enumerate(lengths)]
    return tuple(tuple(map(_literal, branch)) for branch in branches)


def se_path(position: Position, ladder: Scale) -> list[Step]:
    """Every step that the driver takes, in order."""
    plan, board, found = make_plan(ladder), Board(position), workspace.found
    next_step = native.function("fastchain.scales.explainer.driver:next_step")
    hint = scratch_as(HINT)
    log, outline = np.zeros(1, PATTERN.dtype), hint["outline"]
    steps: list[Step] = []
    while board.record["open"].any():
        before_search(found)
        found["log"], found["log_room"] = log.ctypes.data, len(log)
        try:
            index = next_step(plan, board.record, found)
        finally:
            found["log"] = 0
        if index < 0:
            break
        rung = ladder.rungs[index]
        if found["overflow"]:
            raise overflow_error(rung.technique.name, board.position())
        (step,) = to_steps(rung.technique, log, board.position())
        rating = (rung.rating + int(hint["extra"])) / 10
        steps.append(replace(step, round=len(steps) + 1, rating=rating, chains=_chains(outline)))
        board.apply(log)
    return steps
