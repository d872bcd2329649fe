"""Short ways as steps with their proofs: the short path of a puzzle, and the steps of a hint."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from fastchain.errors import UnsoundStepError
from fastchain.finders.workspace import before_search, overflow_error, workspace
from fastchain.jit import native
from fastchain.proofs.board import Board, solve, to_step
from fastchain.proofs.candidates import planes_as_triples
from fastchain.proofs.finder_steps import prove
from fastchain.proofs.rounds import PathSegment, Rounds, Search, steps_in
from fastchain.proofs.step import Step, up_to_a_placement
from fastchain.scales.layouts import UNSOUND
from fastchain.scales.plan import make_plan
from fastchain.scales.rounds.path import searches_of
from fastchain.scales.short.layouts import FIND_WAY, SEARCH
from fastchain.scales.short.scale import Shortener
from fastchain.sudoku.notation import Position


@lru_cache(8)
def _prepared(ladder: Shortener) -> tuple[Any, list[Search]]:
    return make_plan(ladder), searches_of(ladder)


def _way(ladder: Shortener, plan: Any, board: Board, goal: int, quick_rungs: int) -> np.ndarray:
    """Return the STEP records of a way, among which each round of singles is one."""
    found, start = workspace.found, board.position()
    before_search(found)
    solution = np.array(solve(start)[1], np.uint8)
    native.function(FIND_WAY)(plan, board.record, solution, found, goal, quick_rungs)
    search = found["way"].reshape(-1).view(np.uint8)[: SEARCH.size].view(SEARCH.dtype)[0]
    if search["status"]:
        name = ladder.rungs[search["culprit"]].technique.name
        if search["status"] != UNSOUND:
            raise overflow_error(name, start)
        raise UnsoundStepError(f"{name} made a step that contradicts the solution of {start}")
    return search["trial"]["items"][: search["trial"]["count"]].copy()


def _proved(board: Board, search: Search, chosen: Any, number: int) -> Step:
    """Return a STEP with its proof. Its finder runs again for that, and without the solution."""
    technique, patterns = search.technique, board.patterns(search.technique, search.bound)
    effect = [planes_as_triples(chosen[part].tobytes()) for part in ("remove", "place")]
    if not technique.traced:
        is_same = (patterns["remove"] == chosen["remove"]) & (patterns["place"] == chosen["place"])
        patterns = patterns[is_same.all(axis=(1, 2))]
    step = to_step(technique, patterns[0].tobytes(), board.position(), number, search.rating)
    step = replace(step, eliminations=effect[0], placements=effect[1])
    return prove(technique, search.bound, [step])[0]


def _segments(ladder: Shortener, start: Position, goal: int, quick: int) -> Iterator[PathSegment]:
    (plan, searches), board = _prepared(ladder), Board(start)
    way = _way(ladder, plan, board, goal, quick)
    rungs, rounds = way["rung"].tolist(), way["round"].tolist()
    # All the rounds of a run of singles share the key None, and any other round has its own.
    keys = [None if searches[r].is_single else n for r, n in zip(rungs, rounds, strict=True)]
    for key, run in groupby(range(len(way)), keys.__getitem__):
        indices = list(run)
        if key is None:
            yield Rounds(board, [searches[rungs[i]] for i in indices], rounds[indices[0]] + 1)
        else:
            yield [_proved(board, searches[rungs[i]], way[i], key + 1) for i in indices]
            board.apply(way[indices])


def short_path(ladder: Shortener, start: Position) -> list[PathSegment]:
    """Return a path from which no step can be dropped. It gets as far as a climb by rounds."""
    return list(_segments(ladder, start, 0, 0))


def way_to_a_digit(ladder: Shortener, start: Position) -> list[Step]:
    """Return few steps of the easiest rungs that lead to a placement, and then that placement."""
    goal = 80 - start.placed.bit_count()
    return up_to_a_placement(steps_in(list(_segments(ladder, start, goal, ladder.quick_rungs))))
