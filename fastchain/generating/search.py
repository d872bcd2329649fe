"""Puzzles from nothing: fresh ones, and where those seldom do, changes to the best so far.

Work goes in batches whose sizes and seeds follow from the seed alone, so neither the number of
threads nor the number of puzzles asked for changes which puzzles come out.
"""

from collections.abc import Iterator

import numpy as np

from fastchain.generating.aims import Aim, Aims
from fastchain.generating.elite import PLACES, Elite
from fastchain.generating.order import SCOUT, STALLS, Tick, answer, make
from fastchain.generating.shape import Shape
from fastchain.generating.target import Target
from fastchain.grading.canonical import SeenForms, canonical_forms
from fastchain.sudoku.puzzles import Puzzles

_FIRST_BATCH, _BATCH = 16, 512
_RARE = 400  # when fewer than one fresh puzzle in this many will do, search near the best
_PER_CLUE = 10  # a clue too many or too few counts as this many tenths of a rating
_WIDENING = 2048  # after so many tries without a find, a family may hold twice the places
_SCOUTED = 24  # so many of a batch are rated, where a scout picks them


def _crowding(grids: np.ndarray) -> np.ndarray:
    """The pairs of clues that share a box and a line: 13 at random, and 3 from ER 10.6 up."""
    given = (grids > 0).reshape(-1, 3, 3, 3, 3)
    counts = np.concatenate([given.sum(2), given.sum(4)], axis=1)
    return np.sum(counts * (counts - 1) // 2, axis=(1, 2, 3))


class Search:
    """An endless supply of puzzles that meet a request, no two of them morphs of each other.

    Unless they may be `related`, a family ends with its first result. Each then holds one place
    among the parents, so that many short searches run side by side, and more while none succeeds.
    """

    def __init__(
        self,
        target: Target | None,
        shape: Shape,
        seed: int | None,
        threads: int,
        related: bool = False,
        spread: bool = False,
    ) -> None:
        self._target, self._shape, self._threads, self._related = target, shape, threads, related
        self._random, self._seen = np.random.PCG64(seed), SeenForms()
        self.aims = Aims(target.ratings if target else np.zeros(1, int), spread)
        self._scouts = bool(target and target.ratings[0] >= target.wanted.ladder.hunted_from)
        self.tried = self._fresh = 0

    def batches(self, tick: Tick) -> Iterator[np.ndarray]:
        size = _FIRST_BATCH
        while True:
            yield self._batch(size, tick)
            # While a pattern has no parents, each try is a long search of its own.
            if not self._shape.pattern or len(self.aims.due[0].elite.grids):
                size = min(2 * size, _BATCH)

    def _make(self, aim: Aim, size: int, tick: Tick) -> tuple[np.ndarray, np.ndarray]:
        """New puzzles and their families. That of a fresh one is the number of its try."""
        grids, families = np.zeros((size, 81), np.uint8), self.tried + np.arange(size)
        is_slow, fresh = self._shape.pattern or self._scouts, size
        if len(aim.elite.grids) and (is_slow or self._fresh > _RARE * (aim.fresh_hits + 1)):
            fresh = max(1, size // (16 if is_slow else 4))
            parents = aim.elite.take(self._random.random_raw(size - fresh) % len(aim.elite.grids))
            grids[fresh:], families[fresh:] = parents.grids, parents.families
        make(self._shape, grids, self._random.random_raw(size), self._threads, tick)
        self._fresh += fresh
        rows = np.flatnonzero(grids.any(axis=1))
        rows = rows[self._seen.add(canonical_forms(Puzzles(grids[rows])))]
        return grids[rows], families[rows]

    def _scout(
        self, grids: np.ndarray, off: np.ndarray, tick: Tick
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows that are worth rating, and for each its promise in tenths of a rating.

        The weights are those that climbed fastest on `se`. Without the crowding, half of all
        searches were still under ER 10.3 after 30 s.
        """
        resistance, crowding = np.zeros(len(grids), np.int64), _crowding(grids)
        answer(SCOUT, grids, resistance, self._threads, tick)
        rows = np.argsort(50 * crowding - resistance + STALLS * off, kind="stable")[:_SCOUTED]
        return rows, (resistance / 100 - crowding / 2)[rows]

    def _batch(self, size: int, tick: Tick) -> np.ndarray:
        focus = self.aims.due[0]
        grids, families = self._make(focus, size, tick)
        clues = np.count_nonzero(grids, axis=1)
        off = _PER_CLUE * np.abs(clues - clues.clip(self._shape.fewest, self._shape.most))
        promise = ratings = np.zeros(len(grids), int)
        if self._scouts:
            rows, promise = self._scout(grids, off, tick)
            grids, families, off = grids[rows], families[rows], off[rows]
        if self._target:
            results = self._target.grade(grids, tick)
            ratings, off = results.records["rating"], off + self._target.shortfall(results)
        distances = {aim: off + aim.gaps(ratings) for aim in self.aims.live}
        hits = {aim: np.flatnonzero(distance == 0) for aim, distance in distances.items()}
        focus.spent, focus.idle = focus.spent + size, focus.idle + size
        chosen = self.aims.deal(hits, np.arange(len(grids)) if self._related else families)
        ended = [] if self._related else families[chosen].tolist()
        for aim, distance in distances.items():
            aim.fresh_hits += int(np.count_nonzero(families[hits[aim]] >= self.tried))
            share = PLACES if self._related else 2 ** min(aim.idle // _WIDENING, 7)
            newer = Elite(grids, families, distance - promise).without(ended)
            aim.elite = aim.elite.without(ended).joined(newer, share)
        self.tried += size
        self.aims.review(focus)
        return grids[chosen]
