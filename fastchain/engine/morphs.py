"""Canonical forms: equal for two puzzles exactly when one is a morph of the other."""

import numpy as np

from fastchain.engine.results import Results
from fastchain.engine.workspaces import Lender
from fastchain.jit import native
from fastchain.sudoku.layouts import MINIMISE, MINIMISE_FULL, MORPH
from fastchain.sudoku.puzzles import Puzzles, breaks_no_rule, puzzles_behind

_ARRANGEMENTS = 2 * 6**8  # of rows and columns, with transposition
_CALL_ROWS = 512  # few enough for Ctrl-C
# Each has 154 MiB, of which a real puzzle touches the first page or so.
_rooms = Lender(lambda memory: memory.view(MORPH.dtype).reshape(2, -1))


def _givens(puzzles: Puzzles, rows: slice) -> np.ndarray:
    """Return some rows' givens, with zeros for marks that are not just the givens' candidates."""
    givens = puzzles.givens[rows]
    if puzzles.marks is not None:
        givens, marked = givens.copy(), puzzles.marks[rows].any(axis=1)
        givens[marked] = puzzles_behind(puzzles.marks[rows][marked])
    return givens


def canonical_forms(puzzles: Puzzles) -> np.ndarray:
    """Return the minimal lexicographic form of each row as (n, 81) digits, or zeros for none.

    Pencil marks have one only if they are just the candidates of some givens. Givens that break a
    rule have none: millions of their morphs can tie, which takes long.
    """
    minimise = native.function(MINIMISE)
    forms = np.zeros_like(puzzles.givens)
    for start in range(0, len(forms), _CALL_ROWS):
        givens = _givens(puzzles, slice(start, start + _CALL_ROWS))
        is_lawful, clues = breaks_no_rule(givens), np.count_nonzero(givens, axis=1)
        if len(rows := np.flatnonzero(is_lawful & (clues == 81))):
            native.function(MINIMISE_FULL)(grids := givens[rows], grids.copy(), len(rows))
            forms[start + rows] = grids
        rows = np.flatnonzero(is_lawful & (clues > 0) & (clues < 81))
        grids = givens.take(rows, axis=0)
        room = _rooms.borrow(2 * _ARRANGEMENTS * MORPH.size)
        try:
            minimise(grids, grids, len(rows), *room.view)
        finally:
            _rooms.give_back(room)
        forms[start + rows] = grids
    return forms


def forms_by_solution(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """Return the minimal form of each solution, and the least morph of the puzzle that has it.

    A faulty row has zeros for both.
    """
    solutions, forms = np.zeros((2, len(results), 81), np.uint8)
    is_valid = ~results.faulty
    for start in range(0, len(results), _CALL_ROWS):
        place = slice(start, start + _CALL_ROWS)
        rows = np.flatnonzero(is_valid[place])
        grids, givens = results.solutions[start + rows], _givens(results.puzzles, place)[rows]
        native.function(MINIMISE_FULL)(grids, givens, len(rows))
        solutions[start + rows], forms[start + rows] = grids, givens
    return solutions, forms


def in_canonical_form(puzzles: Puzzles) -> Puzzles:
    """Return some valid puzzles in their canonical forms. Pencil marks that have none stay."""
    forms = canonical_forms(puzzles)
    if puzzles.marks is None:
        return Puzzles(forms)
    has_form = forms.any(axis=1, keepdims=True)
    return Puzzles(np.where(has_form, forms, puzzles.givens), puzzles.marks * ~has_form)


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
        """Return a mask of the forms that were added before."""
        return self._known(self._digests(forms))

    def has_before(
        self, asked: np.ndarray, asking: np.ndarray, added: np.ndarray, adding: np.ndarray
    ) -> np.ndarray:
        """Return a mask of the forms `asked` that are known, or `added` by an earlier row.

        `asking` and `adding` have the row of each form.
        """
        digests, order = self._digests(asked), np.argsort(adding, kind="stable")
        news, first = np.unique(self._digests(added)[order], return_index=True)
        if not len(news):
            return self._known(digests)
        at = news.searchsorted(digests).clip(max=len(news) - 1)
        return self._known(digests) | (news[at] == digests) & (adding[order[first[at]]] < asking)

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
