"""The step record, which every ladder and technique shares."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from fastchain.proofs.candidates import Triple, cell_of, codes_of, digit_of, from_triple
from fastchain.proofs.pattern import Pattern
from fastchain.sudoku.notation import Position


class Literal(NamedTuple):
    """A claim: `digit` (from 0) is in one of `cells` (a bit set), or if not `on`, in none."""

    digit: int
    cells: int
    on: bool

    @property
    def codes(self) -> int:
        """Its candidates, as a set in the form of `candidates.py`."""
        return codes_of(self.digit, self.cells)

    def negated(self) -> "Literal":
        return Literal(self.digit, self.cells, not self.on)


Chain = tuple[Literal, ...]


def backwards(chain: Chain) -> Chain:
    """The contrapositive, which holds over the same links."""
    return tuple(literal.negated() for literal in reversed(chain))


class Move(NamedTuple):
    """A single, as the last of its `group` (see `candidates.py`); or a removal, proved by `net`."""

    literal: Literal
    group: int | None = None
    net: "Net | None" = None


@dataclass(frozen=True)
class Net:
    """An assumption, and the moves by which it leaves the group `emptied` with no candidate.

    In a whip or braid, `left` has the left-linking candidate of each of those groups in turn.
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
    account: str | None = field(default=None, repr=False, compare=False)  # its technique's

    def __str__(self) -> str:
        """A loop, whip or braid in its notation; any other as its technique, proof and effect."""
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
    return Literal(digit_of(code), 1 << cell_of(code), on)


@lru_cache(2 * 729)
def _concluded(on: bool, row: int, column: int, digit: int) -> Literal:
    return code_literal(from_triple((row, column, digit)), on)


def conclusions(step: Step) -> list[Literal]:
    """A step's placements, and then its eliminations."""
    placed = [_concluded(True, *triple) for triple in step.placements]
    return placed + [_concluded(False, *triple) for triple in step.eliminations]
