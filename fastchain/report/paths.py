"""Paths and lists of steps as plain text."""

from fastchain.errors import escaped
from fastchain.proofs.step import Step
from fastchain.report.describing import joined, paragraph
from fastchain.report.names import rating_name
from fastchain.scales.path import Path


def verdict(path: Path) -> str:
    """How the climb ended, in a sentence."""
    rounds = len(path.rounds)
    taken = f"{rounds} {path.ladder.turn}{'s' * (rounds != 1)}"
    if path.hardest:
        rating = rating_name(path.rating)
        return f"Solved in {taken}: rating {rating} ({path.band}), by {path.hardest}."
    if path.status == "solved":
        return "Solved already: no cell is open."
    left = f"with {81 - path.end.placed.bit_count()} cells open"
    if path.status == "stuck":
        return f"Stuck after {taken}, {left}: {path.note or 'no rung applies'}."
    limit = rating_name(path.ladder.shown(path.ladder.limit / 10))
    return f"Stopped after {taken}, {left}: the rating is over {limit}."


def _lines(steps: list[Step], notation: str) -> list[str]:
    return [f"  {line}" for step in joined(steps) for line in paragraph(step, notation)]


def path_text(path: Path, notation: str) -> str:
    lines = [path.puzzle, escaped(f"Ladder {path.ladder.name}, version {path.ladder.version}"), ""]
    for steps in path.rounds:
        last_step = steps[-1]  # where they differ in rating, the highest
        lines.append(f"{last_step.round}. {last_step.technique} ({rating_name(last_step.rating)})")
        lines += _lines(steps, notation)
    end = path.end
    last = "".join(str(mask.bit_length()) for mask in end.marks) if path.status == "solved" else end
    return "\n".join([*lines, "", verdict(path), last])


def steps_text(steps: list[Step], notation: str) -> str:
    lines = []
    for number, step in enumerate(joined(steps), 1):
        lines += [f"{number}. {step.technique}", *_lines([step], notation)]
    return "\n".join(lines)
