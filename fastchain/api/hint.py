"""`hint`: what a player has got wrong, or else the steps to the next digit on their board."""

import json
from dataclasses import dataclass, field
from typing import Any, Unpack

from fastchain.api.step import Step, public_steps
from fastchain.errors import FastchainError, UnsoundStepError, naming
from fastchain.io.read.in_memory import as_puzzles
from fastchain.io.read.positions import from_argument, read_digits, read_marks, whole_game
from fastchain.io.write.outputs import check_not_input, write_output
from fastchain.proofs.board import solve
from fastchain.proofs.candidates import Triple
from fastchain.proofs.layouts import PATH_ENTRIES
from fastchain.render.names import rating_name
from fastchain.render.step_text import paragraph
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Scale
from fastchain.sudoku.geometry import ALL_DIGITS, bit_set
from fastchain.sudoku.notation import Position, from_givens
from fastchain.system.interrupts import interruptible


@dataclass(frozen=True)
class Hint:
    """A player's mistakes, or the way to a digit. A candidate is (row, column, digit), from 1.

    `wrong` has the entries that are not the solution's, and `erased` the true digits that a cell's
    marks lack. `steps` lead to the next placement, which is the last of them. There are none if
    there is a mistake, no cell is open, or the ladder cannot place a digit.
    """

    wrong: list[Triple]
    erased: list[Triple]
    steps: list[Step] = field(default_factory=list)
    solved: bool = False

    @property
    def step(self) -> Step | None:
        """The first of the steps."""
        return self.steps[0] if self.steps else None

    @property
    def mistakes(self) -> list[Triple]:
        return sorted(self.wrong + self.erased)

    def to_dict(self, notation: str = "nice-loop") -> dict[str, Any]:
        """Return the hint as `fastchain hint --json` writes it."""
        lists = {
            name: [*map(list, getattr(self, name))] for name in ("mistakes", "wrong", "erased")
        }
        steps = [step.to_dict(notation) for step in self.steps]
        return lists | {"step": steps[0] if steps else None, "steps": steps, "solved": self.solved}

    def to_text(self, notation: str = "nice-loop") -> str:
        lines = [
            f"r{row}c{column}: the entry {digit} is wrong"
            if (row, column, digit) in self.wrong
            else f"r{row}c{column}: the marks lack {digit}, which is its digit"
            for row, column, digit in self.mistakes
        ]
        for step in self.steps:
            lines.append(f"{step.technique} ({rating_name(step.rating)})")
            lines += [f"  {line}" for line in paragraph(step, notation)]
        return "\n".join(lines) or (
            "Solved: no cell is open." if self.solved else "These techniques lead to no digit."
        )

    __str__ = to_text


def _solution(givens: list[int]) -> list[int]:
    solutions, solution = solve(from_givens(givens))
    if solutions != 1:
        reason = as_puzzles(givens).conflict(0) or "no solution"
        raise FastchainError("several solutions" if solutions else reason)
    return solution


def _candidate(cell: int, digit: int) -> Triple:
    return cell // 9 + 1, cell % 9 + 1, digit


def _check(step: Step, solution: list[int]) -> Step:
    true = {_candidate(*pair) for pair in enumerate(solution)}
    if not true.issuperset(step.placements) or not true.isdisjoint(step.eliminations):
        raise UnsoundStepError(
            f"{step.technique} made a step that contradicts the solution at {step.position}"
        )
    return step


def _hint(ladder: Scale, givens: Any, entries: Any, marks: Any) -> Hint:
    load_kernels(ladder, others=[*PATH_ENTRIES, *ladder.hint_kernels()])
    with naming("the givens"):
        if marks is None and (game := whole_game(givens)):
            givens, marks = game[0], givens
        solution = _solution(clues := read_digits(givens))
    with naming("the marks"):
        masks = [0] * 81 if marks is None else read_marks(marks)
        game = whole_game(marks)
    with naming("the entries"):
        entered = clues if entries is None else read_digits(entries)
    if game:
        entered = [entry or placed for entry, placed in zip(entered, game[1], strict=True)]
    wrong, erased = [], []
    for cell, true in enumerate(solution):
        if entered[cell] not in (0, true):
            wrong.append(_candidate(cell, entered[cell]))
        elif not (entered[cell] or clues[cell] or (masks[cell] or ALL_DIGITS) >> true - 1 & 1):
            erased.append(_candidate(cell, true))
    digits = [clue or entry for clue, entry in zip(clues, entered, strict=True)]
    if wrong or erased or all(digits):
        return Hint(wrong, erased, solved=not wrong and not erased)
    plain = from_givens(digits).marks
    kept = [p if d else p & (m or ALL_DIGITS) for p, m, d in zip(plain, masks, digits, strict=True)]
    placed, given = (bit_set(c for c in range(81) if grid[c]) for grid in (digits, clues))
    steps = interruptible(ladder.hint_steps)(Position(kept, placed, given))
    return Hint([], [], [_check(step, solution) for step in public_steps(steps)])


def hint(
    givens: Any,
    entries: Any = None,
    marks: Any = None,
    *,
    ladder: LadderSource = "standard",
    **options: Unpack[LadderOptions],
) -> Hint:
    """Return a player's mistakes, or if there is none, the steps to the next digit on their board.

    `givens` and `entries` are each one grid, as `grade` takes it; the entries may repeat the
    givens. `marks` is 729 characters, 81 masks, or a list with each cell's digits. A cell without
    marks has all its candidates, and one with a single mark is still open. A position that
    fastchain wrote may stand for all three.
    """
    return _hint(load(ladder, **options), givens, entries, marks)


def write_hint(
    givens: str,
    entries: str | None,
    marks: str | None,
    *,
    output: str | None,
    form: str,
    notation: str,
    encoding: str | None,
    **options: Any,
) -> None:
    """Write a hint as `fastchain hint` does: as text or json."""
    parts: list[str | None] = []
    for name, given in (("givens", givens), ("entries", entries), ("marks", marks)):
        check_not_input(output, [given] if given else [])
        with naming(f"the {name}"):
            parts.append(from_argument(given, encoding) if given else None)
    found = hint(*parts, **options)
    text = json.dumps(found.to_dict(notation)) if form == "json" else found.to_text(notation)
    write_output(output, text)
