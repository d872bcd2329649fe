"""Steps as JSON. Rows, columns, digits and houses count from 1."""

from typing import Any

from fastchain.proofs.candidates import ALL_CELLS, digit_and_house, members
from fastchain.proofs.pattern import Pattern
from fastchain.proofs.step import Literal, Net, Step
from fastchain.report.describing import describe, is_loop
from fastchain.report.notation import loop_of
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES, cell_name, house_name

FORMAT = 1
_CELL_NAMES = list(map(cell_name, range(81)))


def _cells(cells: int) -> list[str]:
    return [_CELL_NAMES[cell] for cell in members(cells & ALL_CELLS)]


def _literal(literal: Literal) -> dict[str, Any]:
    return {"digit": literal.digit + 1, "cells": _cells(literal.cells), "on": literal.on}


def _group(group: int) -> dict[str, Any]:
    if not (places := digit_and_house(group)):
        return {"cell": cell_name(group)}
    digit, house = places
    return {"digit": digit + 1, "house": house_name(house)}


def _net(net: Net) -> dict[str, Any]:
    moves = [
        _literal(move.literal)
        | ({} if move.group is None else {"last_of": _group(move.group)})
        | ({"net": _net(move.net)} if move.net else {})
        for move in net.moves
    ]
    whole: dict[str, Any] = {"assumption": _literal(net.assumption), "moves": moves}
    if net.tridagon:
        digits, cells = net.tridagon
        named = {"digits": [digit + 1 for digit in members(digits)], "cells": _cells(cells)}
        return whole | {"tridagon": named}
    whole["emptied"] = _group(net.emptied)
    return whole | ({"left_linking": list(map(_literal, net.left))} if net.left else {})


def _pattern(pattern: Pattern) -> dict[str, Any]:
    return {
        "digits": [digit + 1 for digit in members(pattern.digits & ALL_DIGITS)],
        "cells": _cells(pattern.cells),
        "others": _cells(pattern.others),
        "base": [house_name(house) for house in members(pattern.base & ALL_HOUSES)],
        "cover": [house_name(house) for house in members(pattern.cover & ALL_HOUSES)],
        "variant": pattern.variant,
    }


def step_record(step: Step, notation: str) -> dict[str, Any]:
    account = describe(step, notation)
    record: dict[str, Any] = {
        "technique": step.technique,
        "round": step.round,
        "rating": step.rating,
        "placements": [list(candidate) for candidate in step.placements],
        "eliminations": [list(candidate) for candidate in step.eliminations],
        "text": account.proof,
        "details": [line for line in (account.reason, *account.lines) if line],
    }
    if step.pattern.parts:
        record["pattern"] = _pattern(step.pattern)
    if step.chains:
        record["chains"] = [[_literal(literal) for literal in chain] for chain in step.chains]
    if step.inner:
        record["inner"] = [[step_record(each, notation) for each in steps] for steps in step.inner]
    if is_loop(step):
        loop = loop_of(step)
        record["loop"] = {
            name: getattr(loop, name) for name in ("continuous", "kind", "theorems", "length")
        }
    if step.net:
        record["net"] = _net(step.net)
    return record


def steps_record(position: str, steps: list[Step], notation: str) -> dict[str, Any]:
    """What `fastchain find --json` prints."""
    records = [step_record(step, notation) for step in steps]
    return {"format": FORMAT, "position": str(position), "steps": records}
