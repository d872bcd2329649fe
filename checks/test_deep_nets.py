"""The proofs of nets three levels deep, which only the hardest known puzzles need."""

import pytest

import fastchain
from checks.data import table
from tests.reference import proofs
from tests.reference.grid import Grid


def depth(net):
    return 1 + max((depth(move.net) for move in net.moves if move.net), default=0)


@pytest.mark.parametrize("puzzle", [row["puzzle"] for row in table("depth-three")[::4]])
def test_every_net_on_the_path_holds(puzzle):
    steps = [step for step in fastchain.explain(puzzle, only="nested-net") if step.net]
    assert max(depth(step.net) for step in steps) == 3
    for step in steps:
        grid, net = Grid(step.position), step.to_dict()["net"]
        digit, (cell,), _ = proofs.claim_of(net["assumption"])
        assert step.eliminations == [(*cell, digit)]
        proofs.check_net({(c[:2], c[2]) for c in grid.candidates} | set(grid.placed.items()), net)
