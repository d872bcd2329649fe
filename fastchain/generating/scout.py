"""Which puzzles look hard, before any is rated.

The weights are those that climbed fastest on `se`. Without the crowding, half of all searches were
still under ER 10.3 after 30 s.
"""

import numpy as np

from fastchain.generating.order import RESIST, Tick, answer
from fastchain.grading.engine import Engine
from fastchain.grading.results import Results
from fastchain.scales.scale import Scale

_TOP_LEVEL = 15  # also that of a puzzle which the finer scale cannot solve


def _crowding(grids: np.ndarray) -> np.ndarray:
    """The pairs of clues that share a box and a line: 13 at random, and 3 from ER 10.6 up."""
    given = (grids > 0).reshape(-1, 3, 3, 3, 3)
    counts = np.concatenate([given.sum(2), given.sum(4)], axis=1)
    return np.sum(counts * (counts - 1) // 2, axis=(1, 2, 3))


class Scout:
    """Its `promise` of a puzzle is in tenths of a rating."""

    def __init__(self, ladder: Scale, threads: int) -> None:
        self._threads = threads
        self._finer = [Engine(each, threads, counted=False) for each in ladder.finer]

    def survey(self, grids: np.ndarray, tick: Tick) -> tuple[np.ndarray, np.ndarray]:
        """The rows, those most worth rating first; and the promise of each row."""
        resistance, crowding = np.zeros(len(grids), np.int64), _crowding(grids)
        answer(RESIST, grids, resistance, self._threads, tick)
        order = np.argsort(50 * crowding - resistance, kind="stable")
        return order, resistance / 100 - crowding / 2

    def further_promise(self, results: Results) -> np.ndarray | int:
        """A tenth for each level on a finer scale.

        Without it, two of three searches had no BxB of 2 after a minute; with it, each of six had
        in 25 s.
        """
        levels = (each.grade_again(results).score("rating") for each in self._finer)
        return sum(np.fmin(each, _TOP_LEVEL) for each in levels)
