"""Steps and solve paths as JSON. Rows, columns, digits and houses count from 1."""

import json
from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from fastchain.proofs.candidates import ALL_CELLS, members
from fastchain.proofs.rounds import Rounds
from fastchain.proofs.step import Literal, Move, Net, Pattern, Step
from fastchain.render.names import title_of
from fastchain.render.notation import loop_of
from fastchain.render.regions import region
from fastchain.render.step_text import describe, is_loop
from fastchain.scales.path import Path
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES, cell_name, digit_and_house, house_name
from fastchain.sudoku.notation import CELL_TEXTS, Position, marks_text

FORMAT = 1
_CELL_NAMES = list(map(cell_name, range(81)))
_ANY_POSITION = Position([0] * 81, 0, 0)  # a single's words do not depend on its position
_MARK_BYTES = np.zeros((max(CELL_TEXTS) + 1, 9), np.uint8)  # a cell's text, by mask and flags
_MARK_BYTES[list(CELL_TEXTS)] = np.frombuffer(marks_text([*CELL_TEXTS]).encode(), "9u1")

_encode = json.JSONEncoder(check_circular=False).encode
# A cache of each single's JSON before and after its round number, by rung and pattern. Five in six
# of a random puzzle's steps are singles, and a technique has at most 2,187 patterns of them.
_single_texts: dict[tuple[str, float], dict[bytes, list[str]]] = defaultdict(dict)


def _cells(cells: int) -> list[str]:
    return [_CELL_NAMES[cell] for cell in members(cells & ALL_CELLS)]


def _literal(literal: Literal) -> dict[str, Any]:
    return {"digit": literal.digit + 1, "cells": _cells(literal.cells), "on": literal.on}


def _constraint(constraint: int) -> dict[str, Any]:
    if not (places := digit_and_house(constraint)):
        return {"cell": cell_name(constraint)}
    digit, house = places
    return {"digit": digit + 1, "house": house_name(house)}


def _move(move: Move) -> dict[str, Any]:
    record = _literal(move.literal)
    if move.constraint is not None:
        record["last_of"] = _constraint(move.constraint)
    if move.net:
        record["net"] = _net(move.net)
    return record


def _net(net: Net) -> dict[str, Any]:
    moves = list(map(_move, net.moves))
    whole: dict[str, Any] = {"assumption": _literal(net.assumption), "moves": moves}
    if net.tridagon:
        digits, cells = net.tridagon
        named = {"digits": [digit + 1 for digit in members(digits)], "cells": _cells(cells)}
        return whole | {"tridagon": named}
    whole["emptied"] = _constraint(net.emptied)
    if net.left:
        whole["left_linking"] = list(map(_literal, net.left))
    return whole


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
    explanation = describe(step, notation)
    record: dict[str, Any] = {
        "technique": step.technique,
        "round": step.round,
        "rating": step.rating,
        "title": title_of(step.technique),
        "region": region(step, explanation),
        "placements": [list(candidate) for candidate in step.placements],
        "eliminations": [list(candidate) for candidate in step.eliminations],
        "text": explanation.proof,
        "details": [line for line in (explanation.reason, *explanation.lines) if line],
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


def steps_record(position: str, steps: list[Step], notation: str = "nice-loop") -> dict[str, Any]:
    """Return what `fastchain find --json` prints."""
    records = [step_record(step, notation) for step in steps]
    return {"format": FORMAT, "position": str(position), "steps": records}


def _singles(singles: Rounds, notation: str) -> list[str]:
    """Return the JSON of each step in a run of singles."""
    texts, known = list[str](), [_single_texts[search.key] for search in singles.searches]
    for pattern, own in zip(singles.patterns, singles.rounds, strict=True):
        number = str(singles.first + own)
        if not (around := known[own].get(pattern)):
            text = _encode(step_record(singles.step(len(texts), _ANY_POSITION), notation))
            around = known[own][pattern] = text.split(number, 1)  # no digit comes before the round
        texts.append(number.join(around))
    return texts


def path_json(path: Path, notation: str) -> str:
    """Return what `fastchain explain --json` prints, joined as text to reuse the cached singles."""
    positions: list[str] = []
    steps: list[str] = []
    for segment in path.segments:
        if isinstance(segment, Rounds):
            rows = _MARK_BYTES.take(segment.marks[:-1], axis=0).reshape(-1, 729)
            positions.append(b'", "'.join(rows).decode())
            steps += _singles(segment, notation)
        else:
            positions += (next(own).position for _, own in groupby(segment, lambda s: s.round))
            steps.append(_encode([step_record(step, notation) for step in segment])[1:-1])
    head = {
        "format": FORMAT,
        "puzzle": path.puzzle,
        "ladder": path.ladder.describe(),
        "status": path.status,
        "rating": path.rating,
        "band": path.band,
        "hardest": path.hardest,
    }
    listed = ", ".join([f'"{text}"' for text in positions])
    note = f', "note": {_encode(path.note)}' if path.note else ""
    return (
        f'{_encode(head)[:-1]}, "positions": [{listed}], "end": "{path.end}",'
        f' "steps": [{", ".join(steps)}]{note}}}'
    )
