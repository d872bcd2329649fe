"""The path behind a rating on an Explainer scale."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from fastchain.finders.layouts import PATTERN
from fastchain.finders.workspace import before_search, overflow_error, scratch_as, workspace
from fastchain.machine import native
from fastchain.proofs.board import Board, to_steps
from fastchain.proofs.step import Step
from fastchain.scales.explainer.layouts import HINT
from fastchain.scales.explainer.outlines import chains_of, with_inner
from fastchain.scales.explainer.ratings import BATCH
from fastchain.scales.explainer.rungs import NESTED_MODULE
from fastchain.scales.plan import make_plan
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import Position

_plan_of = lru_cache(8)(make_plan)
_FROM_THE_TOP = repeat(0)


def _logged(entry: Callable[..., int], *arguments: Any) -> tuple[int, np.ndarray]:
    """Call an entry that reports one hint or none. Returns its result and its patterns."""
    found, log = workspace.found, np.zeros(1, PATTERN.dtype)
    before_search(found)
    found["log"], found["log_room"], found["log_count"] = log.ctypes.data, len(log), 0
    try:
        return entry(*arguments, found), log[: found["log_count"]]
    finally:
        found["log"] = 0


def turns(
    board: Board, ladder: Scale, rungs: Iterable[int] = _FROM_THE_TOP
) -> Iterator[list[Step]]:
    """Take the driver's steps on a board, and yield each, or each batch, once it is applied.

    `rungs` says where each search starts, and so how many there are at most.
    """
    plan, hint = _plan_of(ladder), scratch_as(HINT)
    next_step = native.function("fastchain.scales.explainer.driver:next_step")
    for number, first in enumerate(rungs, 1):
        if not board.record["open"].any():
            return
        index, log = _logged(next_step, plan, board.record, first)
        if index < 0:
            return
        rung, position = ladder.rungs[index], board.position()
        if workspace.found["overflow"]:
            raise overflow_error(rung.technique.name, position)
        rating, patterns, steps = (rung.rating + int(hint["extra"])) / 10, [], []
        while len(log):
            (step,) = to_steps(rung.technique, log, position)
            chains = chains_of(hint["outline"])
            steps.append(replace(step, round=number, rating=rating, chains=chains))
            patterns.append(log)
            if not rung.bound & BATCH:
                break
            _, log = _logged(native.function(f"{NESTED_MODULE}:next_of_batch"))
        if rung.technique.finder.startswith(NESTED_MODULE):
            steps = [with_inner(step, board, rung.bound) for step in steps]
        board.apply(np.concatenate(patterns))
        yield steps


def se_path(position: Position, ladder: Scale, rungs: Iterable[int] = _FROM_THE_TOP) -> list[Step]:
    """Every step that the driver takes, in order."""
    return [step for steps in turns(Board(position), ladder, rungs) for step in steps]


def first_turn(position: Position, ladder: Scale) -> list[Step]:
    """What the driver would take first, as steps that belong to no path."""
    steps: list[Step] = next(turns(Board(position), ladder), [])
    return [replace(step, round=None) for step in steps]
