"""Steps and solve paths as text, from the explanation that each step's technique names."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from fastchain.errors import escaped
from fastchain.finders.catalogue import select
from fastchain.proofs.step import Step
from fastchain.render.explanations.explanation import Explanation
from fastchain.render.names import effect, plural, rating_name, title_of
from fastchain.render.notation import check_notation
from fastchain.scales.path import Path

_SINGLES = {technique.name for technique in select("singles")}
_LOOP, _PLAIN = "chains:loop", "explanation:plain"


def _explanation_name(step: Step) -> str:
    """Return the `module:function` that explains a step: the plain one if it has no proof."""
    if step.explanation and (step.pattern.parts or step.chains or step.net):
        return step.explanation
    return _PLAIN


def is_loop(step: Step) -> bool:
    return _explanation_name(step) == _LOOP


@cache
def _explanation_function(name: str) -> Callable[..., Explanation]:
    return pkgutil.resolve_name(f"fastchain.render.explanations.{name}")


def describe(step: Step, notation: str = "nice-loop") -> Explanation:
    """Return a step's explanation, with the effect added to its proof."""
    check_notation(notation)
    explain = _explanation_function(_explanation_name(step))
    explanation = explain(step, notation) if step.chains else explain(step)
    if not (is_loop(step) or explanation.is_whole):
        explanation.proof = (
            f"{explanation.proof} => {effect(step)}" if explanation.proof else effect(step)
        )
    return explanation


def step_text(step: Step) -> str:
    explanation = describe(step)
    if is_loop(step) or explanation.is_whole:
        return explanation.proof
    return "\n  ".join([f"{step.technique}: {explanation.proof}", *explanation.lines])


def joined(steps: Iterable[Step]) -> list[Step]:
    """Merge consecutive steps that come from the same continuous loop, to show the loop once."""
    shown: list[Step] = []
    for step in steps:
        if shown and is_loop(step) and replace(shown[-1], eliminations=step.eliminations) == step:
            step = replace(step, eliminations=shown.pop().eliminations + step.eliminations)
        shown.append(step)
    return shown


def paragraph(step: Step, notation: str) -> list[str]:
    """Return a step's proof, and the rest of its explanation indented below."""
    explanation = describe(step, notation)
    return [
        explanation.proof,
        *(f"  {line}" for line in (explanation.reason, *explanation.lines) if line),
    ]


def counted(steps: Sequence[Step]) -> str:
    """Say how many steps there are, and how many of them are not singles."""
    beyond = sum(step.technique not in _SINGLES for step in steps)
    return f"{len(steps)} {plural('step', len(steps))} ({beyond or 'none'} beyond singles)"


def verdict(path: Path, for_players: bool = False) -> str:
    """Say in a sentence how a path ended. For players it speaks of steps, and uses titles."""
    rounds = len(path.rounds)
    taken = f"{rounds} {plural(path.ladder.turn, rounds)}"
    reason = "no rung applies"
    if for_players or path.is_short:
        taken, reason = counted(joined(path.steps)), "these techniques lead no further"
    if path.hardest:
        rating = f"rating {rating_name(path.rating)} ({path.band})"
        if path.is_short:  # it may do without the technique that gave the rating
            return f"Solved in {taken}: {rating}."
        hardest = title_of(path.hardest) if for_players else path.hardest
        return f"Solved in {taken}: {rating}, by {hardest}."
    if path.status == "solved":
        return "Solved already: no cell is open."
    left = f"with {81 - path.end.placed.bit_count()} cells open"
    if path.status == "stuck":
        return f"Stuck after {taken}, {left}: {path.note or reason}."
    limit = rating_name(path.ladder.scores["rating"].shown(path.ladder.limit / 10))
    return f"Stopped after {taken}, {left}: the rating is over {limit}."


def _lines(steps: list[Step], notation: str) -> list[str]:
    return [f"  {line}" for step in joined(steps) for line in paragraph(step, notation)]


def path_text(path: Path, notation: str) -> str:
    lines = [path.puzzle, escaped(f"Ladder {path.ladder.name}, version {path.ladder.version}"), ""]
    for steps in path.rounds:
        last_step = steps[-1]  # a round's last step has its highest rating
        names = ", ".join(dict.fromkeys(step.technique for step in steps))
        lines.append(f"{last_step.round}. {names} ({rating_name(last_step.rating)})")
        lines += _lines(steps, notation)
    end = path.end
    last = "".join(str(mask.bit_length()) for mask in end.marks) if path.status == "solved" else end
    return "\n".join([*lines, "", verdict(path), last])


def steps_text(steps: list[Step], notation: str) -> str:
    lines = []
    for number, step in enumerate(joined(steps), 1):
        lines += [f"{number}. {step.technique}", *_lines([step], notation)]
    return "\n".join(lines)
