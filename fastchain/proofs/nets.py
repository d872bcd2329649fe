"""Traces forcing nets and nested nets, keeping only the moves that the contradiction needs."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fastchain.finders.catalogue import CATALOGUE
from fastchain.finders.chains.graph import ONE_PASS
from fastchain.proofs.board import Board
from fastchain.proofs.candidates import (
    GROUPS,
    RIVALS,
    after,
    cell_of,
    from_planes,
    live,
    lowest,
    members,
)
from fastchain.proofs.step import Literal, Move, Net, code_literal
from fastchain.sudoku.notation import Position

_NET, _NESTED = CATALOGUE["forcing-net"], CATALOGUE["nested-net"]
_INNER_COST = 10  # about how many singles an inner net takes to tell


class _Event(NamedTuple):
    """A candidate placed as the last of a `group`, or refuted by a net in the trial `within`."""

    turn: int
    true_before: int
    group: int | None = None
    within: "Trial | None" = None


def _in_turn(net: Net, removed: frozenset[Literal] = frozenset()) -> Net:
    """Inner nets are found many at once but told in turn, so one may want to place a candidate
    that an earlier one removes. It ends there: that candidate's group is empty.
    """
    moves: list[Move] = []
    for move in net.moves:
        if move.group is not None and move.literal in removed:
            return Net(net.assumption, tuple(moves), move.group)
        if not move.net:
            moves.append(move)
        elif move.net.assumption not in removed:
            moves.append(move._replace(net=_in_turn(move.net, removed)))
            removed |= {move.net.assumption}
    return replace(net, moves=tuple(moves))


@dataclass
class Trial:
    """A position under some assumptions. Sets of candidates are as in `candidates.py`."""

    position: Position
    start: int  # the position's own candidates
    undecided: int
    groups: list[int]  # those that have no true member yet
    depth: int = _NET.bound  # of the nets inside
    true: int = 0
    events: dict[int, _Event] = field(default_factory=dict)

    @classmethod
    def at(cls, position: Position, depth: int = _NET.bound) -> "Trial":
        start = live(position)
        groups = [number for number, group in enumerate(GROUPS) if group & start]
        return cls(position, start, start, groups, depth)

    def copy(self) -> "Trial":
        return replace(self, events=dict(self.events))

    def place(self, code: int, group: int | None) -> None:
        self.events[code] = _Event(len(self.events), self.true, group)
        self.true |= 1 << code
        self.undecided &= ~(RIVALS[code] | 1 << code)

    def run_singles(self) -> list[int]:
        """Sweep as the finder does, to a standstill or to the first emptied groups."""
        while True:
            true, undecided = self.true, self.undecided
            self.groups = [group for group in self.groups if not GROUPS[group] & true]
            few = [group for group in self.groups if (GROUPS[group] & undecided).bit_count() < 2]
            emptied = [group for group in few if not GROUPS[group] & undecided]
            if emptied or not few:
                return emptied
            for group in few:
                if last := GROUPS[group] & self.undecided:
                    self.place(lowest(last), group)

    def run_nets(self) -> None:
        """Remove all that forcing nets refute, or failing that, all that nested ones do."""
        gone = self.start & ~self.undecided & ~self.true
        board, before = Board(after(self.position, gone, self.true)), self.copy()
        patterns = board.patterns(_NET, self.depth)
        (pattern,) = patterns if len(patterns) else board.patterns(_NESTED, 2)
        for code in sorted(members(from_planes(pattern["remove"])), key=cell_of):
            self.events[code] = _Event(len(self.events), self.true, None, before)
            self.undecided ^= 1 << code

    def causes(self, codes: int, true: int, needed: int) -> int:
        """Add to `needed` the events that cleared some candidates, when `true` had been placed."""
        for code in members(codes & self.start & ~self.true):
            placed = RIVALS[code] & true
            if not placed:
                needed |= 1 << code
            elif not placed & needed:
                needed |= 1 << min(members(placed), key=lambda rival: self.events[rival].turn)
        return needed

    def cost(self, needed: int) -> int:
        return (needed & self.true).bit_count() + _INNER_COST * (needed & ~self.true).bit_count()

    def trace(self, assumed: int, emptied: int, cleared: int) -> tuple[Net, int]:
        """Walk back from cleared candidates. Also returns the earlier events that the net needs."""
        needed, moves = self.causes(cleared, self.true, 0), []
        for code, event in reversed(self.events.items()):
            if code == assumed:
                break
            if not needed >> code & 1:
                continue
            inner = None
            if event.group is not None:
                needed = self.causes(GROUPS[event.group], event.true_before, needed)
            elif event.within:
                inner, earlier = event.within.refute(code)
                needed |= earlier
            needed ^= 1 << code
            moves.append(Move(code_literal(code, event.group is not None), event.group, inner))
        net = Net(code_literal(assumed, True), tuple(reversed(moves)), emptied)
        return net, needed & ~(1 << assumed)

    def refute(self, code: int) -> tuple[Net, int]:
        """Assume a candidate that a finder has refuted, and trace the contradiction."""
        trial, plain = self.copy(), True
        trial.place(code, None)
        while not (emptied := trial.run_singles()):
            trial.run_nets()
            plain = False
        emptied.sort(key=lambda group: trial.cost(trial.causes(GROUPS[group], trial.true, 0)))
        proofs = [trial.trace(code, group, GROUPS[group]) for group in emptied[: 3 if plain else 1]]
        return min(proofs, key=lambda proof: len(proof[0].moves) + trial.cost(proof[1]))


def trace_nets(position: Position, conclusions: list[Literal], bound: int = 0) -> list[Net]:
    """A net of the least depth, and the least nesting, for each candidate that nets remove."""
    trial = Trial.at(position, bound - ONE_PASS if bound > ONE_PASS else _NET.bound)
    return [_in_turn(trial.refute(lowest(conclusion.codes))[0]) for conclusion in conclusions]
