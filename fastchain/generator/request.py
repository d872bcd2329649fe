"""A request for new puzzles, and the generator that carries it out."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastchain.engine.filters import Filter, FilterOptions, searches_for
from fastchain.errors import FastchainError, check_whole
from fastchain.generator.layouts import COMPLETE, MAKE, RESIST
from fastchain.generator.search import Search
from fastchain.generator.shape import Shape
from fastchain.generator.target import Target, may_stall
from fastchain.generator.vicinity import Vicinity
from fastchain.scales.lookup import load
from fastchain.scales.plan import load_kernels
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Driven, Scale
from fastchain.sudoku.layouts import MINIMISE
from fastchain.system.resources import thread_count


@dataclass(frozen=True)
class Request:
    """The options of `generate`. It is for a vicinity if it is `near` some puzzles."""

    ladder: Scale
    shape: Shape
    filters: FilterOptions = field(default_factory=FilterOptions)
    n: int | None = None
    seed: int | None = None
    threads: int | None = None
    timeout: float | None = None
    related: bool = False
    spread: bool = False
    near: bool = False
    changes: int | None = None

    def __post_init__(self) -> None:
        check_whole(self.n, "n")
        check_whole(self.seed, "the seed")
        if self.timeout is not None and not self.timeout > 0:
            raise FastchainError(f"the timeout must be more than 0 seconds, not {self.timeout!r}")
        if not self.near and (self.changes is not None or self.shape.stays):
            what = "--pattern needs its cells, or" if self.shape.stays else "--changes needs"
            raise FastchainError(f"{what} --near with the puzzles to start from")
        if self.changes not in (None, 1, 2):
            raise FastchainError(f"changes must be 1 or 2, not {self.changes!r}")
        if self.near and self.spread:
            raise FastchainError("--near gives every puzzle that there is, so it takes no --spread")

    @property
    def most(self) -> int | None:
        return 1 if self.n is None and not self.near else self.n

    @cached_property
    def is_graded(self) -> bool:
        ladder = self.ladder
        is_whole = not ladder.options and ladder.name in BUILT_IN and ladder == load(ladder.name)
        is_filtered = any(value is not None for value in self.filters.values())
        return not is_whole or may_stall(ladder) or is_filtered or self.spread

    def load(self, *scales: Driven, others: Sequence[str] = ()) -> None:
        """Load its kernels and some more, so that a first run compiles in one wait."""
        entries = [COMPLETE if self.near else MAKE, MINIMISE, *others]
        if self.is_graded:
            scales += (self.ladder, *searches_for(self.filters))
            if not self.near:
                entries.append(RESIST)
        load_kernels(*scales, others=entries)


class Generator:
    """Carries out a request. `starts` are the grids that it is near."""

    def __init__(self, request: Request, starts: np.ndarray | None = None) -> None:
        request.load()
        self._request, threads, target = request, thread_count(request.threads), None
        if request.is_graded:
            target = Target(Filter(request.ladder, threads, request.filters), threads)
        self.source: Search | Vicinity
        if starts is None:
            shape = request.shape
            if target and not request.filters.get("minimal"):
                shape = shape.quick_enough(target.most_seconds)
            self.source = Search(
                target, shape, request.seed, threads, request.related, request.spread
            )
        else:
            self.source = Vicinity(
                target, request.shape, threads, starts, int(request.changes or 1)
            )
        self.made, self.timed_out = 0, False

    def take(self, progress: Callable[[], None] | None = None) -> Iterator[np.ndarray]:
        """Yield the grids, some at a time."""
        started, most, timeout = time.monotonic(), self._request.most, self._request.timeout

        def tick() -> None:
            if progress:
                progress()
            self.timed_out = bool(timeout and time.monotonic() - started > timeout)
            if self.timed_out:
                raise TimeoutError

        with suppress(TimeoutError):
            for grids in () if most == 0 else self.source.batches(tick):
                grids = grids[: None if most is None else most - self.made]
                self.made += len(grids)
                if len(grids):
                    yield grids
                if self.made == most:
                    return

    def notices(self) -> list[str]:
        """Say what fell short: ratings that a spread gave up, or that a search never reached."""
        search, notices = self.source, []
        if not isinstance(search, Search):
            return []
        if lost := search.aims.too_rare(self._name):
            notices.append(f"too rare for an equal share: {lost}")
        rating, puzzle = search.hardest
        if self.timed_out and 0 < rating < search.aims.live[0].least:
            notices.append(f"the hardest that it met rates {self._name(rating)}: {puzzle}")
        return notices

    def _name(self, tenths: int) -> str:
        return str(self._request.ladder.scores["rating"].shown(tenths / 10))
