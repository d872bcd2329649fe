"""The Step record that every technique shares, and its proofs: patterns, chains and nets."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import SimpleNamespace
from typing import NamedTuple

from fastchain.proofs.candidates import Triple, codes_of, from_triple
from fastchain.sudoku.geometry import cell_of, digit_of
from fastchain.sudoku.notation import Position


class Part(NamedTuple):
    """A named part of a pattern. Its `kind` is cells, digits or houses (bit sets), or numbers."""

    kind: str
    name: str
    value: int


@dataclass(frozen=True)
class Pattern:
    """The parts that a finder passed to `conclude`, in order. The finder's docstring explains them.

    The six properties are the same for every technique, and are the keys of the JSON.
    """

    parts: tuple[Part, ...] = ()

    @property
    def named(self) -> SimpleNamespace:
        return SimpleNamespace(**{part.name: part.value for part in self.parts})

    def _first_and_rest(self, kind: str) -> tuple[int, int]:
        first, rest = None, 0
        for own, _, value in self.parts:
            if own == kind:
                first, rest = (value, 0) if first is None else (first, rest | value)
        return first or 0, rest

    @property
    def digits(self) -> int:
        """The first set of digits."""
        return self._first_and_rest("digits")[0]

    @property
    def cells(self) -> int:
        """The first set of cells."""
        return self._first_and_rest("cells")[0]

    @property
    def others(self) -> int:
        """All further sets of cells."""
        return self._first_and_rest("cells")[1]

    @property
    def base(self) -> int:
        """The first set of houses."""
        return self._first_and_rest("houses")[0]

    @property
    def cover(self) -> int:
        """All further sets of houses."""
        return self._first_and_rest("houses")[1]

    @property
    def variant(self) -> int:
        """The first number."""
        return self._first_and_rest("numbers")[0]


class Literal(NamedTuple):
    """A claim: `digit` (from 0) is in one of `cells` (a bit set), or if not `on`, in none."""

    digit: int
    cells: int
    on: bool

    @property
    def codes(self) -> int:
        """The literal's candidates, as a set in the form of `candidates.py`."""
        return codes_of(self.digit, self.cells)

    def negated(self) -> "Literal":
        return Literal(self.digit, self.cells, not self.on)


Chain = tuple[Literal, ...]


def backwards(chain: Chain) -> Chain:
    """Return a chain's contrapositive, which holds over the same links."""
    return tuple(literal.negated() for literal in reversed(chain))


class Move(NamedTuple):
    """A move of a net: placing the last candidate of a `constraint`, or a removal by `net`."""

    literal: Literal
    constraint: int | None = None
    net: "Net | None" = None


@dataclass(frozen=True)
class Net:
    """An assumption, and the moves that leave the constraint `emptied` with no candidate.

    In a whip or braid, `left` has the left-linking candidate of each constraint in turn.
    A net that ends in a `tridagon` instead has its digits and cells, and an `emptied` of -1.
    """

    assumption: Literal
    moves: tuple[Move, ...]
    emptied: int
    left: tuple[Literal, ...] = ()
    tridagon: tuple[int, int] | None = None


@dataclass(frozen=True)
class Step:
    """A deduction. `position` is the position as its round began.

    Its proof is a `pattern`, a `net`, or `chains`: each runs from a hypothesis to what follows
    from it, and a continuous loop ends with its first literal again. Where chains are
    nested, `inner` has for each one the steps that remove candidates under its hypothesis.
    `explanation` names the function in `render/explanations/` that puts the step into words.
    """

    technique: str
    eliminations: list[Triple]
    placements: list[Triple]
    position: Position = field(repr=False)
    pattern: Pattern = field(default=Pattern(), repr=False)
    round: int | None = None
    rating: float | None = None
    chains: tuple[Chain, ...] = field(default=(), repr=False)
    net: Net | None = field(default=None, repr=False)
    inner: "tuple[tuple[Step, ...], ...]" = field(default=(), repr=False)
    explanation: str | None = field(default=None, repr=False, compare=False)


def code_literal(code: int, on: bool) -> Literal:
    return Literal(digit_of(code), 1 << cell_of(code), on)


@lru_cache(2 * 729)
def _concluded(on: bool, row: int, column: int, digit: int) -> Literal:
    return code_literal(from_triple((row, column, digit)), on)


def conclusions(step: Step) -> list[Literal]:
    """Return a step's placements, and then its eliminations, as literals."""
    placed = [_concluded(True, *triple) for triple in step.placements]
    return placed + [_concluded(False, *triple) for triple in step.eliminations]


def up_to_a_placement(steps: Iterable[Step]) -> list[Step]:
    """Return steps as far as the first placement, with no round numbers; [] if there is none."""
    taken = []
    for step in steps:
        taken.append(replace(step, round=None))
        if step.placements:
            return taken
    return []
