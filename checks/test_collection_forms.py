"""Expands and solution forms, and the unbiased shares of W, against those that Berthier published.

FASTCHAIN_SUDOKU_CLASSIF names a copy of his repository Sudoku-classif.
"""

import os
from pathlib import Path

import pytest

import fastchain
from checks.data import SHARED

COPY = os.environ.get("FASTCHAIN_SUDOKU_CLASSIF")
needs_copy = pytest.mark.skipif(not COPY, reason="FASTCHAIN_SUDOKU_CLASSIF is not set")


def listed(name):
    return [line.split()[0] for line in Path(COPY, name).read_text().splitlines()]


def expands(puzzles):
    return fastchain.grade(puzzles, only="singles", also="expand").also["expand"].tolist()


def restored(puzzles):
    return fastchain.canonical_form(fastchain.morph(puzzles, 1), "solution").tolist()


@needs_copy
def test_elevens_collection():
    puzzles = listed("eleven-26370-TE2/puzzles.txt")
    assert restored(puzzles) == puzzles
    assert expands(puzzles) == listed("eleven-26370-TE2/puzzles-expands.txt")
    solutions = fastchain.solve(fastchain.morph(puzzles, 2)).solution
    assert fastchain.canonical_form(solutions).tolist() == listed("eleven-26370-TE2/solutions.txt")


@needs_copy
@pytest.mark.parametrize("sample", ["Sample500", "Sample1000"])
def test_miths_collection(sample):
    puzzles, minimals = (
        listed(f"mith-158276-TE3/{sample}/{n}.txt") for n in ("puzzles", "minimals")
    )
    assert restored(puzzles + minimals) == puzzles + minimals
    assert set(expands(minimals)) == set(puzzles)


def test_the_unbiased_shares_of_w():
    stats = fastchain.stats_files(SHARED / "puzzles/random.tsv", "whips", weights="minimal")
    shares = [100 * stats.ratings[rating] / stats.valid for rating in range(5)]
    print(f"\n{shares}")
    assert shares == pytest.approx([29.17, 8.44, 12.61, 22.26, 21.39], abs=0.5)
