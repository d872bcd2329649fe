"""The simulated player, one play after another, on sets."""

from itertools import groupby

import fastchain
from fastchain.sudoku.notation import parse_position
from tests.reference.grid import CELLS, HOUSES, PEERS, Grid

SINGLES = ("full-house", "hidden-single", "naked-single")
HOUSES_OF = {cell: [house - {cell} for house in HOUSES if cell in house] for cell in CELLS}


def weights(marks, truth, last):
    found = {}
    for cell, digits in marks.items():
        digit = truth[cell]
        hidden = sum(all(digit not in marks.get(c, ()) for c in rest) for rest in HOUSES_OF[cell])
        found[cell] = (8 * hidden + (len(digits) == 1)) * (4 if digit == last else 1)
    return found


def play(start, truth, state):
    """Return the cost of one play of a stretch, and the next random state."""
    marks, last, cost = dict(start), None, 0
    while total := sum((offered := weights(marks, truth, last)).values()):
        cost += 8 * len(marks) / total
        state = (6364136223846793005 * state + 1442695040888963407) % 2**64
        drawn = (state >> 32) * total >> 32
        cell = next(cell for cell in offered if (drawn := drawn - offered[cell]) < 0)
        last = truth[cell]
        marks = {c: d - {last} if c in PEERS[cell] else d for c, d in marks.items() if c != cell}
    return cost, state


def cost_of(puzzle):
    """The cost of a puzzle or a position, as it stands."""
    truth = dict(zip(CELLS, map(int, fastchain.solve(puzzle).solution[0]), strict=True))
    cost, state = 0, 1
    for is_stretch, run in groupby(fastchain.explain(puzzle), lambda s: s.technique in SINGLES):
        steps = list(run)
        marks = Grid(parse_position(str(steps[0].position))).marks
        if is_stretch:
            for _ in range(32):
                one, state = play(marks, truth, state)
                cost += one / 32
        else:
            rating = max(step.rating for step in steps)
            cost += 0.6 * len(marks) * 2**rating * (8 if rating >= 10 else 1)
    return cost
