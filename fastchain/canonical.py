"""Canonical forms: equal for two puzzles exactly when one is a morph of the other."""

import threading
from typing import Any

import numpy as np

from fastchain.core import native
from fastchain.core.puzzles import Puzzles, as_puzzles, grid_texts

_ARRANGEMENTS = 2 * 6**8  # of rows and columns, with transposition
_MORPH_BYTES = 24  # MORPH in core/minlex.py


class _Room(threading.local):
    def __init__(self) -> None:
        # A real puzzle touches the first page or so, and untouched pages cost nothing.
        self.morphs = np.empty((2, _ARRANGEMENTS * _MORPH_BYTES), np.uint8)


_room = _Room()


def canonical_forms(puzzles: Puzzles) -> np.ndarray:
    """The minimal lexicographic form of each row's givens, as (n, 81) digits."""
    givens = np.ascontiguousarray(puzzles.givens)
    forms = np.empty_like(givens)
    native.function("fastchain.core.minlex:minimise", 5)(
        givens.ctypes.data, forms.ctypes.data, len(forms), *(m.ctypes.data for m in _room.morphs)
    )
    return forms


def has_form(puzzles: Puzzles) -> np.ndarray:
    """A mask of the rows that their givens describe: not malformed, and not pencil marks."""
    plain = np.ones(len(puzzles), bool)
    if puzzles.marks is not None:
        plain &= ~puzzles.marks.any(axis=1)
    plain[list(puzzles.faults)] = False
    return plain


def canonical_form(puzzles: Any) -> np.ndarray:
    """The minimal lexicographic form of each puzzle, as an array of strings with dots.

    `puzzles` is anything that `grade` takes. A malformed row or a position gets an empty string.
    """
    block = as_puzzles(puzzles)
    return np.where(has_form(block), np.array(grid_texts(canonical_forms(block)), str), "")


class SeenForms:
    """The forms met so far, as 128-bit digests in a few sorted runs of halving size."""

    def __init__(self) -> None:
        self._weights = np.random.PCG64(81).random_raw((81, 2))
        self._runs: list[np.ndarray] = []

    def add(self, forms: np.ndarray) -> np.ndarray:
        """Remember some forms, and return a mask of those that come for the first time."""
        digests, first = np.unique((forms @ self._weights).view("S16")[:, 0], return_index=True)
        for run in self._runs:
            fresh = run.take(run.searchsorted(digests), mode="clip") != digests
            digests, first = digests[fresh], first[fresh]
        while self._runs and len(self._runs[-1]) < 2 * len(digests):
            digests = np.concatenate([self._runs.pop(), digests])
            digests.sort(kind="stable")
        if len(digests):
            self._runs.append(digests)
        new = np.zeros(len(forms), bool)
        new[first] = True
        return new
