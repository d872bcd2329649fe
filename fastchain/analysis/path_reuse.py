"""Grades puzzles again on a similar ladder, searching only where it leaves a logged path."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fastchain.analysis.variants import competes_with_next, highest_rating
from fastchain.engine.engine import Engine
from fastchain.engine.results import Results
from fastchain.engine.tasks import Task, then
from fastchain.jit.native import address
from fastchain.scales.ladder import NO_LIMIT
from fastchain.scales.layouts import GUIDE, MAX_RUNGS, SHARED, TRACK
from fastchain.scales.scale import Scale

_Search = dict[tuple[str, int], int]  # rungs that run as one, by technique and bound: their indices


def _searches(scale: Scale) -> Iterator[_Search]:
    search: _Search = {}
    for index, rung in enumerate(scale.rungs):
        search[rung.technique.name, rung.bound] = index
        if not competes_with_next(scale, index):
            yield search
            search = {}


class Variant:
    """A ladder, and what it does at each round of a path on the `logged` ladder.

    At such a round, all earlier searches have failed. The variant shares the round if its first
    other search is the round's own, or a part of it with the winning rung. Else it makes a detour.
    """

    def __init__(self, scale: Scale, logged: Scale) -> None:
        self.engine, self.detours = Engine(scale), np.zeros(MAX_RUNGS + 1, np.int16)
        failed: set[tuple[str, int]] = set()
        searches, is_within = _searches(scale), True
        own = next(searches, {})
        start = min(own.values(), default=len(scale.rungs))
        self.detours[-1] = start
        for search in _searches(logged):
            for rung, index in search.items():
                is_shared = rung in own and own.keys() <= search.keys()
                self.detours[index] = SHARED if is_shared else start
                is_within &= highest_rating(logged, logged.rungs[index]) <= logged.limit
            failed |= search.keys()
            while own and own.keys() <= failed:
                own = next(searches, {})
                start = min(own.values(), default=len(scale.rungs))
            if is_within:  # a path may end over the limit, where later rungs are untried
                self.detours[-1] = start
        allowed = [index for index, rung in enumerate(scale.rungs) if rung.rating <= scale.limit]
        in_use = self.detours[[*range(len(logged.rungs)), -1]]
        self.leaves, self.searches = in_use != SHARED, in_use <= max(allowed, default=-1)


class Guide:
    """The paths of some results with a log. If `capped`, no variant may pass a puzzle's rating."""

    def __init__(self, results: Results, capped: bool = False) -> None:
        assert results.log
        self._results, self._entries = results, results.log.entries
        self._tracks = np.empty(len(results), TRACK.dtype)
        self._tracks["first"], self._tracks["end"] = results.log.starts[:-1], results.log.starts[1:]
        self._tracks["limit"] = results.records["rating"] if capped else NO_LIMIT
        # [rung][row]: whether it is on the path. The last rung stands for an unsolved end.
        self._met = np.zeros((len(results.scale.rungs) + 1, len(results)), bool)
        self._met[self._entries["rung"], self._entries["row"]] = True
        self._met[-1] = ~results.solved
        self._solutions = results.records["solution"].copy()

    def ask(self, variant: Variant, among: np.ndarray) -> Task[np.ndarray]:
        """Return the task of grading on a variant some valid rows, which are given as a mask.

        Its result has for each row the highest rating on its detours, or -1 if it is not solved.
        """
        shares_all = among & ~self._met[variant.leaves].any(axis=0)
        rows = np.flatnonzero(among & self._met[variant.leaves & variant.searches].any(axis=0))
        places = (address(self._entries), address(self._tracks))
        guide = np.array((*places, variant.detours), GUIDE.dtype)
        puzzles = self._results.puzzles.take(rows)
        job = variant.engine.guided_job(puzzles, self._solutions[rows], guide, rows)

        def answer(kept_alive: Guide, results: Results) -> np.ndarray:  # the job has only addresses
            ratings = np.where(shares_all, 0, -1)
            ratings[rows] = np.where(results.solved, results.records["rating"], -1)
            return ratings

        return then(job, partial(answer, self))
