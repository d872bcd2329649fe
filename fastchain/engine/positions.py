"""Positions that follow from results: each puzzle's expand, and those along its path."""

import numpy as np

from fastchain.engine.results import Results, opens_round
from fastchain.jit import native
from fastchain.sudoku.puzzles import Puzzles, givens_among

EXPAND_ROWS = "fastchain.scales.positions.replay:expand"


def _marks(puzzles: Puzzles) -> np.ndarray:
    return np.zeros((len(puzzles), 81), np.uint16) if puzzles.marks is None else puzzles.marks


def expands(results: Results) -> Puzzles:
    """Return each puzzle with its singles filled in. Pencil marks stay pencil marks."""
    rows = np.flatnonzero(~results.faulty)
    valid, marks = results.puzzles.take(rows), np.empty((len(rows), 81), np.uint16)
    native.function(EXPAND_ROWS)(
        valid.givens, _marks(valid), results.solutions[rows], len(rows), marks
    )
    kept = None if valid.marks is None else marks * valid.marked[:, None]
    filled = Puzzles(np.zeros_like(results.puzzles.givens))
    filled.put(rows, Puzzles(givens_among(marks), kept))
    filled.faults = dict.fromkeys(np.flatnonzero(results.faulty).tolist(), "no expand")
    return filled


def round_positions(starts: Puzzles, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return as MARKS the position at which each round of a log began, and each entry's round."""
    is_first = opens_round(entries)
    marks = np.empty((is_first.sum(), 81), np.uint16)
    native.function("fastchain.scales.positions.replay:replay")(
        starts.givens, _marks(starts), entries, len(entries), marks
    )
    return marks, is_first.cumsum() - 1
