"""Canonical forms: equal for two puzzles exactly when one is a morph of the other."""

import threading
from typing import Any

import numpy as np

from fastchain.machine import native
from fastchain.sudoku.arrays import as_puzzles
from fastchain.sudoku.layouts import MORPH
from fastchain.sudoku.puzzles import Puzzles, breaks_no_rule, grid_texts

MINIMISE = "fastchain.sudoku.minlex:minimise"
_ARRANGEMENTS = 2 * 6**8  # of rows and columns, with transposition
_CALL_ROWS = 512  # few enough for Ctrl-C


class _Room(threading.local):
    def __init__(self) -> None:
        # A real puzzle touches the first page or so, and untouched pages cost nothing.
        self.morphs = np.empty((2, _ARRANGEMENTS), MORPH.dtype)


_room = _Room()


def canonical_forms(puzzles: Puzzles) -> np.ndarray:
    """The minimal lexicographic form of each row's givens, as (n, 81) digits.

    Givens that break a rule get zeros: millions of their morphs can tie, which takes long.
    """
    minimise = native.function(MINIMISE)
    forms = np.zeros_like(puzzles.givens)
    for start in range(0, len(forms), _CALL_ROWS):
        givens = puzzles.givens[start : start + _CALL_ROWS]
        rows = np.flatnonzero(breaks_no_rule(givens) & givens.any(axis=1))
        grids = givens.take(rows, axis=0)
        minimise(grids, grids, len(rows), *_room.morphs)
        forms[start + rows] = grids
    return forms


def has_form(puzzles: Puzzles, forms: np.ndarray) -> np.ndarray:
    """A mask of the rows that their form stands for: lawful givens, and no pencil marks."""
    plain = np.asarray(forms.any(axis=1))
    if puzzles.marks is not None:
        plain &= ~puzzles.marks.any(axis=1)
    return plain


def canonical_form(puzzles: Any) -> np.ndarray:
    """The minimal lexicographic form of each puzzle, as an array of strings with dots.

    `puzzles` is anything that `grade` takes. The string is empty for a position, an empty grid,
    and a row that is malformed or has a digit twice in a house.
    """
    block = as_puzzles(puzzles)
    forms = canonical_forms(block)
    return np.where(has_form(block, forms), np.array(grid_texts(forms), str), "")


class SeenForms:
    """The forms met so far, as 128-bit digests in a few sorted runs of halving size."""

    def __init__(self) -> None:
        self._weights = np.random.PCG64(81).random_raw((81, 2))
        self._runs: list[np.ndarray] = []

    def _digests(self, forms: np.ndarray) -> np.ndarray:
        return (forms @ self._weights).view("S16")[:, 0]

    def _known(self, digests: np.ndarray) -> np.ndarray:
        known = np.zeros(len(digests), bool)
        for run in self._runs:
            known |= run.take(run.searchsorted(digests), mode="clip") == digests
        return known

    def has(self, forms: np.ndarray) -> np.ndarray:
        """A mask of the forms that it has met."""
        return self._known(self._digests(forms))

    def add(self, forms: np.ndarray) -> np.ndarray:
        """Remember some forms, and return a mask of those that come for the first time."""
        digests, first = np.unique(self._digests(forms), return_index=True)
        fresh = ~self._known(digests)
        digests, first = digests[fresh], first[fresh]
        while self._runs and len(self._runs[-1]) < 2 * len(digests):
            digests = np.concatenate([self._runs.pop(), digests])
            digests.sort(kind="stable")
        if len(digests):
            self._runs.append(digests)
        new = np.zeros(len(forms), bool)
        new[first] = True
        return new
