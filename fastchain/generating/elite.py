"""The best puzzles so far, which serve a search as parents."""

from typing import NamedTuple

import numpy as np

PLACES = 128


class Elite(NamedTuple):
    """A family is a fresh puzzle and all that descend from it. A lower rank is better."""

    grids: np.ndarray = np.empty((0, 81), np.uint8)
    families: np.ndarray = np.empty(0, np.int64)
    ranks: np.ndarray = np.empty(0)

    def take(self, rows: np.ndarray) -> "Elite":
        return Elite(*(column[rows] for column in self))

    def without(self, families: list[int]) -> "Elite":
        return self.take(np.isin(self.families, families, invert=True)) if families else self

    def joined(self, newer: "Elite", share: int) -> "Elite":
        """The best of both, and no more than `share` of any family.

        Newer puzzles win ties, so that the search keeps moving across a plateau.
        """
        both = Elite(*map(np.concatenate, zip(newer, self, strict=True)))
        best = np.argsort(both.ranks, kind="stable")
        if share < PLACES:
            grouped = np.argsort(both.families[best], kind="stable")
            families = both.families[best[grouped]]
            place_in_family = np.arange(len(best)) - families.searchsorted(families)
            best = best[np.sort(grouped[place_in_family < share])]
        return both.take(best[:PLACES])
