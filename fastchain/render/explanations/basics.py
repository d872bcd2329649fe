"""Singles, intersections, subsets, and the other patterns that count cells against digits."""

from itertools import combinations, product

from fastchain.proofs.candidates import HOUSES, PEERS, among, houses_with, lowest, members, union
from fastchain.proofs.step import Step, conclusions
from fastchain.render.explanations.explanation import Explanation
from fastchain.render.names import (
    cells_name,
    claim,
    digits_name,
    each_cell,
    figures,
    houses_name,
    with_digits,
)
from fastchain.sudoku.geometry import bit_set, cell_name
from fastchain.sudoku.notation import Position


def full_house(step: Step) -> Explanation:
    p = step.pattern.named
    proof = f"{cells_name(p.cell)} is the last open cell of {houses_name(p.house)}"
    return Explanation(proof, houses=p.house)


def _blockers(position: Position, digit: int, cells: int) -> list[tuple[int, int]]:
    """Pair each of some cells with a peer where a digit is placed, if it has one. Use few peers."""
    placed = [c for c in members(position.placed) if position.marks[c] == 1 << digit]
    pairs = []
    while placed and cells:
        blocker = max(placed, key=lambda cell: (PEERS[cell] & cells).bit_count())
        pairs += [(blocker, cell) for cell in members(PEERS[blocker] & cells)]
        cells &= ~PEERS[blocker]
        placed.remove(blocker)
    return pairs


def hidden_single(step: Step) -> Explanation:
    p = step.pattern.named
    others = HOUSES[lowest(p.house)] & ~step.position.placed & ~p.cell
    rays = _blockers(step.position, lowest(p.digits), others)
    return Explanation(
        f"{houses_name(p.house)} has one place for {figures(p.digits)}",
        houses=p.house,
        areas={f"a {figures(p.digits)} that blocks other cells": bit_set(ray[0] for ray in rays)},
        rays=rays,
    )


def naked_single(step: Step) -> Explanation:
    cell = step.pattern.named.cell
    return Explanation(f"{cells_name(cell)} has one candidate", areas={"the cell": cell})


def intersection(step: Step) -> Explanation:
    p = step.pattern.named
    return Explanation(
        f"{houses_name(p.base)} has {figures(p.digits)} only in {cells_name(p.cells)},"
        f" which lie in {houses_name(p.cover)}",
        houses=p.base,
        covers=p.cover,
        marks={"locked candidates": among(p.digits, p.cells)},
    )


def naked_subset(step: Step) -> Explanation:
    p = step.pattern.named
    where = f"{cells_name(p.cells)} in {houses_name(p.house)}"
    proof = f"{where} hold only {digits_name(p.digits)}"
    return Explanation(proof, houses=p.house, marks={"subset": among(p.digits, p.cells)})


def hidden_subset(step: Step) -> Explanation:
    p = step.pattern.named
    proof = f"{houses_name(p.house)} has {digits_name(p.digits)} only in {cells_name(p.cells)}"
    return Explanation(proof, houses=p.house, marks={"subset": among(p.digits, p.cells)})


def _leaving_single(step: Step, explanation: Explanation, house: int) -> Explanation:
    (single,) = conclusions(step)
    explanation.proof += f"; that leaves one place for {single.digit + 1} in {houses_name(house)}"
    return explanation


def direct_intersection(step: Step) -> Explanation:
    """Explain an intersection that leaves a hidden single in a house of its base's kind."""
    p = step.pattern.named
    house = houses_with(p.single)[lowest(p.base) // 9]
    return _leaving_single(step, intersection(step), 1 << house)


def direct_hidden_subset(step: Step) -> Explanation:
    return _leaving_single(step, hidden_subset(step), step.pattern.named.house)


def almost_locked(step: Step) -> Explanation:
    p = step.pattern.named
    crossing = HOUSES[lowest(p.holding_house)] & HOUSES[lowest(p.confining_house)]
    digits, one_cell = digits_name(p.digits), p.holding.bit_count() == 1
    return Explanation(
        f"{digits} at the crossing {cells_name(crossing)}; outside it, {cells_name(p.holding)}"
        f" in {houses_name(p.holding_house)} {'holds' if one_cell else 'hold'} only these,"
        f" and {houses_name(p.confining_house)} has them only in {cells_name(p.confining)}",
        "The first set lets the crossing have at most one of the digits, and the second makes it"
        " have at least one. So the crossing completes both sets.",
        houses=p.holding_house,
        covers=p.confining_house,
        areas={"crossing": crossing},
        marks={
            "cells with only these digits": among(p.digits, p.holding),
            "their only other places": among(p.digits, p.confining),
        },
    )


def sue_de_coq(step: Step) -> Explanation:
    p = step.pattern.named
    areas = {"core": p.core, "line wing": p.line_wing, "box wing": p.box_wing}
    return Explanation(
        ", ".join(f"{name} {with_digits(step, cells)}" for name, cells in areas.items()),
        f"These {union(areas.values()).bit_count()} cells need every digit that they can use: the"
        f" line wing's in {houses_name(p.line)}, the box wing's in {houses_name(p.box)}, and"
        " the rest in the core.",
        covers=p.line | p.box,
        areas=areas,
    )


def _why_impossible(step: Step, choice: dict[int, int]) -> str:
    """Say why a choice of digits for the aligned cells fails."""
    for a, b in combinations(choice, 2):
        if choice[a] == choice[b] and PEERS[a] >> b & 1:
            return f"repeats {choice[a] + 1}"
    used = sum(1 << digit for digit in set(choice.values()))
    marks = step.position.marks
    excluders = members(step.pattern.named.excluders)
    emptied = next(cell for cell in excluders if not marks[cell] & ~used)
    return f"empties {cell_name(emptied)}"


def aligned_exclusion(step: Step) -> Explanation:
    p, lines = step.pattern.named, []
    base = list(members(p.aligned))
    for removed in conclusions(step):
        options = [
            [removed.digit] if removed.cells >> cell & 1 else members(step.position.marks[cell])
            for cell in base
        ]
        choices = (
            "".join(str(digit + 1) for digit in digits)
            + f" {_why_impossible(step, dict(zip(base, digits, strict=True)))}"
            for digits in product(*options)
        )
        lines.append(f"{claim(removed.negated())}: {', '.join(choices)}")
    return Explanation(
        f"{each_cell(p.aligned)} all see {each_cell(p.excluders)}",
        "Every way to fill the first cells with such a candidate fails:",
        lines,
        areas={"aligned cells": p.aligned, "excluders": p.excluders},
    )
