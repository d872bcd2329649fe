"""Which technique subsumes which: their removals at the positions where the base stalls."""

from dataclasses import replace

import numpy as np

from fastchain.analysis.coverage_runs import Finding
from fastchain.engine.engine import Engine
from fastchain.engine.jobs import Job
from fastchain.engine.results import Results
from fastchain.jit import native
from fastchain.scales.ladder import Ladder
from fastchain.scales.layouts import MAX_TECHNIQUES
from fastchain.scales.positions.scale import EveryRung
from fastchain.scales.scale import Scale
from fastchain.sudoku.puzzles import Puzzles


def overlap_engine(scale: Scale, base: Ladder, threads: int | None) -> Engine:
    """Return an engine for the ladder's rungs beyond the base. Of a loop's, the longest will do."""
    scale.check_option("overlap")
    rungs = [
        r for r in scale.rungs if r.rating <= scale.limit and r.technique.name not in base.names
    ]
    longest = {rung.technique: rung for rung in sorted(rungs, key=lambda rung: rung.bound)}
    kept = tuple(r for r in rungs if r.technique.unit != "links" or r == longest[r.technique])
    return Engine(EveryRung.of(scale.name, replace(scale, rungs=kept)), threads)


class Removals:
    """What each technique removes from each puzzle of a block, where the base has stalled."""

    def __init__(self, engine: Engine, based: Results) -> None:
        assert based.ends is not None
        rows, self._names = np.flatnonzero(~based.solved & ~based.faulty), engine.scale.names
        stalled = Puzzles(based.puzzles.givens[rows], based.ends[rows])
        job = Job(engine.driver, stalled, known={"solution": based.solutions[rows]})
        self._records = engine.finish(job, len(rows)).records
        self._places = np.full(len(based), -1)  # of each row among the records
        self._places[rows] = range(len(rows))

    def counted(self, rows: np.ndarray, weights: np.ndarray | None) -> dict[Finding, float]:
        """Return for some rows the removals that two techniques share, and each one's positions."""
        places, sums = self._places[rows], np.zeros((MAX_TECHNIQUES, MAX_TECHNIQUES + 1))
        own = (np.ones(len(rows)) if weights is None else weights)[places >= 0]
        add_up = native.function("fastchain.scales.positions.overlap:add_up")
        add_up(self._records, places[places >= 0], own, len(own), sums)
        table, counts = sums.astype(int if weights is None else float).tolist(), {}
        for name, shared in zip(self._names, table, strict=False):
            counts[Finding("stall", name, "positions")] = shared[-1]
            for other, removals in zip(self._names, shared, strict=False):
                counts[Finding("overlap", name, other)] = removals
        return counts
