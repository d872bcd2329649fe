"""The step record, which every ladder and technique shares."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fastchain.proofs.candidates import members
from fastchain.sudoku.notation import Position

Candidate = tuple[int, int, int]  # row, column, digit, each from 1


class Literal(NamedTuple):
    """A claim: `digit` (from 0) is in one of `cells` (a bit set), or if not `on`, in none."""

    digit: int
    cells: int
    on: bool

    @property
    def codes(self) -> int:
        """Its candidates, as a set in the form of `bits.py`."""
        return self.cells << 81 * self.digit

    def negated(self) -> "Literal":
        return Literal(self.digit, self.cells, not self.on)


Chain = tuple[Literal, ...]


def backwards(chain: Chain) -> Chain:
    """The contrapositive, which holds over the same links."""
    return tuple(literal.negated() for literal in reversed(chain))


@dataclass(frozen=True)
class Pattern:
    """What a finder passed to `conclude`, as bit sets. Its docstring gives the fields' meaning."""

    digits: int = 0
    cells: int = 0
    others: int = 0
    base: int = 0
    cover: int = 0
    variant: int = 0


class Move(NamedTuple):
    """A single, as the last of its `group` (see `bits.py`); or a removal, which `net` proves."""

    literal: Literal
    group: int | None = None
    net: "Net | None" = None


@dataclass(frozen=True)
class Net:
    """An assumption, and the moves by which it leaves the group `emptied` with no candidate."""

    assumption: Literal
    moves: tuple[Move, ...]
    emptied: int


@dataclass(frozen=True)
class Step:
    """A deduction. `position` is the position as its round began.

    Its proof is a `pattern`, a `net`, or `chains`: each runs from a hypothesis to what follows
    from it, and a continuous loop ends with its first literal again.
    """

    technique: str
    eliminations: list[Candidate]
    placements: list[Candidate]
    position: Position = field(repr=False)
    pattern: Pattern = field(default=Pattern(), repr=False)
    round: int | None = None
    rating: float | None = None
    chains: tuple[Chain, ...] = field(default=(), repr=False)
    net: Net | None = field(default=None, repr=False)

    def __str__(self) -> str:
        """A loop in nice loop notation; anything else as its technique, proof and effect."""
        return _report().step_text(self)

    def to_dict(self, notation: str = "nice-loop") -> dict:
        """The step as `fastchain find --json` writes it."""
        return _report().step_record(self, notation)

    def to_svg(self, notation: str = "nice-loop") -> str:
        """The step drawn on its pencil-mark grid."""
        return _report().sheet(self.position, [self], notation)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def _report() -> Any:
    """A step prints and draws itself, so this is the package's one import from a layer above."""
    from fastchain.report import one_step

    return one_step


def code_literal(code: int, on: bool) -> Literal:
    return Literal(code // 81, 1 << code % 81, on)


def as_candidate(digit: int, cell: int) -> Candidate:
    return cell // 9 + 1, cell % 9 + 1, digit + 1


def as_literal(candidate: Candidate, on: bool) -> Literal:
    row, column, digit = candidate
    return Literal(digit - 1, 1 << 9 * row + column - 10, on)


def candidates(planes: np.ndarray) -> list[Candidate]:
    """The members of a PLANES array, in order."""
    bits = int.from_bytes(planes.astype("<i8").tobytes(), "little")
    return sorted(as_candidate(*divmod(bit, 8 * planes[0].nbytes)) for bit in members(bits))
