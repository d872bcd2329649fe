"""`find`: every step of a technique at one position."""

import json
from collections.abc import Callable, Mapping
from functools import partial

from fastchain.api.listed import Listed
from fastchain.api.step import Step, public_steps
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import ALL_CLUSTERS, Names, Technique, select
from fastchain.io.read.positions import from_argument, from_text
from fastchain.io.write.outputs import check_not_input, write_output
from fastchain.jit import native
from fastchain.proofs import step as proofs
from fastchain.proofs.board import Board, solve
from fastchain.proofs.finder_steps import find_steps
from fastchain.render.json_records import steps_record
from fastchain.render.step_text import joined, steps_text
from fastchain.scales.ladder import check_links
from fastchain.scales.lookup import LadderSource, findable, load
from fastchain.scales.scale import Scale
from fastchain.sudoku.layouts import SOLVE
from fastchain.sudoku.notation import Position, from_givens, parse_position
from fastchain.system.interrupts import interruptible
from fastchain.system.messages import say


def _steps_at(
    start: Position, names: Names, max_links: int | None = None, ladder: LadderSource = "full"
) -> list[proofs.Step]:
    scale = load(ladder)
    techniques = select(names, (*findable(), *scale.techniques))
    if max_links is not None:
        check_links(max_links)
    searches = {chosen: scale.own_search(chosen) for chosen in techniques}
    native.load([SOLVE, *(chosen.finder for chosen, own in searches.items() if not own)])
    # A helper's thread would make a short search three times as long.
    is_quick = all(chosen.is_quick and not own for chosen, own in searches.items())
    return (_steps if is_quick else interruptible(_steps))(start, searches, max_links, scale)


def _bound(chosen: Technique, max_links: int | None, scale: Scale) -> int:
    if chosen.unit == "bound":  # a user's own has no other than its rungs give
        return [rung.bound for rung in scale.rungs if rung.technique == chosen][-1]
    if chosen.unit == "clusters":
        return ALL_CLUSTERS
    return max_links if max_links and chosen.unit in ("links", "length") else chosen.bound


def _givens_suffice(position: Position) -> bool:
    """Return whether the givens alone have one solution, which edited marks need not have."""
    return solve(from_givens(position.digits(position.given)))[0] == 1


def _steps(
    start: Position,
    searches: Mapping[Technique, Callable | None],
    max_links: int | None,
    scale: Scale,
) -> list[proofs.Step]:
    board, steps = Board(start), []
    for chosen, own in searches.items():
        if chosen.family == "uniqueness" and solve(start)[0] != 1:
            continue
        if chosen.name == "avoidable-rectangle" and not _givens_suffice(start):
            continue
        if own:
            steps += own(start)
        else:
            bound = _bound(chosen, max_links, scale)
            steps += find_steps(board, chosen, bound, start)
    return steps


def find(
    position: str, technique: Names, max_links: int | None = None, ladder: LadderSource = "full"
) -> list[Step]:
    """Return every step of a technique, or of a family, at a position.

    The position is one puzzle or grid of pencil marks, in any form that `read` takes from a text.
    Uniqueness techniques find nothing unless it has exactly one solution. A ladder adds its own
    techniques; one of Sudoku Explainer's gives only the step that the program would take.
    """
    start = parse_position(from_text(position), as_drawn=True)
    steps = _steps_at(start, technique, max_links, ladder)
    return Listed(public_steps(steps), partial(steps_record, start, steps))


def write_steps(
    technique: str,
    position: str,
    ladder: LadderSource,
    *,
    max_links: int | None,
    step: int | None,
    output: str | None,
    form: str,
    notation: str,
    encoding: str | None,
) -> None:
    """Write the steps at a position as `fastchain find` does: as text, json or svg."""
    check_not_input(output, [position])
    start = parse_position(from_argument(position, encoding), as_drawn=True)
    steps = _steps_at(start, technique, max_links, ladder)
    if step is not None:
        listed = joined(steps)
        if not 1 <= step <= len(listed):
            raise FastchainError(f"there is no step {step}: {technique} has {len(listed)} here")
        steps = [listed[step - 1]]
    if not steps:
        say(f"{technique} finds nothing here")
    if form == "json":
        text = json.dumps(steps_record(start, steps, notation))
    elif form == "svg":
        from fastchain.render.pictures import sheet

        text = sheet(start, steps, notation)
    else:
        text = steps_text(steps, notation)
    write_output(output, text)
