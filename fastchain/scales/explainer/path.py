"""The path behind a rating on an Explainer scale."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from fastchain.finders.layouts import PATTERN
from fastchain.finders.workspace import before_search, overflow_error, scratch_as, workspace
from fastchain.jit import native
from fastchain.jit.layout import allocate
from fastchain.proofs.board import Board, to_step
from fastchain.proofs.candidates import lowest, triples, union
from fastchain.proofs.rounds import PathSegment, Rounds, runs
from fastchain.proofs.step import Chain, Literal, Part, Pattern, Step, up_to_a_placement
from fastchain.scales.explainer.layouts import (
    ANSWER,
    BATCH,
    BY_FORCING,
    BY_PATTERN,
    INQUIRY,
    REVISED,
    STEP,
)
from fastchain.scales.explainer.rungs import INNER_TECHNIQUES, NESTED_MODULE
from fastchain.scales.plan import make_plan
from fastchain.scales.rounds.path import searches_of
from fastchain.scales.scale import Climb, Scale
from fastchain.sudoku.notation import Position

_plan_of = lru_cache(8)(make_plan)


def _literal(number: int) -> Literal:
    """Decode a literal of an OUTLINE: 2 * (9 * cell + digit), plus 1 if on."""
    cell, digit = divmod(number >> 1, 9)
    return Literal(digit, 1 << cell, bool(number & 1))


def _ordinal(literal: Literal) -> int:
    return 9 * lowest(literal.cells) + literal.digit


def chains_of(outline: Any) -> tuple[Chain, ...]:
    lengths = outline["lengths"][: outline["branches"]]
    branches = [outline["literals"][b, :length].tolist() for b, length in enumerate(lengths)]
    return tuple(tuple(map(_literal, branch)) for branch in branches)


def _inner_step(answer: Any, dialect: int) -> Step:
    """Convert an ANSWER to a step on the inner rule's working grid."""
    board, rule, kind = Board.of(answer["position"]), int(answer["rule"]), int(answer["kind"])
    step = to_step(INNER_TECHNIQUES[rule, kind], answer["pattern"].tobytes(), board.position())
    if rule == BY_PATTERN:
        return step
    chains = chains_of(answer["outline"])
    parts = (
        Part("digits", "digits", union(1 << each.digit for chain in chains for each in chain)),
        Part("cells", "cells", union(each.cells for chain in chains for each in chain)),
        Part("numbers", "complexity", int(answer["complexity"])),
    )
    step = replace(step, chains=chains, pattern=Pattern(parts))
    (start, *_), end = chains[0], chains[0][-1]
    conclusion = start.negated() if len(chains) > 1 and start == chains[1][0] else end
    if conclusion.on and (len(chains) > 1 or end != start):  # a cycle ends as it starts
        step = replace(step, eliminations=[], placements=triples(conclusion.codes))
    return with_inner(step, board, kind | dialect) if rule == BY_FORCING and kind > 0 else step


def _steps_inside(step: Step, chain: Chain, board: Board, bound: int) -> tuple[Step, ...]:
    inquiry, answers, found = allocate(INQUIRY), np.zeros(len(chain), ANSWER.dtype), workspace.found
    inquiry["bound"], inquiry["answers"] = bound, native.address(answers)
    inquiry["hypothesis"] = 2 * _ordinal(chain[0]) + chain[0].on
    inquiry["wanted"][[_ordinal(literal) for literal in chain if not literal.on]] = True
    before_search(found)
    native.function(f"{NESTED_MODULE}:retrace")(inquiry, board.record, found)
    if found["overflow"]:
        raise overflow_error(step.technique, step.position)
    return tuple(_inner_step(answer, bound & REVISED) for answer in answers[: inquiry["count"]])


def with_inner(step: Step, board: Board, bound: int) -> Step:
    """Return a step that `nested_chain` found with this bound, with its inner steps added."""
    inner = tuple(_steps_inside(step, chain, board, bound) for chain in step.chains)
    return replace(step, inner=inner) if any(inner) else step


def _logged(entry: Callable[..., int], *arguments: Any) -> tuple[int, np.ndarray]:
    """Call an entry that reports at most one step. Return its result and the logged patterns."""
    found, log = workspace.found, np.zeros(1, PATTERN.dtype)
    before_search(found)
    found["log"], found["log_room"], found["log_count"] = native.address(log), len(log), 0
    try:
        return entry(*arguments, found), log[: found["log_count"]]
    finally:
        found["log"] = 0


def _turn(board: Board, ladder: Scale, plan: Any, first: int, number: int) -> list[Step]:
    """Apply and return the driver's next step or batch, from rung `first` on; [] if none."""
    next_step = native.function("fastchain.scales.explainer.driver:next_step")
    index, log = _logged(next_step, plan, board.record, first)
    if index < 0:
        return []
    rung, position, details = ladder.rungs[index], board.position(), scratch_as(STEP)
    if workspace.found["overflow"]:
        raise overflow_error(rung.technique.name, position)
    rating, patterns, steps = (rung.rating + int(details["extra"])) / 10, [], []
    while len(log):
        chains = chains_of(details["outline"])
        steps.append(to_step(rung.technique, log.tobytes(), position, number, rating, chains))
        patterns.append(log)
        if not rung.bound & BATCH:
            break
        _, log = _logged(native.function(f"{NESTED_MODULE}:next_of_batch"))
    if rung.technique.finder.startswith(NESTED_MODULE):
        steps = [with_inner(step, board, rung.bound) for step in steps]
    board.apply(np.concatenate(patterns) if len(patterns) > 1 else patterns[0])
    return steps


def turns(board: Board, ladder: Scale) -> Iterator[list[Step]]:
    """Apply the driver's steps to a board, and yield each step or batch once it is applied."""
    plan, numbers = _plan_of(ladder), count(1)
    while board.record["open"].any() and (steps := _turn(board, ladder, plan, 0, next(numbers))):
        yield steps


def logged_paths(ladder: Scale, climbs: Iterable[Climb]) -> Iterator[list[PathSegment]]:
    plan, searches = _plan_of(ladder), searches_of(ladder)
    for start, rungs, _ in climbs:
        board, path = Board(start), list[PathSegment]()
        for first, run in runs([searches[index] for index in rungs]):
            if run[0].is_single:
                scratch_as(STEP)["at_once"] = 0
                path.append(Rounds(board, run, first + 1))
            else:
                path.append(_turn(board, ladder, plan, rungs[first], first + 1))
        yield path


def first_turn(position: Position, ladder: Scale) -> list[Step]:
    """Return the driver's first step or batch, with no round number."""
    steps: list[Step] = next(turns(Board(position), ladder), [])
    return [replace(step, round=None) for step in steps]


def turns_to_a_digit(position: Position, ladder: Scale) -> list[Step]:
    return up_to_a_placement(step for steps in turns(Board(position), ladder) for step in steps)
