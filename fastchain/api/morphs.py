"""`morph`, which disguises puzzles, and `canonical_form`, which all their disguises share."""

from typing import Any

import numpy as np

from fastchain.engine.sameness import check_same, compared
from fastchain.errors import FastchainError, check_whole
from fastchain.io.read.in_memory import as_puzzles
from fastchain.jit import native
from fastchain.sudoku.puzzles import Puzzles, grid_array

_KERNELS = "fastchain.sudoku.random_morphs"


def canonical_form(puzzles: Any, same: str = "puzzle") -> np.ndarray:
    """Return the minimal lexicographic form of each puzzle, as an array of strings with dots.

    `puzzles` is anything that `grade` takes. The string is empty for an empty grid, a row that is
    malformed or has a digit twice in a house, and marks that are not just the givens' candidates.

    With `same="expand"` it is the form of the puzzle with its singles filled in, and with
    "solution" the least morph whose solution is minimal. Both are empty for any faulty puzzle.
    """
    check_same(same)
    forms = compared(as_puzzles(puzzles), same).shown
    texts = grid_array(forms)
    texts[~forms.any(axis=1)] = ""
    return texts


def _morphed(kernel: str, grids: np.ndarray, key: int) -> np.ndarray:
    out = np.empty_like(grids)
    native.function(f"{_KERNELS}:{kernel}")(grids, out, len(grids), key)
    return out


def morph(puzzles: Any = None, seed: int | None = None, *, candidates: Any = None) -> np.ndarray:
    """Return a random morph of each puzzle, solution or position, given as for `grade`.

    The morph depends only on the seed and the row's index, so a second call can make solutions or
    positions follow their puzzles. Numbers come back as numbers in the same shape, and text as an
    array of strings. A malformed string stays as it was; malformed numbers are an error.
    """
    check_whole(seed, "the seed")
    key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64).view(np.int64)[0])
    block = as_puzzles(puzzles, candidates, as_played=True)
    morphed = Puzzles(_morphed("morph_digits", block.givens, key), faults=block.faults)
    if block.marks is not None:
        morphed.marks = _morphed("morph_marks", block.marks, key)
    if block.shape:
        for row, fault in block.faults.items():
            raise FastchainError(f"the row at index {row}: {fault}")
        return (morphed.givens if morphed.marks is None else morphed.marks).reshape(block.shape)
    if morphed.marks is None and not block.faults:
        return grid_array(morphed.givens)
    texts = np.array(morphed.texts(), object)
    texts[list(block.originals)] = list(block.originals.values())
    return texts
