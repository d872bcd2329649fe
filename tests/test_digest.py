"""A fixed workload boiled down to one number for each ladder.

Tuning must leave these alone. A change that moves one changes users' ratings: it says why in its
commit, and raises the ladder's version.
"""

import hashlib
import json

import pytest

import fastchain
from tests.support import puzzles

DIGESTS = {
    "core": "55149b8fdd990b77",
    "standard": "9f37213cdc6cfc87",
    "full": "8749fce512a50eb3",
    "se": "05415291313983fc",
}


def digest(ladder):
    grades = fastchain.grade(puzzles(), ladder)
    columns = [grades.rating, grades.hardest, grades.effort, grades.pearl, grades.diamond]
    rows = [column.tolist() for column in (*columns, *grades.counts.values())]
    text = json.dumps([rows, fastchain.stats(puzzles(), ladder).to_dict()])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("ladder", DIGESTS)
def test_digest(ladder):
    assert digest(ladder) == DIGESTS[ladder]
