"""What each puzzle counts for: a weight of its own, or that of its number of clues.

The weight of a number of clues is known only when the whole sample has been seen. So rows are
counted in strata, and each stratum gets its factor at the end.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fastchain.errors import FastchainError

MINIMAL = "minimal"
Weights = str | np.ndarray | None  # for a block: MINIMAL, a weight for each row, or no weights

# The percentage of all minimal puzzles with each number of clues. It comes from 1,678,637 puzzles
# of Denis Berthier's controlled-bias collection, weighted by the ways to choose their clues' cells.
_PERCENTAGES = (0.0035, 0.149, 2.283, 13.415, 31.918, 32.739, 15.481, 3.572, 0.415, 0.022, 0.002)
_POPULATION = dict(enumerate(_PERCENTAGES, 22))
_MOST_UNSEEN = 5  # percent
_OWN = -1  # the one stratum of rows that have their own weights


def strata_of(weights: str | np.ndarray, givens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's stratum, and its weight there."""
    if isinstance(weights, str):
        return np.count_nonzero(givens, axis=1), np.ones(len(givens))
    return np.full(len(givens), _OWN), weights


def by_stratum(
    weights: str | np.ndarray, givens: np.ndarray, valid: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yield each stratum, with its valid rows and their weights."""
    strata, own = strata_of(weights, givens)
    for stratum in np.unique(strata[valid]).tolist():
        rows = np.flatnonzero(valid & (strata == stratum))
        yield stratum, rows, own[rows]


def of_rows(weights: Weights, rows: np.ndarray | slice) -> Any:
    """Return the weights of some rows, in the same form."""
    return weights[rows] if isinstance(weights, np.ndarray) else weights


def factors_of(sums: Mapping[int, float], valid: int) -> dict[int, float]:
    """Return the factor of each stratum, given its sum of weights. All then add up to `valid`.

    Raise FastchainError if the sample cannot stand for the population.
    """
    if not valid:
        return {}
    if _OWN in sums:
        if not sums[_OWN]:
            raise FastchainError("weights: every valid puzzle has the weight 0")
        return {_OWN: valid / sums[_OWN]}
    seen = sum(_POPULATION.get(clues, 0) for clues in sums)
    if (unseen := sum(_PERCENTAGES) - seen) > _MOST_UNSEEN:
        lacking = [str(n) for n, share in _POPULATION.items() if n not in sums and share > 1]
        raise FastchainError(
            f"weights: the sample has no puzzle with {', '.join(lacking)} clues, which leaves"
            f" {unseen:.1f}% of all minimal puzzles unseen; the limit is {_MOST_UNSEEN}%"
        )
    return {clues: valid * _POPULATION.get(clues, 0) / seen / own for clues, own in sums.items()}


def scaled(counts: Mapping[Any, float], factor: float) -> Counter:
    """Return some counts times a factor, without those that become 0."""
    return +Counter({key: count * factor for key, count in counts.items()})
