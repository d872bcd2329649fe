"""Which rows are the same, for `--unique` and `--exclude`.

Two rows are the same if their puzzles are morphs, or else, as `--same` says, their expands or their
solutions. Pencil marks cannot always show the givens: a cell with one candidate that no peer has
looks just like one. So marks are the same as any row with those candidates, which is to say with
the same form once such cells are filled.
"""

from typing import NamedTuple

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.morphs import SeenForms, canonical_forms, forms_by_solution
from fastchain.engine.positions import expands
from fastchain.engine.results import Results
from fastchain.errors import FastchainError, unknown
from fastchain.jit import native
from fastchain.scales.searches.table import SOLVER
from fastchain.sudoku.puzzles import Puzzles

_SAME = ("puzzle", "expand", "solution")
# Added to each cell of a key, to say what it is. The form of a row as it stands gets nothing.
_FILLED, _OF_MARKS, _AS_WRITTEN = 10, 20, 30


class Compared(NamedTuple):
    """The puzzles, expands or solutions of some rows, and the canonical `forms` of those.

    `shown` has the canonical forms that users get. Rows without a form have zeros.
    """

    puzzles: Puzzles
    forms: np.ndarray
    shown: np.ndarray


def check_same(same: str) -> None:
    if same not in _SAME:
        raise FastchainError(unknown("value of same", str(same), _SAME))


def compared(puzzles: Puzzles, same: str, results: Results | None = None) -> Compared:
    """Return what is compared of some rows. Without `results`, they are solved if need be."""
    if same != "puzzle":
        results = Engine(SOLVER).grade(puzzles) if results is None else results
        if same == "solution":
            solutions, shown = forms_by_solution(results)
            return Compared(Puzzles(solutions), solutions, shown)
        puzzles = expands(results)
    forms = canonical_forms(puzzles)
    return Compared(puzzles, forms, forms)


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
