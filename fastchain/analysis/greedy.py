"""The order in which to learn techniques: each time, the one that then solves the most."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastchain.analysis.coverage_runs import BASE, Finding, Surveyor
from fastchain.analysis.path_reuse import Guide
from fastchain.analysis.variants import with_rungs
from fastchain.analysis.weights import Weights, strata_of
from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.results import Results
from fastchain.scales.scale import Scale
from fastchain.sudoku.puzzles import Puzzles

_BLOCK_ROWS = 8192  # whose paths are in memory at once


class Beyond(NamedTuple):
    """Puzzles that the ladder solves and the base does not. They wait for the end of the sample.

    `alone` and `used` are those measures, as [row][technique of the ladder].
    """

    puzzles: Puzzles
    alone: np.ndarray
    used: np.ndarray
    strata: np.ndarray
    weights: np.ndarray


def beyond_base(
    results: Results, found: Mapping[Finding, np.ndarray], rows: np.ndarray, weights: Weights
) -> Beyond:
    """Return those that wait among some rows of a block. `weights` are the whole block's."""
    rows = rows[results.solved[rows] & ~found[BASE][rows]]
    alone, used = (
        np.array([found[Finding("technique", n, measure)][rows] for n in results.scale.names]).T
        for measure in ("alone", "used")
    )
    given = np.ones(len(results)) if weights is None else weights
    strata, own = strata_of(given, results.puzzles.givens)
    return Beyond(results.puzzles.take(rows), alone, used, strata[rows], own[rows])


def _solved_with_each(
    surveyor: Surveyor, known: Scale, names: Sequence[str], puzzles: Puzzles
) -> np.ndarray:
    """Return [row][name]: whether the known techniques and that one solve the puzzle."""
    engine = Engine(known, surveyor.engine.threads, logged=True)
    variants = [surveyor.adding(surveyor.rungs_of(frozenset([name])), known) for name in names]
    solved = np.empty((len(puzzles), len(names)), bool)
    for start in range(0, len(puzzles), _BLOCK_ROWS):
        rows = np.arange(start, min(start + _BLOCK_ROWS, len(puzzles)))
        guide, every = Guide(engine.grade(puzzles.take(rows))), np.ones(len(rows), bool)
        ratings = run_tasks((guide.ask(each, every) for each in variants), engine.threads)
        solved[rows] = np.transpose(ratings) >= 0
    return solved


def greedy_order(
    surveyor: Surveyor, parts: Sequence[Beyond], factors: Mapping[int, float] | None
) -> Iterator[tuple[str, float]]:
    """Yield each technique that is added to the base, with the weight of the puzzles that it gains.

    A tie goes to the earlier on the ladder. If no one technique gains any, the one that most of the
    remaining puzzles use comes next.
    """
    puzzles, start = Puzzles(np.zeros((sum(len(p.puzzles) for p in parts), 81), np.uint8)), 0
    for part in parts:
        puzzles.put(range(start, start := start + len(part.puzzles)), part.puzzles)
    _, *columns = zip(*parts, strict=True)
    solves, used, strata, weights = map(np.concatenate, columns)
    if factors is not None:
        weights = weights * [factors[stratum] for stratum in strata.tolist()]
    scale, known = surveyor.scale, replace(surveyor.base, own_bands=None)
    names = [name for name in scale.names if surveyor.beyond_base(frozenset([name]))]
    numbers, left = [*map(scale.names.index, names)], np.flatnonzero(weights)
    solves, used = solves[left][:, numbers], used[:, numbers]
    while len(left) and names:
        gains = (weights[left, None] * solves).sum(axis=0)
        best = int((gains if gains.any() else weights[left] @ used[left]).argmax())
        yield names[best], float(gains[best])
        known = with_rungs(known, surveyor.rungs_of(frozenset([names.pop(best)])), surveyor.whole)
        left, used = left[~solves[:, best]], np.delete(used, best, axis=1)
        if len(left) and names:
            solves = _solved_with_each(surveyor, known, names, puzzles.take(left))
