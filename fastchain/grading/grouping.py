"""Puzzles in blocks, and in the groups that `by` asks for."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar
from unicodedata import normalize

import numpy as np

from fastchain.errors import FastchainError
from fastchain.grading.results import Results
from fastchain.scales.ladder import BANDS
from fastchain.sudoku.arrays import as_puzzles
from fastchain.sudoku.puzzles import Puzzles

MOST_GROUPS = 1000
COMPUTED = ("clues", "band")
_BLOCK = 1 << 14

Labels = str | list[str] | None  # for a block: one of COMPUTED, a label for each row, or no groups
By = str | Iterable[Any] | None
Group = TypeVar("Group")


def in_blocks(puzzles: Any, candidates: Any = None) -> Iterable[Puzzles]:
    """What `grade` accepts, in pieces, so that an iterator of any length fits in memory."""
    if candidates is None and isinstance(puzzles, Iterator):
        return map(as_puzzles, iter(lambda: list(islice(puzzles, _BLOCK)), []))
    whole = as_puzzles(puzzles, candidates)
    starts = range(0, len(whole), _BLOCK)
    return (whole.take(np.arange(start, min(start + _BLOCK, len(whole)))) for start in starts)


def _text(label: Any) -> str:
    try:
        return "" if label is None or label != label else str(label)
    except TypeError:  # pandas' missing value has no truth
        return ""


def labelled_blocks(puzzles: Any, candidates: Any, by: By) -> Iterator[tuple[Puzzles, Labels]]:
    """`by` is one of COMPUTED, `file`, a column of a file that `read` gave, or a label each."""
    if by is None or (isinstance(by, str) and by in COMPUTED):
        yield from ((block, by) for block in in_blocks(puzzles, candidates))
        return
    if isinstance(by, str):
        if not hasattr(puzzles, "texts_of"):
            raise FastchainError(
                f"by='{by}' needs a file from fastchain.read; or give clues, band, or a label each"
            )
        by = puzzles.texts_of(by)
    if not isinstance(by, Iterable):
        raise FastchainError(f"by must be a name or a label for each puzzle, not {by!r}")
    labels = map(_text, by)
    for block in in_blocks(puzzles, candidates):
        if len(taken := list(islice(labels, len(block)))) < len(block):
            raise FastchainError("by has fewer labels than there are puzzles")
        yield block, taken
    if next(labels, None) is not None:
        raise FastchainError("by has more labels than there are puzzles")


def check_groups(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise FastchainError(f"more than {MOST_GROUPS:,} groups; group by a column of fewer values")


def rows_by_label(labels: Sequence[str]) -> dict[str, np.ndarray]:
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[normalize("NFC", label.strip())].append(row)
    check_groups(len(rows))
    return {label: np.array(some) for label, some in rows.items()}


def group_rows(labels: Labels, results: Results) -> dict[str, np.ndarray]:
    """The rows of each group. Those with no value, as a stuck puzzle has no band, go under ""."""
    if not isinstance(labels, str):
        return rows_by_label(labels or ())
    if labels == "band":
        numbers, names = results.band_numbers, [*BANDS, ""]
    else:
        numbers, names = np.count_nonzero(results.puzzles.givens, 1), [*map(str, range(82)), ""]
        numbers[list(results.puzzles.faults)] = -1
    return {names[n]: np.flatnonzero(numbers == n) for n in np.unique(numbers).tolist()}


def _rank(label: str) -> float:
    try:
        return BANDS.index(label.lower()) if label.lower() in BANDS else float(label)
    except ValueError:
        return math.nan


def in_order(groups: dict[str, Group]) -> dict[str, Group]:
    """Numbers and bands rising, other labels as they first came, and "" last."""
    check_groups(len(groups))
    labels = list(filter(None, groups))
    if not any(math.isnan(_rank(label)) for label in labels):
        labels.sort(key=_rank)
    return {label: groups[label] for label in [*labels, ""] if label in groups}
