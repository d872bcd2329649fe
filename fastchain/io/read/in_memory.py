"""Takes puzzles as Python programs hold them: in strings, lists, arrays, series and tables."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.read.strings import arrow_strings, from_strings
from fastchain.sudoku.geometry import cell_name
from fastchain.sudoku.puzzles import Puzzles, from_texts, givens_among

_SHAPES = ((81,), (9, 9))
_LEAST_NUMBER = 1e16  # the least value of a puzzle with 17 clues, read as a number
_READ_AS_NUMBERS = (
    "the puzzles were read as numbers, which loses digits; read them as text, as with"
    " pandas.read_csv(path, dtype=str), or use fastchain.read"
)


def _is_missing(value: Any) -> bool:
    """Return True for None, NaN, and the missing values of numpy and pandas."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _is_huge(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and bool(value >= _LEAST_NUMBER)


def _numbers(values: Any, what: str) -> np.ndarray:
    """Return cells as an array with NaN where missing. Raise for a wrong shape or type."""
    if type(values).__name__ == "MaskedArray":  # by name, as numpy.ma takes 10 ms to load
        values = values.astype(object).filled(np.nan) if values.mask.any() else values.data
    try:
        array = np.asarray(values)
    except ValueError:
        raise FastchainError(f"the rows of {what} differ in length") from None
    if array.dtype == object:
        cells = [np.nan if _is_missing(cell) else cell for cell in array.flat]
        if any(map(_is_huge, cells)):
            raise FastchainError(_READ_AS_NUMBERS)
        if all(map(np.isscalar, cells)):
            array = np.array(cells).reshape(array.shape)
    if array.shape[1:] not in _SHAPES and array.shape not in _SHAPES:
        if array.dtype.kind in "iuf" and (array >= _LEAST_NUMBER).any():
            raise FastchainError(_READ_AS_NUMBERS)
        message = f"{what} must have the shape (n, 81) or (n, 9, 9), not {array.shape}"
        if hasattr(values, "columns"):
            message += "; give the one column that has the puzzles, or name it puzzle"
        raise FastchainError(message)
    if array.dtype.kind not in "iuf":
        raise FastchainError(f"{what} must hold numbers, not {array.dtype}")
    return array


def _rows(values: Any, what: str, top: int, dtype: type) -> Puzzles:
    """Return cells as the `givens`, with faults for rows that are missing or not in 0..top."""
    absent = []
    if isinstance(values, list) and (shaped := [row for row in values if hasattr(row, "__len__")]):
        absent = [number for number, row in enumerate(values) if _is_missing(row)]
        values = [shaped[0] if _is_missing(row) else row for row in values] if absent else values
    given = _numbers(values, what)
    array = given.reshape(-1, 81)
    is_whole = array.dtype.kind != "f" and not absent
    if is_whole and (not array.size or (array.max() <= top and array.min() >= 0)):
        return Puzzles(np.array(array, dtype, order="C"), shape=given.shape)
    bad = ~np.isin(array, np.arange(top + 1))
    bad[absent] = True
    faults = {}
    for row in np.flatnonzero(bad.any(axis=1)).tolist():
        cell = int(bad[row].argmax())
        faults[row] = f"{array[row, cell]} at {cell_name(cell)} is not from 0 to {top}"
    faults |= dict.fromkeys(absent, "no puzzle")
    cleared = np.where(bad.any(axis=1, keepdims=True), 0, array)
    return Puzzles(cleared.astype(dtype, order="C"), None, faults, shape=given.shape)


def _listed(values: Any) -> Any:
    """Return a sequence as a list. Return an array of cells, or a single value, unchanged."""
    if hasattr(values, "to_pylist") and not hasattr(values, "columns"):  # from Arrow
        return values.to_pylist()
    is_array = getattr(values, "ndim", 1) > 1 or hasattr(values, "columns")
    if is_array or not isinstance(values, Iterable):
        return values
    return values.tolist() if hasattr(values, "tolist") else list(values)


def from_candidates(candidates: Any, may_be_empty: bool = False) -> Puzzles:
    block = _rows(_listed(candidates), "candidates", 511, np.uint16)
    block.marks, block.givens = block.givens, givens_among(block.givens)
    if not may_be_empty:
        for row in np.flatnonzero(~block.marked).tolist():
            block.faults.setdefault(row, "no cell has a candidate")
    return block


def from_values(puzzles: Any, as_played: bool = False) -> Puzzles:
    """Return the puzzles in some strings or arrays of digits. Raise for anything else."""
    if isinstance(puzzles, os.PathLike):
        raise FastchainError(f"{puzzles} is a path; give fastchain.read(path) for its puzzles")
    if hasattr(puzzles, "__arrow_c_stream__") or hasattr(puzzles, "__arrow_c_array__"):
        puzzles, is_text = arrow_strings(puzzles)
        if is_text:
            return from_strings(puzzles, as_played)
    if (not isinstance(puzzles, Iterable) and not hasattr(puzzles, "__array__")) or np.isscalar(
        puzzles
    ):
        message = f"puzzles must be text or an array, not {type(puzzles).__name__}"
        if _is_huge(puzzles):
            message += f"; {_READ_AS_NUMBERS}"
        raise FastchainError(message)
    if isinstance(puzzles := _listed(puzzles), list):
        if any(isinstance(row, str | bytes) for row in puzzles) or all(map(_is_missing, puzzles)):
            block = from_strings(puzzles, as_played)
            for row in block.faults:
                if _is_huge(puzzles[row]):
                    block.faults[row] = _READ_AS_NUMBERS
                elif _is_missing(puzzles[row]):
                    block.faults[row] = "no puzzle"
            return block
        if any(map(_is_huge, puzzles)):
            raise FastchainError(_READ_AS_NUMBERS)
    return _rows(puzzles, "puzzles", 9, np.uint8)


def as_puzzles(puzzles: Any = None, candidates: Any = None, as_played: bool = False) -> Puzzles:
    """Convert what `grade` accepts: a string, strings, an array of digits, or candidate masks.

    `from_texts` explains `as_played`.
    """
    if (puzzles is None) == (candidates is None):
        raise FastchainError("give either puzzles or candidates")
    if isinstance(puzzles, Puzzles):
        return puzzles
    if isinstance(puzzles, str | bytes):
        return from_texts([puzzles], as_played)
    block = from_candidates(candidates) if puzzles is None else from_values(puzzles, as_played)
    given = candidates if puzzles is None else puzzles
    if hasattr(given, "iloc") and len(given) == len(block):  # else its rows are those of one grid
        block.labels = given.index
    return block
