"""Which graded puzzles a user wants."""

import math

import numpy as np

from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import Names, split_names
from fastchain.grading.grader import Grader
from fastchain.grading.grades import Grades
from fastchain.scales.ladder import BANDS, tenths


def harder(before: Grades, after: Grades) -> np.ndarray:
    """The solved puzzles that a second grading rated higher or did not solve."""
    return before._solved & (
        ~after._solved | (after._results["rating"] > before._results["rating"])
    )


class Filter:
    """Passes the solved puzzles that meet every condition. It is false if it has none.

    Each name in `uses` and `needs` is a condition of its own; a family is met by any member.
    """

    def __init__(
        self,
        grader: Grader,
        min_rating: float | None = None,
        band: Names | None = None,
        uses: Names | None = None,
        needs: Names | None = None,
    ) -> None:
        ladder = grader.ladder
        self._asked = any(condition is not None for condition in (min_rating, band, uses, needs))
        self.least = math.ceil(tenths(min_rating or 0, "min_rating") - 1e-6)
        self.bands = []
        for name in split_names(band or BANDS):
            if name not in BANDS:
                raise FastchainError(unknown("band", name, BANDS))
            self.bands.append(BANDS.index(name))
        needed = split_names(needs or ())
        # Each entry lists techniques, by their numbers on the ladder, of which one must be used.
        self.used = [
            [ladder.names.index(name) for name in ladder.names_among(word)]
            for word in (*split_names(uses or ()), *needed)
        ]
        self._without = [Grader(ladder, without=word, threads=grader.threads) for word in needed]

    def __bool__(self) -> bool:
        return self._asked

    def keep(self, grades: Grades) -> np.ndarray:
        """A mask of the rows that pass."""
        results = grades._results
        passing = (results["rating"] >= self.least) & np.isin(grades._band_numbers, self.bands)
        for numbers in self.used:
            passing &= results["rounds"][:, numbers].any(axis=1)
        for grader in self._without:
            some = grades._take(np.flatnonzero(passing))
            passing[passing] = harder(some, grader.grade(some._puzzles))
        return passing
