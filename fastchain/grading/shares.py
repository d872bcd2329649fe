"""Shares with their 95% intervals, and the tidy table in which `stats` and `coverage` list them."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from fastchain.machine.extras import require

_Z = 1.959963984540054  # the normal distribution has 95% within so many standard deviations


class Share(NamedTuple):
    """So many `hits` of a `total`."""

    hits: int
    total: int

    @property
    def value(self) -> float:
        return self.hits / max(self.total, 1)

    @property
    def interval(self) -> list[float]:
        """Wilson's, which stays within 0 and 1 and has a width even where nothing was seen."""
        hits, total = self
        if not total:
            return [0.0, 1.0]
        middle, reach = hits + _Z**2 / 2, _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4)
        low, high = ((middle + side * reach) / (total + _Z**2) for side in (-1, 1))
        return [low if hits else 0.0, high if hits < total else 1.0]


class Fact(NamedTuple):
    """A row of the tidy table. It is a share if it has a `total`."""

    kind: str
    name: str
    measure: str
    hits: int | None
    total: int | None = None
    rating: float | None = None
    value: float | None = None


def tidy(
    ladder: dict[str, Any] | None, groups: dict[str | None, Iterable[Fact]]
) -> dict[str, list[Any]]:
    """Facts as columns. There is a `group` column unless the one group is None."""
    names = "ladder group kind name measure rating value count total share low high".split()
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for group, facts in groups.items():
        for kind, name, measure, hits, total, rating, value in facts:
            share = Share(hits, total) if total and hits is not None else None
            shares = (share.value, *share.interval) if share else [None] * 3
            place = (ladder and ladder["name"], group, kind, name, measure, rating, value)
            for column, field in zip(columns.values(), (*place, hits, total, *shares), strict=True):
                column.append(field)
    if None in groups:
        del columns["group"]
    return columns


def as_frame(columns: dict[str, list[Any]]) -> Any:
    kinds = dict.fromkeys(("rating", "value", "share", "low", "high"), float)
    frame = require("pandas", "to_pandas", "pandas").DataFrame(columns)
    return frame.astype(kinds | {"count": "Int64", "total": "Int64"})
