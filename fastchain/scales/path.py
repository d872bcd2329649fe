"""A solve path, with the grade that it gave."""

from dataclasses import dataclass
from itertools import groupby

from fastchain.proofs.candidates import RIVALS, live, lowest, members, union
from fastchain.proofs.step import Step, as_literal
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import Position, parse_position


@dataclass(frozen=True)
class Path:
    """`rating`, `band` and `hardest` are None unless the puzzle was solved."""

    puzzle: str
    ladder: Scale
    status: str
    rating: float | None
    band: str | None
    hardest: str | None
    steps: list[Step]

    @property
    def rounds(self) -> list[list[Step]]:
        return [list(steps) for _, steps in groupby(self.steps, lambda step: step.round)]

    @property
    def end(self) -> Position:
        """The position after the last round."""
        if not self.steps:
            return parse_position(self.puzzle)
        last = self.rounds[-1]
        position = last[0].position
        placed = [lowest(as_literal(c, True).codes) for step in last for c in step.placements]
        gone = union(as_literal(c, False).codes for step in last for c in step.eliminations)
        marks = list(position.marks)
        for code in members((gone | union(RIVALS[code] for code in placed)) & live(position)):
            marks[code % 81] ^= 1 << code // 81
        filled = position.placed | union(1 << code % 81 for code in placed)
        return Position(marks, filled, position.given, position.from_candidates)
