"""The placements and eliminations that a driver made in a block of puzzles."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from fastchain.machine.layout import reserve
from fastchain.scales.layouts import ENTRY, MOST_ENTRIES


def room_for_log(rows: int) -> np.ndarray:
    """Six parts in seven stay untouched. On the heap, a long run's memory crept up by a quarter."""
    return reserve(ENTRY, max(rows, 1) * MOST_ENTRIES)


def _taken(entries: np.ndarray, places: np.ndarray) -> np.ndarray:
    return entries.view(f"V{entries.itemsize}").take(places).view(entries.dtype)


@dataclass(slots=True)
class Log:
    """`entries` are in order of rows (see `scales/layouts.py`). Row n has `starts[n : n + 2]`."""

    entries: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, written: np.ndarray, valid: np.ndarray) -> Self:
        """Put in order what several threads wrote, less the singles of rows that proved faulty."""
        rows = np.ascontiguousarray(written["row"])
        order = rows.argsort(kind="stable")
        if not valid.all():
            order = order[valid[rows[order]]]
        return cls(_taken(written, order), rows[order].searchsorted(np.arange(len(valid) + 1)))

    def take(self, rows: np.ndarray) -> "Log":
        sizes = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], sizes.cumsum()])
        shifts = np.repeat(self.starts[rows] - starts[:-1], sizes)
        entries = _taken(self.entries, np.arange(starts[-1]) + shifts)
        entries["row"] = np.repeat(np.arange(len(rows)), sizes)
        return Log(entries, starts)

    def round_starts(self) -> np.ndarray:
        """The first entry of each round."""
        rows, rounds = self.entries["row"], self.entries["round"]
        is_first = np.ones(len(rows), bool)
        is_first[1:] = (rows[1:] != rows[:-1]) | (rounds[1:] != rounds[:-1])
        return _taken(self.entries, np.flatnonzero(is_first))

    def rounds(self) -> list[tuple[list[int], list[int]]]:
        """For each row, the rungs of its rounds and their ratings."""
        firsts = self.round_starts()
        starts = firsts["row"].searchsorted(np.arange(len(self.starts))).tolist()
        rungs, ratings = firsts["rung"].tolist(), firsts["rating"].tolist()
        return [(rungs[start:end], ratings[start:end]) for start, end in pairwise(starts)]
