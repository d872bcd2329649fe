"""From the placements that a finder left to whole chains, with variables and left-linking ends."""

from typing import NamedTuple

from fastchain.finders.workspace import scratch_as
from fastchain.proofs.candidates import (
    GROUPS,
    RIVALS,
    cells_of,
    digit_of,
    groups_of,
    live,
    lowest,
    members,
)
from fastchain.proofs.step import Literal, Move, Net, code_literal
from fastchain.scales.berthier.layouts import CANDIDATES, SEARCH
from fastchain.sudoku.geometry import BOX_AT
from fastchain.sudoku.notation import Position


class _Item(NamedTuple):
    codes: int
    kills: int
    groups: list[int]


def _item(code: int) -> _Item:
    if code < CANDIDATES:
        return _Item(1 << code, RIVALS[code], groups_of(code))
    digit, crossing = divmod(code - CANDIDATES, 54)
    line, third = divmod(crossing, 3)
    one, other = (81 + 27 * digit + house for house in (line, BOX_AT.values[line][third]))
    return _Item(GROUPS[one] & GROUPS[other], GROUPS[one] ^ GROUPS[other], [one, other])


def _distinct(options: list[dict[int, int]]) -> list[int]:
    """One key of each, and all different if that can be. It can for a whip."""
    serves: dict[int, int] = {}

    def serve(step: int, asked: set[int]) -> bool:
        for code in sorted(options[step], key=serves.__contains__):
            if code not in asked:
                asked.add(code)
                if code not in serves or serve(serves[code], asked):
                    serves[code] = step
                    return True
        return False

    for step in range(len(options)):
        serve(step, set())
    chosen = {step: code for code, step in serves.items()}
    return [chosen.get(step, next(iter(each))) for step, each in enumerate(options)]


def _chain(start: int, items: list[_Item], is_whip: bool) -> Net:
    alive, placed, options = start, [], []
    for step, latest in enumerate(items):
        alive &= ~latest.kills
        following = items[step + 1] if step + 1 < len(items) else _Item(0, 0, [*range(len(GROUPS))])
        groups = [g for g in following.groups if not GROUPS[g] & alive & ~following.codes]
        placed.append(following.codes & alive)
        # For each left-linking candidate, its group. Those of the latest placement come first.
        options.append(
            {
                code: group
                for cause in ([latest] if is_whip else items[step::-1])
                for group in groups
                for code in members(GROUPS[group] & start & cause.kills & ~following.codes)
            }
        )
    left = _distinct(options)
    *groups, emptied = (each[code] for each, code in zip(options, left, strict=True))
    moves = [
        Move(Literal(digit_of(lowest(codes)), cells_of(codes), True), group)
        for codes, group in zip(placed, groups, strict=False)
    ]
    target = code_literal(lowest(items[0].codes), True)
    return Net(target, tuple(moves), emptied, tuple(code_literal(code, False) for code in left))


def _chains(position: Position, targets: list[Literal], is_whip: bool) -> list[Net]:
    chains, start = scratch_as(SEARCH)["chains"], live(position)
    found = (chains[lowest(target.codes)] for target in targets)
    placed = (chain["placed"][: chain["length"]].tolist() for chain in found)
    return [_chain(start, list(map(_item, codes)), is_whip) for codes in placed]


def braids(position: Position, targets: list[Literal]) -> list[Net]:
    return _chains(position, targets, False)


def whips(position: Position, targets: list[Literal]) -> list[Net]:
    return _chains(position, targets, True)
