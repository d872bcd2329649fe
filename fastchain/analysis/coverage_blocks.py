"""Counts what `coverage` finds, block by block."""

from collections import Counter
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from fastchain.analysis.counts import of_results
from fastchain.analysis.coverage import Coverage
from fastchain.analysis.coverage_runs import BASE, Finding, Surveyor
from fastchain.analysis.greedy import beyond_base
from fastchain.analysis.groups import Labels, group_rows
from fastchain.analysis.overlap import Removals, overlap_engine
from fastchain.analysis.weights import Weights, by_stratum, of_rows
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.puzzles import Puzzles, from_texts, marks_texts


def _needed(found: dict[Finding, np.ndarray]) -> list[tuple[str, ...]]:
    """Return the names of the techniques that each row needs."""
    masks = {f.name: m for f, m in found.items() if (f.kind, f.measure) == ("technique", "needed")}
    flags = np.array([*masks.values(), found[BASE]]).T.tolist()  # the last gives rows to no masks
    return [tuple(compress(masks, row)) for row in flags]


class Covered(NamedTuple):
    """A block's counts, its rows' statuses, and what is wrong with each faulty one."""

    coverage: Coverage
    statuses: list[str]
    faults: dict[int, str]


class Coverer:
    """Surveys and counts a block, with the further questions that were asked. It pickles."""

    def __init__(self, surveyor: Surveyor, needed: bool, overlap: bool, greedy: bool) -> None:
        self.surveyor, self._needed, self._greedy = surveyor, needed, greedy
        self._asked = frozenset(compress(("overlap", "greedy"), (overlap, greedy)))
        threads = surveyor.engine.threads
        self._every = overlap_engine(surveyor.scale, surveyor.base, threads) if overlap else None

    def __call__(self, block: tuple[Puzzles, Labels, Weights]) -> Covered:
        puzzles, labels, weights = block
        results, based, found = self.surveyor.survey(puzzles)
        masks, valid = np.array(list(found.values())), ~results.faulty
        removals = self._every and Removals(self._every, based)

        def counted(rows: np.ndarray, own: np.ndarray | None) -> Counter[Finding]:
            sums = masks[:, rows].sum(axis=1) if own is None else masks[:, rows] @ own
            counts: dict[Finding, Any] = dict(zip(found, sums.tolist(), strict=True))
            return Counter(counts | (removals.counted(rows, own) if removals else {}))

        def covered(rows: np.ndarray) -> Coverage:
            some = results if len(rows) == len(results) else results.take(rows)
            own, strata = of_rows(weights, rows), {}
            if own is not None:
                for key, part, theirs in by_stratum(own, some.puzzles.givens, valid[rows]):
                    strata[key] = counted(rows[part], theirs)
            return Coverage(
                self.surveyor.scale.describe(),
                list(self.surveyor.base.names),
                [],
                of_results(some, None, own),
                counted(rows, None),
                _strata=strata,
                _beyond=[beyond_base(results, found, rows, weights)] if self._greedy else None,
                _asked=self._asked,
            )

        whole = covered(np.arange(len(results)))
        assert results.ends is not None
        whole.stuck = marks_texts(results.ends[~results.solved & valid])
        whole.needed = _needed(found) if self._needed else None
        if labels is not None:
            whole.groups = {
                name: covered(rows) for name, rows in group_rows(labels, results).items()
            }
        statuses = [STATUSES[status] for status in results.records["status"].tolist()]
        return Covered(whole, statuses, results.faults())

    def of_no_puzzles(self, is_grouped: bool) -> Coverage:
        """Return a Coverage whose counts are all zero, so that every technique is listed."""
        return self((from_texts([]), [] if is_grouped else None, None)).coverage
