"""Which graded puzzles a user wants."""

import math

import numpy as np

from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import Names, split_names
from fastchain.grading.engine import Engine
from fastchain.grading.results import Results
from fastchain.scales.ladder import BANDS, tenths
from fastchain.scales.scale import Scale


def harder(before: Results, after: Results) -> np.ndarray:
    """The solved puzzles that a second grading rated higher or did not solve."""
    return before.solved & (~after.solved | (after.records["rating"] > before.records["rating"]))


class Filter:
    """Passes the solved puzzles that meet every condition. It is false if it has none.

    Each name in `uses` and `needs` is a condition of its own; a family is met by any member.
    """

    def __init__(
        self,
        ladder: Scale,
        threads: int | None,
        min_rating: float | None = None,
        band: Names | None = None,
        uses: Names | None = None,
        needs: Names | None = None,
    ) -> None:
        self._asked = any(condition is not None for condition in (min_rating, band, uses, needs))
        self.least = math.ceil(tenths(min_rating or 0, "min_rating") - 1e-6)
        self.bands = []
        for name in split_names(band or BANDS):
            if name not in BANDS:
                raise FastchainError(unknown("band", name, BANDS))
            self.bands.append(BANDS.index(name))
        if needed := split_names(needs or ()):
            ladder.check_option("needs")
        # Each entry lists techniques, by their numbers on the ladder, of which one must be used.
        self.used = [
            [ladder.names.index(name) for name in ladder.names_among(word)]
            for word in (*split_names(uses or ()), *needed)
        ]
        self._without = [Engine(ladder.narrowed(without=word), threads) for word in needed]

    def __bool__(self) -> bool:
        return self._asked

    def screen(self, results: Results) -> np.ndarray:
        """A mask of the rows that pass every condition for which nothing is graded again."""
        records = results.records
        passing = (records["rating"] >= self.least) & np.isin(results.band_numbers, self.bands)
        for numbers in self.used:
            passing &= results.counts[:, numbers].any(axis=1)
        return passing

    def keep(self, results: Results) -> np.ndarray:
        """A mask of the rows that pass."""
        passing = self.screen(results)
        for engine in self._without:
            some = results.take(np.flatnonzero(passing))
            passing[passing] = harder(some, engine.grade_again(some))
        return passing
