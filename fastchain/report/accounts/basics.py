"""Singles, intersections, subsets, and the other patterns that count cells against digits."""

from itertools import combinations, product

from fastchain.proofs.candidates import HOUSES, PEERS, among, houses_with, lowest, members
from fastchain.proofs.step import Step
from fastchain.report.accounts.account import Account
from fastchain.report.names import (
    cells_name,
    claim,
    conclusions,
    digits_name,
    each_cell,
    figures,
    houses_name,
    with_digits,
)
from fastchain.sudoku.geometry import cell_name


def _plain(step: Step, proof: str, label: str = "") -> Account:
    p = step.pattern
    marks = {label: among(p.digits, p.cells)} if label else {}
    return Account(proof, houses=p.base, covers=p.cover, marks=marks)


def full_house(step: Step) -> Account:
    p = step.pattern
    return _plain(step, f"{cells_name(p.cells)} is the last open cell of {houses_name(p.base)}")


def hidden_single(step: Step) -> Account:
    p = step.pattern
    return _plain(step, f"{houses_name(p.base)} has one place for {figures(p.digits)}")


def naked_single(step: Step) -> Account:
    cell = step.pattern.cells
    return Account(f"{cells_name(cell)} has one candidate", areas={"the cell": cell})


def intersection(step: Step) -> Account:
    p = step.pattern
    return _plain(
        step,
        f"{houses_name(p.base)} has {figures(p.digits)} only in {cells_name(p.cells)},"
        f" which lie in {houses_name(p.cover)}",
        "locked candidates",
    )


def naked_subset(step: Step) -> Account:
    p = step.pattern
    where = f"{cells_name(p.cells)} in {houses_name(p.base)}"
    return _plain(step, f"{where} hold only {digits_name(p.digits)}", "subset")


def hidden_subset(step: Step) -> Account:
    p = step.pattern
    what = f"{digits_name(p.digits)} only in {cells_name(p.cells)}"
    return _plain(step, f"{houses_name(p.base)} has {what}", "subset")


def direct(step: Step) -> Account:
    """Sudoku Explainer's intersection or hidden subset that leaves a hidden single."""
    p, ((_, _, digit),) = step.pattern, step.placements
    account, house = hidden_subset(step), lowest(p.base)
    if p.cover:
        account = intersection(step)
        house = houses_with(p.others)[house // 9]
    account.proof += f"; that leaves one place for {digit} in {houses_name(1 << house)}"
    return account


def almost_locked_candidates(step: Step) -> Account:
    p = step.pattern
    crossing = HOUSES[lowest(p.base)] & HOUSES[lowest(p.cover)]
    digits, one_cell = digits_name(p.digits), p.cells.bit_count() == 1
    return Account(
        f"{digits} at the crossing {cells_name(crossing)}; outside it, {cells_name(p.cells)}"
        f" in {houses_name(p.base)} {'holds' if one_cell else 'hold'} only these,"
        f" and {houses_name(p.cover)} has them only in {cells_name(p.others)}",
        "The first set lets the crossing have at most one of the digits, and the second makes it"
        " have at least one. So the crossing completes both sets.",
        houses=p.base,
        covers=p.cover,
        areas={"crossing": crossing},
        marks={
            "cells with only these digits": among(p.digits, p.cells),
            "their only other places": among(p.digits, p.others),
        },
    )


def sue_de_coq(step: Step) -> Account:
    p = step.pattern
    line, box = HOUSES[lowest(p.base)], HOUSES[lowest(p.cover)]
    line_wing = p.others & (~box if p.variant else line)
    areas = {"core": p.cells, "line wing": line_wing, "box wing": p.others ^ line_wing}
    return Account(
        ", ".join(f"{name} {with_digits(step, cells)}" for name, cells in areas.items()),
        f"These {(p.cells | p.others).bit_count()} cells need every digit that they can use: the"
        f" line wing's in {houses_name(p.base)}, the box wing's in {houses_name(p.cover)}, and"
        " the rest in the core.",
        covers=p.base | p.cover,
        areas=areas,
    )


def _why_impossible(step: Step, choice: dict[int, int]) -> str:
    for a, b in combinations(choice, 2):
        if choice[a] == choice[b] and PEERS[a] >> b & 1:
            return f"repeats {choice[a] + 1}"
    used = sum(1 << digit for digit in set(choice.values()))
    marks = step.position.marks
    emptied = next(cell for cell in members(step.pattern.others) if not marks[cell] & ~used)
    return f"empties {cell_name(emptied)}"


def aligned_exclusion(step: Step) -> Account:
    p, lines = step.pattern, []
    base = list(members(p.cells))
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
    return Account(
        f"{each_cell(p.cells)} all see {each_cell(p.others)}",
        "Every way to fill the first cells with such a candidate fails:",
        lines,
        areas={"aligned cells": p.cells, "excluders": p.others},
    )
