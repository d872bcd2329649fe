"""`generate`: new puzzles, to order.

Work goes in batches whose sizes and seeds follow from the seed alone, so neither the number of
threads nor the number of puzzles asked for changes which puzzles come out.
"""

import numbers
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names
from fastchain.generating.order import ORDER
from fastchain.generating.shape import Clues, Shape, make_shape
from fastchain.generating.target import Target
from fastchain.grading.canonical import MINIMISE, SeenForms, canonical_forms
from fastchain.grading.engine import Engine
from fastchain.grading.filters import Filter
from fastchain.grading.pool import Shared, run_in_order, thread_count
from fastchain.machine import native
from fastchain.machine.layout import allocate, pack
from fastchain.scales.loading import LadderSource, load
from fastchain.scales.plan import load_kernels
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Scale
from fastchain.sudoku.puzzles import Puzzles, grid_texts

_MAKE = "fastchain.generating.making:make"
_FIRST_BATCH, _BATCH = 16, 512
_RARE = 400  # when fewer than one fresh puzzle in this many will do, search near the best
_ELITE = 128  # how many of the best puzzles so far serve as parents
_PER_CLUE = 10  # a clue too many or too few counts as this many tenths of a rating


class _Order(Shared):
    """A batch of puzzles in the making, which threads share."""

    def __init__(self, shape: Shape, seeds: np.ndarray, grids: np.ndarray) -> None:
        self.seeds, self.grids, self.record = seeds, grids, allocate(ORDER)
        orbits = [pack(orbit) for orbit in shape.orbits]
        places = (seeds.ctypes.data, grids.ctypes.data)
        self.record[()] = (
            0,
            len(seeds),
            0,
            *places,
            shape.fewest,
            shape.most,
            pack(shape.pattern),
            orbits,
        )

    def run(self) -> None:
        native.function(_MAKE)(self.record)

    def cancel(self) -> None:
        self.record["cancelled"] = 1

    @property
    def claimed(self) -> int:
        return min(int(self.record["cursor"]), len(self.seeds))


class Search:
    """An endless supply of puzzles that meet a request, no two of them morphs of each other."""

    def __init__(
        self, ladder: Scale, filters: dict, shape: Shape, seed: int | None, threads: int | None
    ) -> None:
        if seed is not None and (not isinstance(seed, numbers.Integral) or seed < 0):
            raise FastchainError(f"the seed must be a whole number of 0 or more, not {seed!r}")
        self._shape, self._threads = shape, thread_count(threads)
        self._random = np.random.PCG64(seed)
        self._target = None
        is_whole = not ladder.options and ladder.name in BUILT_IN and ladder == load(ladder.name)
        solves_all = is_whole and not ladder.may_stall
        is_graded = not solves_all or any(value is not None for value in filters.values())
        load_kernels(*[ladder] * is_graded, others=[_MAKE, MINIMISE])
        if is_graded:
            wanted = Filter(ladder, threads, **filters)
            self._target = Target(Engine(ladder, threads, counted=bool(wanted.used)), wanted)
        self._seen = SeenForms()
        self._elite, self._distances = np.empty((0, 81), np.uint8), np.empty(0, np.int64)
        self.tried = self._fresh = self._fresh_hits = 0

    def _batch(self, size: int, tick: Callable[[int], None]) -> list[str]:
        grids = np.zeros((size, 81), np.uint8)
        rare = self._shape.pattern or self._fresh > _RARE * (self._fresh_hits + 1)
        fresh = (
            max(1, size // (16 if self._shape.pattern else 4))
            if rare and len(self._elite)
            else size
        )
        if fresh < size:
            grids[fresh:] = self._elite[self._random.random_raw(size - fresh) % len(self._elite)]
        list(
            run_in_order(
                [_Order(self._shape, self._random.random_raw(size), grids)], self._threads, tick
            )
        )
        rows = np.flatnonzero(grids.any(axis=1))
        rows = rows[self._seen.add(canonical_forms(Puzzles(grids[rows])))]
        grids, clues = grids[rows], np.count_nonzero(grids[rows], axis=1)
        distances = _PER_CLUE * np.abs(clues - clues.clip(self._shape.fewest, self._shape.most))
        if self._target:
            ((results, _),) = self._target.engine.stream([(Puzzles(grids), None)], tick)
            distances += self._target.distance(results)
        self.tried += size
        self._fresh += fresh
        self._fresh_hits += int(np.count_nonzero(distances[rows < fresh] == 0))
        # Newer puzzles win ties, so that the search keeps moving across a plateau.
        pool, pool_distances = (
            np.concatenate([grids, self._elite]),
            np.r_[distances, self._distances],
        )
        best = np.argsort(pool_distances, kind="stable")[:_ELITE]
        self._elite, self._distances = pool[best], pool_distances[best]
        return grid_texts(grids[distances == 0])

    def take(
        self, n: int, timeout: float | None = None, progress: Callable[[], None] | None = None
    ) -> Iterator[list[str]]:
        """Yield `n` puzzles in all, some at a time, or as many as `timeout` seconds allow."""
        if not isinstance(n, numbers.Integral) or n < 0:
            raise FastchainError(f"n must be a whole number of 0 or more, not {n!r}")
        if timeout is not None and not timeout > 0:
            raise FastchainError(f"the timeout must be more than 0 seconds, not {timeout!r}")
        started, size = time.monotonic(), _FIRST_BATCH

        def tick(_: int) -> None:
            if progress:
                progress()
            if timeout and time.monotonic() - started > timeout:
                raise TimeoutError

        with suppress(TimeoutError):
            while n > 0:
                puzzles = self._batch(size, tick)[:n]
                n -= len(puzzles)
                # Until a pattern has its first puzzle, each try is a long search of its own.
                size = min(2 * size, _BATCH) if len(self._elite) else size
                yield puzzles


def generate(
    n: int = 1,
    seed: int | None = None,
    ladder: LadderSource = "standard",
    only: Names | None = None,
    without: Names | None = None,
    max_links: int | None = None,
    max_rating: float | None = None,
    threads: int | None = None,
    *,
    min_rating: float | None = None,
    band: Names | None = None,
    uses: Names | None = None,
    needs: Names | None = None,
    symmetry: str | None = None,
    clues: Clues | None = None,
    pattern: str | None = None,
    timeout: float | None = None,
) -> list[str]:
    """`n` new puzzles that the ladder solves and that pass the filters; fewer after a timeout.

    They are minimal, unless `symmetry`, `clues` (a number, or fewest and most) or `pattern`
    (81 characters, with . or 0 for an empty cell) asks for more clues.
    """
    filters = {"min_rating": min_rating, "band": band, "uses": uses, "needs": needs}
    shape = make_shape(symmetry, clues, pattern)
    chosen = load(ladder).narrowed(only, without, max_links, max_rating)
    search = Search(chosen, filters, shape, seed, threads)
    return [puzzle for some in search.take(n, timeout) for puzzle in some]
