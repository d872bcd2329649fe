"""The proofs of nets three levels deep, which only the hardest known puzzles need."""

import pytest

import fastchain
from checks.data import table
from tests.proofs.test_proofs import check_net


def depth(net):
    return 1 + max((depth(move.net) for move in net.moves if move.net), default=0)


@pytest.mark.parametrize("puzzle", [row["puzzle"] for row in table("depth-three")[::4]])
def test_every_net_on_the_path_holds(puzzle):
    steps = [step for step in fastchain.explain(puzzle, only="nested-net") if step.net]
    assert max(depth(step.net) for step in steps) == 3
    for step in steps:
        check_net(step)
