"""What the tests of Berthier's scales share.

The deep positions are `depth-three.txt` with false candidates struck out. SHC 6.2 gives their BxB.
"""

from functools import cache

import fastchain
from tests.support import DATA, puzzles

CHAIN_SCALES = ("braids", "whips", "g-braids", "g-whips")
SCALES = (*CHAIN_SCALES, "te-depth", "bxb", "bxbb")
KINDS = {
    "braid": {},
    "whip": {"whip": True},
    "g-braid": {"grouped": True},
    "g-whip": {"whip": True, "grouped": True},
}

_ROWS = [line.split() for line in (DATA / "deep-positions.tsv").read_text().splitlines()[1:]]
BY_BXB = {int(rating): position for position, rating in _ROWS}
DEPTH_THREE = (DATA / "depth-three.txt").read_text().strip()
# Braids solve it, and whips of no length do.
NO_WHIPS = ".....2...5..13...7.824.......972.51....91...3.....4....68...2...2.......3......95"


@cache
def rated(rating, ladder="braids"):
    grades = fastchain.grade(puzzles(), ladder)
    return grades.puzzle[grades.rating == rating].tolist()
