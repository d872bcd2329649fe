"""`find`: every step of a technique at one position."""

from fastchain.finders.catalogue import Names
from fastchain.formats.read.positions import from_text
from fastchain.grading.find import steps_at
from fastchain.proofs.step import Step
from fastchain.scales.loading import LadderSource
from fastchain.sudoku.notation import parse_position


def find(
    position: str, technique: Names, max_links: int | None = None, ladder: LadderSource = "full"
) -> list[Step]:
    """Every step of a technique, or of a family, at a position.

    The position is one puzzle or grid of pencil marks, in any form that `read` takes from a text.
    Uniqueness techniques find nothing unless it has exactly one solution. A ladder adds its own
    techniques; one of Sudoku Explainer's gives only the step that the program would take.
    """
    return steps_at(
        parse_position(from_text(position), as_drawn=True), technique, max_links, ladder
    )
