"""The proofs of chain hints, read from the kernels' outlines, with the steps inside nested ones."""

from dataclasses import replace
from typing import Any

import numpy as np

from fastchain.finders.workspace import before_search, overflow_error, workspace
from fastchain.machine import native
from fastchain.machine.layout import allocate
from fastchain.proofs.board import Board, to_step
from fastchain.proofs.candidates import lowest, triples, union
from fastchain.proofs.pattern import Part, Pattern
from fastchain.proofs.step import Chain, Literal, Step
from fastchain.scales.explainer.layouts import ANSWER, BY_FORCING, BY_PATTERN, INQUIRY
from fastchain.scales.explainer.ratings import REVISED
from fastchain.scales.explainer.rungs import HELPERS, NESTED_MODULE


def _literal(number: int) -> Literal:
    """One of the literals of an OUTLINE, which are numbered in Sudoku Explainer's order."""
    cell, digit = divmod(number >> 1, 9)
    return Literal(digit, 1 << cell, bool(number & 1))


def _code(literal: Literal) -> int:
    return 9 * lowest(literal.cells) + literal.digit


def chains_of(outline: Any) -> tuple[Chain, ...]:
    lengths = outline["lengths"][: outline["branches"]]
    branches = [outline["literals"][b, :length].tolist() for b, length in enumerate(lengths)]
    return tuple(tuple(map(_literal, branch)) for branch in branches)


def _helper_step(answer: Any, dialect: int) -> Step:
    """A helper rule's hint, as a step on its working grid."""
    board, rule, kind = Board.of(answer["position"]), int(answer["rule"]), int(answer["kind"])
    step = to_step(HELPERS[rule, kind], answer["pattern"].tobytes(), board.position())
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
    inquiry["hypothesis"] = 2 * _code(chain[0]) + chain[0].on
    inquiry["wanted"][[_code(literal) for literal in chain if not literal.on]] = True
    before_search(found)
    native.function(f"{NESTED_MODULE}:retrace")(inquiry, board.record, found)
    if found["overflow"]:
        raise overflow_error(step.technique, step.position)
    return tuple(_helper_step(answer, bound & REVISED) for answer in answers[: inquiry["count"]])


def with_inner(step: Step, board: Board, bound: int) -> Step:
    """Add the helper rules' steps to a hint that `nested_chain` gave with this bound."""
    inner = tuple(_steps_inside(step, chain, board, bound) for chain in step.chains)
    return replace(step, inner=inner) if any(inner) else step
