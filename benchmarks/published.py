"""Compares each scale with the ratings that its own program has published."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fastchain

Rated = tuple[fastchain.PuzzleFile | list[str], np.ndarray]

TABLES = {  # the file in PUZZLES, and its column
    "se": ("random", "er"),
    "se-batch": ("extreme", "er"),
    "sukaku": ("sukaku", "er"),
    "sudoku-exchange": ("bank", "er"),
    "braids": ("berthier-wb", "b"),
    "whips": ("berthier-wb", "w"),
    "g-braids": ("berthier-wb", "gb"),
    "g-whips": ("berthier-wb", "gw"),
    "bxb": ("berthier-bxb", "bxb"),
    "bxbb": ("berthier-bxbb", "bxbb"),
}
CONTROLLED_BIAS = {  # how the names of its files of ratings end
    "se": "SER",
    "braids": "B-ratings",
    "whips": "W-ratings",
    "g-braids": "gB-ratings",
    "g-whips": "gW-ratings",
}


class Agreement(NamedTuple):
    lower: int
    equal: int
    higher: int

    def __str__(self) -> str:
        others = f" ({self.lower:,} lower, {self.higher:,} higher)" * (self.equal < sum(self))
        return f"{self.equal:,} of {sum(self):,}{others}"


def in_table(folder: Path, ladder: str) -> Iterator[Rated]:
    """A depth follows from the scale on which a puzzle has a rating above 0."""
    if ladder == "te-depth":
        for depth, other in enumerate(("braids", "bxb", "bxbb"), 1):
            yield from ((p, depth * (ratings > 0)) for p, ratings in in_table(folder, other))
        return
    name, column = TABLES[ladder]
    file = fastchain.read(folder / f"{name}.tsv")
    rows = [row for row in zip(file, file.columns[column], strict=True) if row[1]]
    yield [puzzle for puzzle, _ in rows], np.array([float(rating) for _, rating in rows])


def in_controlled_bias(copy: Path, ladder: str) -> Iterator[Rated]:
    """Each folder of Denis Berthier's collection that holds both its puzzles and their ratings."""
    for ratings in sorted(copy.glob(f"SMALL-CB-COLLECTIONS/*/*-{CONTROLLED_BIAS[ladder]}.txt")):
        if (puzzles := ratings.with_name(f"{ratings.parent.name}-puzzles.txt")).exists():
            yield fastchain.read(puzzles), np.loadtxt(ratings)


def agreement(ladder: str, published: Iterator[Rated]) -> Agreement:
    """A puzzle that gets no rating counts as higher."""
    grader, lower, equal, total = fastchain.Grader(ladder), 0, 0, 0
    for puzzles, theirs in published:
        ours = grader(puzzles).rating
        lower, equal = lower + (ours < theirs).sum(), equal + (ours == theirs).sum()
        total += len(theirs)
    return Agreement(int(lower), int(equal), int(total - lower - equal))
