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
    """As it stands in the text, with its frame."""
    text = (SHARED / "sources" / "almost-locked-candidates.txt").read_text()
    return re.findall(r"(?ms)^\.---.*?^'---.*?$", text)[index]


@pytest.mark.parametrize(
    ("index", "technique", "removed"),
    [(0, "almost-locked-pair", PAIR), (1, "almost-locked-triple", TRIPLE)],
)
def test_worked_grid(index, technique, removed):
    assert effects(fastchain.find(worked_grid(index), technique)) == (removed, set())
