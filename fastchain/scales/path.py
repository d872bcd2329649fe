"""A solve path, with the grade that it gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from fastchain.proofs.candidates import RIVALS, after, live, lowest, union
from fastchain.proofs.rounds import PathSegment, Rounds, steps_in
from fastchain.proofs.step import Step, conclusions
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import Position


@dataclass(frozen=True)
class Path:
    """A puzzle's steps and grade. `rating`, `band` and `hardest` are None unless it was solved.

    `note` is what the scale has to say, such as why it is stuck.
    """

    puzzle: str
    ladder: Scale
    status: str
    rating: float | None
    band: str | None
    hardest: str | None
    segments: Sequence[PathSegment]
    note: str = ""
    is_short: bool = False

    @cached_property
    def steps(self) -> list[Step]:
        return steps_in(self.segments)

    @property
    def rounds(self) -> list[list[Step]]:
        return [list(steps) for _, steps in groupby(self.steps, lambda step: step.round)]

    @property
    def end(self) -> Position:
        """The position after the last round."""
        if not self.segments:
            return self.ladder.start(self.puzzle)
        if isinstance(singles := self.segments[-1], Rounds):
            return singles.position(-1)
        last = self.rounds[-1]
        position, made = last[0].position, [each for step in last for each in conclusions(step)]
        placed = union(literal.codes for literal in made if literal.on)
        gone = union(RIVALS[lowest(each.codes)] if each.on else each.codes for each in made)
        return after(position, gone & live(position), placed)
