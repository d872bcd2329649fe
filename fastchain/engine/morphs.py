"""Canonical forms: equal for two puzzles exactly when one is a morph of the other."""

from typing import NamedTuple

import numpy as np

from fastchain.engine.workspaces import Lender
from fastchain.jit import native
from fastchain.sudoku.layouts import MINIMISE, MORPH
from fastchain.sudoku.puzzles import Puzzles, breaks_no_rule, puzzles_behind

_ARRANGEMENTS = 2 * 6**8  # of rows and columns, with transposition
_CALL_ROWS = 512  # few enough for Ctrl-C
# Each has 154 MiB, of which a real puzzle touches the first page or so.
_rooms = Lender(lambda memory: memory.view(MORPH.dtype).reshape(2, -1))


def canonical_forms(puzzles: Puzzles) -> np.ndarray:
    """Return the minimal lexicographic form of each row as (n, 81) digits, or zeros for none.

    Pencil marks have one only if they are just the candidates of some givens. Givens that break a
    rule have none: millions of their morphs can tie, which takes long.
    """
    minimise = native.function(MINIMISE)
    forms = np.zeros_like(puzzles.givens)
    for start in range(0, len(forms), _CALL_ROWS):
        givens = puzzles.givens[start : start + _CALL_ROWS]
        if puzzles.marks is not None:
            marks = puzzles.marks[start : start + _CALL_ROWS]
            givens, marked = givens.copy(), marks.any(axis=1)
            givens[marked] = puzzles_behind(marks[marked])
        rows = np.flatnonzero(breaks_no_rule(givens) & givens.any(axis=1))
        grids = givens.take(rows, axis=0)
        room = _rooms.borrow(2 * _ARRANGEMENTS * MORPH.size)
        try:
            minimise(grids, grids, len(rows), *room.view)
        finally:
            _rooms.give_back(room)
        forms[start + rows] = grids
    return forms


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


# Which rows are the same puzzle, for `--unique` and `--exclude`.
#
# Two lists of givens are the same if they are morphs. Pencil marks cannot always show the givens: a
# cell with one candidate that no peer has looks just like one. So marks are the same as any row
# with those candidates, which is to say with the same form once such cells are filled.

# Added to each cell of a key, to say what it is. The form of a row as it stands gets nothing.
_FILLED, _OF_MARKS, _AS_WRITTEN = 10, 20, 30


class Keys(NamedTuple):
    """The keys that some rows look for and those that they leave, each with the index of its row.

    `inexact` is a mask of the marks that have no form, and so are compared only as written.
    """

    asked: np.ndarray
    asking: np.ndarray
    added: np.ndarray
    adding: np.ndarray
    inexact: np.ndarray


def keys_of(puzzles: Puzzles, forms: np.ndarray) -> Keys:
    """Return the keys of a block, given its canonical forms."""
    filled, gains = forms.copy(), np.empty(len(forms), bool)
    native.function("fastchain.sudoku.minlex:fill_unopposed")(filled, len(forms), gains.view("u1"))
    filled[gains] = canonical_forms(Puzzles(filled[gains]))
    has_form, marked = np.asarray(forms.any(axis=1)), puzzles.marked
    plain, exact, inexact = has_form & ~marked, has_form & marked, marked & ~has_form
    written = forms if puzzles.marks is None else puzzles.marks

    def listed(*parts: tuple[np.ndarray, np.ndarray, int]) -> tuple[np.ndarray, np.ndarray]:
        keys = [grids[rows] + kind for rows, grids, kind in parts]
        return np.concatenate(keys), np.concatenate([np.flatnonzero(part[0]) for part in parts])

    asked = listed(
        (plain, forms, 0),
        (plain, filled, _OF_MARKS),
        (exact, filled, 0),
        (exact, filled, _FILLED),
        (inexact, written, _AS_WRITTEN),
    )
    added = listed(
        (has_form, forms, 0),
        (gains, filled, _FILLED),
        (exact, filled, _OF_MARKS),
        (inexact, written, _AS_WRITTEN),
    )
    return Keys(*asked, *added, inexact)


def inexact_notice(rows: int) -> str:
    counted = "1 row of pencil marks is" if rows == 1 else f"{rows:,} rows of pencil marks are"
    return (
        f"{counted} not just the candidates of some givens, and so matched only by the same marks,"
        " not by a morph or a puzzle"
    )


class SeenRows:
    """The rows met so far, as 16 bytes for each key that they leave."""

    def __init__(self) -> None:
        self._keys = SeenForms()

    def has(self, keys: Keys) -> np.ndarray:
        """Return a mask of the rows that are the same as one that it has met."""
        return _mask(keys, self._keys.has(keys.asked))

    def add(self, keys: Keys) -> np.ndarray:
        """Remember some rows, and return a mask of those that are the same as an earlier one."""
        repeats = _mask(keys, self._keys.has_before(*keys[:4]))
        self._keys.add(keys.added)
        return repeats


def _mask(keys: Keys, is_known: np.ndarray) -> np.ndarray:
    rows = np.zeros(len(keys.inexact), bool)
    rows[keys.asking[is_known]] = True
    return rows
