"""Whips, braids, and trial and error, straight from their definitions. Candidates are triples."""

from functools import cache
from itertools import count, product

from tests.reference.grid import BOXES, CELLS, DIGITS, HOUSES, LINES, PEERS, Grid

VARIABLES = [frozenset((*cell, digit) for digit in DIGITS) for cell in CELLS]
VARIABLES += [
    frozenset((*cell, digit) for cell in house) for digit, house in product(DIGITS, HOUSES)
]
SEGMENTS = [
    frozenset((*cell, digit) for cell in line & box)
    for digit, line, box in product(DIGITS, LINES, BOXES)
    if line & box
]


@cache
def linked(some):
    """The candidates that share a variable with each of some."""
    return (
        frozenset.intersection(
            *(
                frozenset({(r, c, d) for d in DIGITS} | {(*peer, digit) for peer in PEERS[r, c]})
                for r, c, digit in some
            )
        )
        - some
    )


@cache
def segment_of(some):
    return next((segment for segment in SEGMENTS if some <= segment), None)


def candidates(position):
    """Those of the open cells, and what stands in the others."""
    grid = Grid(position)
    return frozenset(grid.candidates | {(*cell, digit) for cell, digit in grid.placed.items()})


def open_variables(alive):
    return [left for variable in VARIABLES if len(left := variable & alive) > 1]


def targets(alive):
    return sorted(frozenset().union(*open_variables(alive)))


def singles(alive):
    """What is left once singles are placed; None after a contradiction."""
    while True:
        lefts = [variable & alive for variable in VARIABLES]
        if not all(lefts):
            return None
        fewer = alive.difference(*(linked(left) for left in lefts if len(left) == 1))
        if fewer == alive:
            return alive
        alive = fewer


def has_chain(start, variables, target, length, whip=False, grouped=False):
    """Whether a chain of at most some length removes a target. `variables` are the open ones."""

    def goes_on(alive, placed, used):
        alive -= linked(placed[-1])
        for variable in variables:
            left = variable & alive
            if len(left) > (3 if grouped else 1):
                continue
            ends = variable & linked(placed[-1]) - used if whip else {None}
            if ends and not left:
                return True
            if not ends or len(placed) == length:
                continue
            item = left if len(left) == 1 else grouped and segment_of(left)
            if not item or item in placed or not variable - item:
                continue
            for end in ends - item:
                if goes_on(alive, [*placed, item], used | {end}):
                    return True
        return False

    return goes_on(start, [frozenset([target])], frozenset())


def removed_by_chains(alive, length, **kind):
    variables = open_variables(alive)
    return {
        target for target in targets(alive) if has_chain(alive, variables, target, length, **kind)
    }


def apply_chains(alive, length, **kind):
    """Singles, then all chains of length 1, or else all up to the length, until there are none."""
    while alive := singles(alive):
        found = (removed_by_chains(alive, bound, **kind) for bound in sorted({1, length}) if length)
        if not (removed := next(filter(None, found), None)):
            break
        alive -= removed
    return alive


def apply_trials(alive, length, depth):
    """T&E(braids up to some length, depth)."""
    alive, before = apply_chains(alive, length), None
    while depth and alive and alive != before:
        before = alive
        for target in targets(alive):
            if target in alive and not apply_trials(
                alive - linked(frozenset([target])), length, depth - 1
            ):
                if not (alive := singles(alive - {target})):
                    break
    return alive


RULES = {
    "braids": apply_chains,
    "whips": lambda alive, level: apply_chains(alive, level, whip=True),
    "g-braids": lambda alive, level: apply_chains(alive, level, grouped=True),
    "g-whips": lambda alive, level: apply_chains(alive, level, whip=True, grouped=True),
    "te-depth": lambda alive, level: apply_trials(alive, 0, level),
    "bxb": lambda alive, level: apply_trials(alive, level, 1),
    "bxbb": lambda alive, level: apply_trials(alive, level, 2),
}


def rating(position, scale):
    """The least level that solves it, each going on from the last. There must be one."""
    alive = candidates(position)
    for level in count():
        alive = RULES[scale](alive, level)
        if len(alive) == 81:
            return level
