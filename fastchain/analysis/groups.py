"""The groups that `--by` asks for: which rows are in each, and the order of the groups."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar
from unicodedata import normalize

import numpy as np

from fastchain.engine.results import Results
from fastchain.errors import FastchainError
from fastchain.scales.bands import BANDS, label_key

MOST_GROUPS = 1000
COMPUTED = ("clues", "band")

Labels = str | list[str] | None  # for a block: one of COMPUTED, a label for each row, or no groups
Group = TypeVar("Group")


def check_groups(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise FastchainError(f"more than {MOST_GROUPS:,} groups; group by a column of fewer values")


def rows_by_label(labels: Sequence[str]) -> dict[str, np.ndarray]:
    """Return the rows that have each label. Raise FastchainError if there are too many labels."""
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[normalize("NFC", label.strip())].append(row)
    check_groups(len(rows))
    return {label: np.array(some) for label, some in rows.items()}


def group_rows(labels: Labels, results: Results) -> dict[str, np.ndarray]:
    """Return each group's rows. Rows with no value, such as a stuck puzzle's band, go under ""."""
    if not isinstance(labels, str):
        return rows_by_label(labels or ())
    if labels == "band":
        numbers, names = results.band_numbers, [*results.scale.bands.names, ""]
    else:
        numbers, names = np.count_nonzero(results.puzzles.givens, 1), [*map(str, range(82)), ""]
        numbers[list(results.puzzles.faults)] = -1
    return {names[n]: np.flatnonzero(numbers == n) for n in np.unique(numbers).tolist()}


def _number(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        return math.nan


def in_order(groups: dict[str, Group], bands: Sequence[str]) -> dict[str, Group]:
    """Sort groups if all their labels are bands or all are numbers, and put the group "" last."""
    check_groups(len(groups))
    labels = list(filter(None, groups))
    for names in (bands, BANDS):
        ranks = {label_key(name): rank for rank, name in enumerate(names)}
        if all(label_key(label) in ranks for label in labels):
            labels.sort(key=lambda label: ranks[label_key(label)])
            break
    else:
        if not any(math.isnan(_number(label)) for label in labels):
            labels.sort(key=_number)
    return {label: groups[label] for label in [*labels, ""] if label in groups}
