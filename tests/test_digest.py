"""A fixed workload boiled down to one number for each ladder.

A ladder's results move only with its version, so nothing else may change these.
"""

import hashlib
import json

import pytest

import fastchain
from tests.support import corpus, puzzles

DIGESTS = {
    "core": "62151eeeae1183b3",
    "standard": "63fab513e581eefc",
    "full": "eaca59ee904f203c",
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
    "bxb": "035b2d5423b7f692",
    "bxbb": "8d818f227be5aa6b",
}
# Of the ratings, hardest techniques, efforts and counts, which version 2 has left as they were.
VERSION_1_DIGESTS = {
    "core": "103825ba289f09cf",
    "standard": "b399b37b540e2747",
    "full": "9770cb9a89a95e0b",
    "bxb": "a28e38479567829d",
    "bxbb": "a28e38479567829d",
}
PATH_DIGESTS = {
    "core": "1af7ca6d1215a167",
    "standard": "c2a97f4f17bc2f28",
    "full": "32d31255bbebdad2",
    "se": "1a930f7e8d853076",
}
# A stopped run records these, and resumes only if they are still the same.
RUNG_DIGESTS = {
    "core": "2e85beeef24299bd",
    "standard": "aba0b4fccfe8744f",
    "full": "f9cc6fd9ed342449",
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
    del stats["families"], stats["intervals"]  # these follow from the rest
    text = json.dumps([rows, stats])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("ladder", DIGESTS)
def test_digest(ladder):
    assert digest(ladder) == DIGESTS[ladder]


@pytest.mark.parametrize("ladder", VERSION_1_DIGESTS)
def test_digest_of_what_version_2_keeps(ladder):
    grades = fastchain.grade(puzzles(), ladder)
    columns = (grades.rating, grades.hardest, grades.effort, *grades.counts.values())
    text = json.dumps([column.tolist() for column in columns])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == VERSION_1_DIGESTS[ladder]


@pytest.mark.parametrize("ladder", PATH_DIGESTS)
def test_digest_of_paths(ladder):
    """Every step with its proof, but not its wording. On `full`, every technique is among them."""
    some = puzzles()[::20] + corpus("techniques.csv")[:: 2 if ladder == "full" else 16]
    paths = [[step.to_dict() for step in fastchain.explain(puzzle, ladder)] for puzzle in some]
    for step in (step for path in paths for step in path):
        del step["text"], step["details"], step["title"], step["region"]
    assert hashlib.sha256(json.dumps(paths).encode()).hexdigest()[:16] == PATH_DIGESTS[ladder]


@pytest.mark.parametrize("ladder", RUNG_DIGESTS)
def test_digest_of_rungs(ladder):
    assert fastchain.Grader(ladder).ladder.identity()["rungs"][:16] == RUNG_DIGESTS[ladder]
