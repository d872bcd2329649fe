"""Reads the weights of `stats` and `coverage`, from a column or from a program's numbers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from fastchain.analysis.groups import Labels
from fastchain.analysis.weights import MINIMAL, Weights
from fastchain.api.labels import By, label_column, labelled_blocks
from fastchain.errors import FastchainError, escaped
from fastchain.sudoku.puzzles import Puzzles

WeightSource = str | Iterable[float] | None
_LEAST, _MOST = 1e-100, 1e100  # their squares are added up too


def weights_name(weights: WeightSource) -> str | None:
    """Return what a result records of its weights."""
    return weights if weights is None or isinstance(weights, str) else "given"


def weight_column(weights: str, columns: Iterable[str], source: str) -> str:
    """Return the column that a user means. One that is named `minimal` is `input_minimal`."""
    names = list(columns)
    is_renamed = weights == f"input_{MINIMAL}" and weights not in names
    return label_column(MINIMAL if is_renamed else weights, names, source, ())


def _number(value: Any) -> float:
    try:
        return float(value.as_py() if hasattr(value, "as_py") else value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def as_weights(values: list[Any], puzzles: Puzzles, place_of: Callable[[int], str]) -> np.ndarray:
    """Return a weight for each row. Raise FastchainError for a bad one, unless it is malformed."""
    weights = np.fromiter(map(_number, values), float, len(values))
    weights[list(puzzles.faults)] = 0
    for row in np.flatnonzero((weights != 0) & (weights != weights.clip(_LEAST, _MOST)))[:1]:
        raise FastchainError(
            escaped(f"{place_of(row)}: the weight is '{values[row]}',")
            + f" not 0 or a number from {_LEAST:g} to {_MOST:g}"
        )
    return weights


def weighted_blocks(
    puzzles: Any, candidates: Any, by: By, weights: WeightSource
) -> Iterator[tuple[Puzzles, Labels, Weights]]:
    """Yield blocks with their labels and weights. A column needs a file from `read`."""
    blocks = labelled_blocks(puzzles, candidates, by)
    if weights is None or (isinstance(weights, str) and weights == MINIMAL):
        yield from ((block, labels, weights) for block, labels in blocks)
        return
    if isinstance(weights, str) and hasattr(puzzles, "texts_of"):
        weights = puzzles.columns[weight_column(weights, puzzles.columns, "the file")]
    if isinstance(weights, str) or not isinstance(weights, Iterable):
        raise FastchainError(
            f"weights must be '{MINIMAL}', a number for each puzzle, or a column of a file from"
            f" fastchain.read, not {weights!r}"
        )
    values, start = iter(weights), 0
    for block, labels in blocks:
        if len(taken := list(islice(values, len(block)))) < len(block):
            raise FastchainError("there are fewer weights than puzzles")
        yield block, labels, as_weights(taken, block, lambda row: f"at index {start + row}")  # noqa: B023
        start += len(block)
    if list(islice(values, 1)):
        raise FastchainError("there are more weights than puzzles")
