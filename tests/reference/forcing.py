"""Forcing chains, and nets by plain trial."""

from itertools import product

from tests.reference.grid import DIGITS, HOUSES, PEERS
from tests.reference.loops import Graph, bivalues, conjugates
from tests.reference.registry import reference


def all_groups(grid):
    by_cell = [grid.among(DIGITS, [cell]) for cell in grid.marks]
    by_house = [grid.among([digit], house) for digit, house in product(DIGITS, HOUSES)]
    return [group for group in by_cell + by_house if group]


@reference("forcing-chain")
def forcing_chain(grid, bound=24):
    graph = Graph(grid, [conjugates, bivalues], in_cells=True)
    implied = {candidate: graph.implied(candidate, True, bound) for candidate in grid.candidates}
    removed, placed = set(), set()
    for group in all_groups(grid):
        if len(group) > 1:
            for (digit, (cell,)), on in set.intersection(*(implied[member] for member in group)):
                (placed if on else removed).add((*cell, digit))
    return removed, placed


class Trials:
    def __init__(self, grid):
        self.groups = all_groups(grid)
        self.rivals = {
            c: (grid.among(DIGITS, [c[:2]]) | grid.among([c[2]], PEERS[c[:2]])) - {c}
            for c in grid.candidates
        }

    def fails(self, alive, candidate, depth=81):
        """Whether singles empty a group within so many sweeps."""
        true = new = {candidate}
        for _ in range(depth):
            alive = alive.difference(*(self.rivals[one] for one in new))
            left = [group & alive for group in self.groups]
            if not all(left):
                return True
            new = {one for group in left if len(group) == 1 for one in group} - true
            true = true | new
            if not new:
                break
        return False

    def fails_in_one_pass(self, alive, candidate, depth):
        alive = alive - {c for c in self.rivals[candidate] if c[:2] == candidate[:2]}
        alive = {other for other in alive if not self.fails(alive, other, depth)}
        return candidate not in alive or self.fails(alive, candidate)

    def fails_nested(self, alive, candidate, levels):
        if levels == 1:
            return self.fails(alive, candidate)
        alive, before = alive - self.rivals[candidate], None
        while alive != before and all(group & alive for group in self.groups):
            before = alive
            for level, other in product(range(1, levels), before):
                if other in alive and self.fails_nested(alive, other, level):
                    alive = alive - {other}
        return not all(group & alive for group in self.groups)


@reference("forcing-net")
def forcing_net(grid, bound=81):
    trials = Trials(grid)
    return {c for c in grid.candidates if trials.fails(grid.candidates, c, bound)}


@reference("nested-net")
def nested_net(grid, bound=3):
    trials = Trials(grid)
    if bound > 200:
        return {
            c for c in grid.candidates if trials.fails_in_one_pass(grid.candidates, c, bound - 200)
        }
    return {c for c in grid.candidates if trials.fails_nested(grid.candidates, c, bound)}
