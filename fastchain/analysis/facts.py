"""The table of facts from which `stats` and `coverage` make their text, JSON, CSV and charts.

A fact is a count, usually a share of some total with a 95% interval. The rank correlation that
compares two ladders is here too.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from fastchain.system.arrow import ArrowStream, arrow
from fastchain.system.resources import require

KINDS = ("technique", "family")  # the kinds of fact that have a row for each name on the ladder
_Z = 1.959963984540054  # 95% of the normal distribution is within this many standard deviations
_TIDY_COLUMNS = "ladder group kind name measure rating value count total share low high".split()
_FRACTIONS = ("rating", "value", "share", "low", "high")

Pairs = Counter[tuple[float | None, float | None]]  # puzzles, by both ratings; None if unsolved


class Fact(NamedTuple):
    """A count, with the fields that docs/statistics.md gives for a row of the tidy table."""

    kind: str
    name: str
    measure: str
    hits: Any  # the count, or None if there is none
    total: float | None = None  # what the count is a share of
    rating: float | None = None
    value: float | None = None
    sample: float | None = None  # the independent puzzles, where those are not the total
    listed: bool = True  # False keeps the fact out of the tidy table

    @property
    def share(self) -> float:
        return self.hits / (self.total or 1)

    @property
    def interval(self) -> list[float]:
        """Return Wilson's interval, which stays within 0 and 1 and has a width with no hits."""
        if not self.total:
            return [0.0, 1.0]
        total = self.sample or self.total
        hits = min(self.hits * total / self.total, total)
        middle = hits + _Z**2 / 2
        reach = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4)
        low = (middle - reach) / (total + _Z**2) if hits else 0.0
        high = (middle + reach) / (total + _Z**2) if hits < total else 1.0
        return [low, high]


def with_sample(fact: Fact, efficiency: float) -> Fact:
    """Return a weighted fact, given the effective size of the sample for each unit of weight.

    Counts are rounded, so that sums of weights that should be equal are.
    """
    hits, total = (count and round(count, 6) for count in (fact.hits, fact.total))
    return fact._replace(
        hits=hits, total=total, sample=total and (fact.sample or total) * efficiency
    )


class Facts(list[Fact]):
    """A table to select from: `facts.select("band", "puzzles").by("name")["easy"].share`."""

    def select(self, kind: str, *measures: str) -> "Facts":
        """Return the facts of one kind, and only of these measures if any are given."""
        facts = [fact for fact in self if fact.kind == kind]
        return Facts([fact for fact in facts if fact.measure in measures] if measures else facts)

    def by(self, *fields: str) -> dict[Any, Any]:
        """Return the facts in nested dictionaries, with one level of keys for each field."""
        *outer, inner = fields
        tree: dict[Any, Any] = {}
        for fact in self:
            branch = tree
            for field in outer:
                branch = branch.setdefault(getattr(fact, field), {})
            branch[getattr(fact, inner)] = fact
        return tree


def _json_key(key: str | float | None) -> str:
    if isinstance(key, float):
        return f"{key:.1f}"
    return "" if key is None else str(key)


def as_json(tree: dict[Any, Any], attribute: str) -> dict[str, Any]:
    """Copy a result of `Facts.by`, with text for its keys and one attribute for each fact."""
    return {
        _json_key(key): getattr(own, attribute)
        if isinstance(own, Fact)
        else as_json(own, attribute)
        for key, own in tree.items()
    }


class Tabled(ArrowStream, ABC):
    """Counts that can be listed as facts."""

    ladder: dict[str, Any] | None
    weights: str | None  # what the counts are weighted by
    groups: Any  # None, or an object of the same class for each group's label

    @abstractmethod
    def facts(self) -> Facts:
        """List every count and what it is a share of. Each call builds the table anew."""

    def tidy(self) -> dict[str, list[Any]]:
        """Return the columns that `--csv` prints. With groups, only the groups have rows."""
        ladder = self.ladder and self.ladder["name"]
        parts = {None: self} if self.groups is None else self.groups
        rows = []
        for group, part in parts.items():
            for f in part.facts():
                if f.listed:
                    about = (ladder, group, f.kind, f.name, f.measure, f.rating, f.value)
                    share = (f.share, *f.interval) if f.total else (None, None, None)
                    rows.append((*about, f.hits, f.total, *share))
        columns = {name: [row[i] for row in rows] for i, name in enumerate(_TIDY_COLUMNS)}
        if self.groups is None:
            del columns["group"]
        return columns

    def to_arrow(self) -> Any:
        """Return the columns of `tidy` as a pyarrow Table."""
        pa, columns = arrow(), self.tidy()
        counts = pa.float64() if self.weights else pa.int64()
        kinds = dict.fromkeys(columns, pa.string()) | dict.fromkeys(_FRACTIONS, pa.float64())
        return pa.table(columns, pa.schema(kinds | {"count": counts, "total": counts}))

    def to_pandas(self) -> Any:
        kinds = dict.fromkeys(_FRACTIONS, float)
        frame = require("pandas", "to_pandas", "pandas").DataFrame(self.tidy())
        counts = "Float64" if self.weights else "Int64"
        return frame.astype(kinds | {"count": counts, "total": counts})


def count_values(values: np.ndarray, weights: np.ndarray | None = None) -> Counter:
    """Return how often each value comes, or the sum of its weights."""
    if weights is None:
        distinct, counts = np.unique(values, return_counts=True)
    else:
        distinct, places = np.unique(values, return_inverse=True)
        counts = np.bincount(places, weights)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def count_pairs(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> Pairs:
    """Count the rows with each pair of ratings. A rating is NaN if unsolved, never negative."""
    both = count_values(np.fmax(first, -1) + 1j * np.fmax(second, -1), weights)
    return Counter(
        {
            (pair.real if pair.real >= 0 else None, pair.imag if pair.imag >= 0 else None): count
            for pair, count in both.items()
        }
    )


def rising(pairs: Pairs) -> list[tuple[float | None, float | None, int]]:
    """Return each pair of ratings with its count, in rising order and with the unsolved last."""
    order = sorted(pairs, key=lambda pair: [math.inf if each is None else each for each in pair])
    return [(*pair, pairs[pair]) for pair in order]


def _centred_ranks(ratings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    places = np.unique(ratings, return_inverse=True)[1]
    tied = np.bincount(places, weights)
    return (tied.cumsum() - tied / 2 - weights.sum() / 2)[places]


def spearman(pairs: Pairs) -> float | None:
    """Return the rank correlation, with ties at their mean rank, or None unless both vary."""
    solved = [row for row in rising(pairs) if None not in row]
    *ratings, weights = np.array(solved, float).reshape(-1, 3).T
    if any(len(set(each)) < 2 for each in ratings):
        return None
    first, second = (_centred_ranks(each, weights) for each in ratings)
    spread = math.sqrt((weights * first**2).sum() * (weights * second**2).sum())
    return float((weights * first * second).sum() / spread)
