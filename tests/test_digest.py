"""A fixed workload boiled down to one number for each ladder.

A released ladder's results never move, so these stay as they are.
"""

import hashlib
import json

import pytest

import fastchain
from tests.support import corpus, puzzles

DIGESTS = {
    "core": "55149b8fdd990b77",
    "standard": "9f37213cdc6cfc87",
    "full": "8749fce512a50eb3",
    "exotic": "4fe5cb1ffa079b46",
    "se": "05415291313983fc",
    "sukaku": "2f9ac8deef06e395",
    "sudoku-exchange": "1c08bced9e26ef99",
    "se-batch": "acd24bd9307a002a",
    "braids": "49100701fd408510",
    "whips": "eb61719dc316d825",
    "g-braids": "7f9d73bb7db997ec",
    "g-whips": "a85e868ef79417d0",
    "te-depth": "efffc8716a1d2d58",
    "bxb": "a495a292afb8c4bc",
    "bxbb": "b7b00c578ea6054d",
}
PATH_DIGESTS = {
    "core": "1af7ca6d1215a167",
    "standard": "c2a97f4f17bc2f28",
    "full": "c4948d87e5fd48cc",
    "se": "1a930f7e8d853076",
}
# A stopped run records these, and resumes only if they are still the same.
RUNG_DIGESTS = {
    "core": "b5f21aa05636181c",
    "standard": "63d71f4a8852bcd6",
    "full": "17b7025ba0f9b696",
    "exotic": "0e64eef5013fa549",
    "se": "dad97df6da28b19b",
    "sukaku": "e006e2333dfcc357",
    "sudoku-exchange": "826522b6779d42f5",
    "se-batch": "79ce451b26b1d74b",
}


def digest(ladder):
    grades = fastchain.grade(puzzles(), ladder)
    columns = [grades.rating, grades.hardest, grades.effort, grades.pearl, grades.diamond]
    rows = [column.tolist() for column in (*columns, *grades.counts.values())]
    stats = fastchain.stats(puzzles(), ladder).to_dict()
    del stats["families"], stats["intervals"]  # the first release had all the rest
    text = json.dumps([rows, stats])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("ladder", DIGESTS)
def test_digest(ladder):
    assert digest(ladder) == DIGESTS[ladder]


@pytest.mark.parametrize("ladder", PATH_DIGESTS)
def test_digest_of_paths(ladder):
    """Every step with its proof, but not its wording. On `full`, every technique is among them."""
    some = puzzles()[::20] + corpus("techniques.csv")[:: 2 if ladder == "full" else 16]
    paths = [[step.to_dict() for step in fastchain.explain(puzzle, ladder)] for puzzle in some]
    for step in (step for path in paths for step in path):
        del step["text"], step["details"]
    assert hashlib.sha256(json.dumps(paths).encode()).hexdigest()[:16] == PATH_DIGESTS[ladder]


@pytest.mark.parametrize("ladder", RUNG_DIGESTS)
def test_digest_of_rungs(ladder):
    assert fastchain.Grader(ladder).ladder.identity()["rungs"][:16] == RUNG_DIGESTS[ladder]
