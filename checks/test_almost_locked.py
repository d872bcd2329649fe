"""The two worked grids of the text that describes Almost Locked Candidates."""

import re

import pytest

import fastchain
from checks.data import SHARED
from tests.support import effects

PAIR = {(3, 1, 1), (3, 6, 1), (3, 6, 6), (2, 9, 9)}
TRIPLE = {(4, 9, 5), (4, 9, 6), (4, 9, 9), (6, 8, 9), (6, 9, 9)}
TRIPLE |= {(5, 1, 4), (5, 1, 7), (5, 1, 8), (5, 2, 7), (5, 2, 8)}


def worked_grid(index):
    lines = (SHARED / "sources" / "almost-locked-candidates.txt").read_text().splitlines()
    cells = re.findall(r"\d+", " ".join(line for line in lines if line.startswith("|")))
    return "".join(cell.ljust(9, ".") for cell in cells[81 * index : 81 * (index + 1)])


@pytest.mark.parametrize(
    ("index", "technique", "removed"),
    [(0, "almost-locked-pair", PAIR), (1, "almost-locked-triple", TRIPLE)],
)
def test_worked_grid(index, technique, removed):
    assert effects(fastchain.find(worked_grid(index), technique)) == (removed, set())
