"""Rounds of singles, kept as the kernels' records until someone wants them as steps."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from fastchain.finders.catalogue import Technique
from fastchain.finders.layouts import FINDER, PATTERN
from fastchain.finders.workspace import workspace
from fastchain.machine import native
from fastchain.machine.layout import allocate, unpack
from fastchain.proofs.board import Board, to_step
from fastchain.proofs.candidates import ALL_CELLS
from fastchain.proofs.layouts import TAKE_SINGLES, TRAIL
from fastchain.proofs.step import Step
from fastchain.sudoku.notation import Position

_ACCOUNTS = ("basics:full_house", "basics:hidden_single", "basics:naked_single")


class _Memory(threading.local):
    def __init__(self) -> None:
        self.trail = allocate(TRAIL)
        self.calls, self.marks, self.open, self.rounds = (
            self.trail[name] for name in ("calls", "marks", "open", "rounds")
        )
        self.steps = self.trail["steps"].view(f"V{PATTERN.size}")


_memory = _Memory()


def is_single(technique: Technique) -> bool:
    return technique.account in _ACCOUNTS


class Search(NamedTuple):
    """A rung, with its rating as steps give it."""

    technique: Technique
    bound: int
    rating: float


class Singles:
    """Takes a round of each search on a board. The first has the number `first`.

    `patterns` has the bytes of each step's PATTERN, which with its search decide all that is said
    of it, and `rounds` the index of that search. `marks` has each round's position, and the end.
    """

    def __init__(self, board: Board, searches: Sequence[Search], first: int) -> None:
        self.searches, self.first, self._board, memory = searches, first, board, _memory
        calls = [(native.entry_address(s.technique.finder, FINDER), s.bound) for s in searches]
        memory.calls[: len(calls)] = calls
        count = native.function(TAKE_SINGLES)(
            board.record, workspace.found, memory.trail, len(calls)
        )
        self.patterns: list[bytes] = memory.steps[:count].tolist()
        self.rounds: list[int] = memory.rounds[:count].tolist()
        self.marks, self._open = (a[: len(calls) + 1].copy() for a in (memory.marks, memory.open))

    def position(self, index: int) -> Position:
        placed, board = ALL_CELLS & ~unpack(self._open[index]), self._board
        return Position(self.marks[index].tolist(), placed, board.given, board.from_candidates)

    def step(self, index: int, position: Position) -> Step:
        technique, _, rating = self.searches[self.rounds[index]]
        number = self.first + self.rounds[index]
        return to_step(technique, self.patterns[index], position, number, rating)

    def steps(self) -> list[Step]:
        positions = list(map(self.position, range(len(self.searches))))
        return [self.step(index, positions[own]) for index, own in enumerate(self.rounds)]


Stretch = list[Step] | Singles  # some whole rounds of a path


def steps_in(stretches: Sequence[Stretch]) -> list[Step]:
    return [s for each in stretches for s in (each if isinstance(each, list) else each.steps())]
