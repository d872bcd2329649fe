"""Where a player should look for a step, in words that do not give it away."""

from fastchain.proofs.candidates import HOUSES, cells_of, houses_with, members, union
from fastchain.proofs.step import Step, conclusions
from fastchain.render.explanations.explanation import Explanation
from fastchain.sudoku.geometry import BOXES, house_name

_MOST_BOXES = 4  # more would be most of the grid


def _around(cells: int) -> list[int]:
    """Return one house that holds some cells, a box if there is one, or else all their boxes."""
    return houses_with(cells)[-1:] or [box for box in range(BOXES, 27) if HOUSES[box] & cells]


def region(step: Step, explanation: Explanation) -> list[str]:
    """Return the names of the houses in which a step's pattern lies.

    For a pattern that is spread over most of the grid, they are those of its conclusion.
    """
    if not (houses := [*members(explanation.houses or explanation.covers)]):
        linked = (link.start | link.end for link in explanation.links)
        codes = union([*linked, *explanation.marks.values()])
        cells = cells_of(codes) | union(explanation.areas.values())
        if not cells or len(houses := _around(cells)) > _MOST_BOXES:
            houses = _around(union(literal.cells for literal in conclusions(step)))
    return list(map(house_name, houses))
