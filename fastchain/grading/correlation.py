"""How the ratings of two scales go together."""

import math
from collections import Counter

import numpy as np

Pairs = Counter[tuple[float | None, float | None]]  # puzzles, by both ratings; None if unsolved


def count_pairs(first: np.ndarray, second: np.ndarray) -> Pairs:
    """Two columns of ratings, which are never negative, with NaN for none."""
    both, counts = np.unique(np.fmax(first, -1) + 1j * np.fmax(second, -1), return_counts=True)
    return Counter(
        {
            (pair.real if pair.real >= 0 else None, pair.imag if pair.imag >= 0 else None): count
            for pair, count in zip(both.tolist(), counts.tolist(), strict=True)
        }
    )


def rising(pairs: Pairs) -> list[tuple[float | None, float | None, int]]:
    """Both ratings and the puzzles that have them, the unsolved last."""
    order = sorted(pairs, key=lambda pair: [math.inf if each is None else each for each in pair])
    return [(*pair, pairs[pair]) for pair in order]


def rated(pairs: Pairs) -> np.ndarray:
    """[pair]: both ratings and the puzzles that have them, less those that either left unsolved."""
    return np.array([row for row in rising(pairs) if None not in row], float).reshape(-1, 3)


def _centred_ranks(ratings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    places = np.unique(ratings, return_inverse=True)[1]
    tied = np.bincount(places, weights)
    return (tied.cumsum() - tied / 2 - weights.sum() / 2)[places]


def spearman(pairs: Pairs) -> float | None:
    """The rank correlation, with ties at their mean rank. None unless both ratings vary."""
    *ratings, weights = rated(pairs).T
    if any(len(set(each)) < 2 for each in ratings):
        return None
    first, second = (_centred_ranks(each, weights) for each in ratings)
    spread = math.sqrt((weights * first**2).sum() * (weights * second**2).sum())
    return float((weights * first * second).sum() / spread)
