"""Sue de Coq: two locked sets that overlap in the crossing of a line and a box."""

from fastchain.finders.patterns.cell_sets import CELL_SETS, list_sets
from fastchain.finders.reporting import conclude, eliminate_digits, finder
from fastchain.machine.jit import kernel
from fastchain.machine.layout import U8, View, table
from fastchain.machine.vectors import count
from fastchain.machine.views import local
from fastchain.sudoku.geometry import BOXES, CELLS_OF, HOUSE, HOUSES_OF, Cells

# [line]: the three boxes that it crosses
_CROSSED = table(U8, [sorted({HOUSES_OF[cell][2] for cell in line}) for line in CELLS_OF[:BOXES]])


@kernel
def _surplus(cells: Cells, held: int, digits: int) -> int:
    """How many of the core's digits some cells must take, for want of others."""
    return count(cells) - count(held & ~digits)


@kernel
def _wings(position: View, house: int, core: Cells, digits: int, wings: View) -> int:
    """List the sets of a house's other cells that must take some of the core's digits."""
    kept = 0
    for index in range(1, list_sets(position, position.open & HOUSE[house] & ~core, wings)):
        cells, held = wings.cells[index], wings.digits[index]
        wings.cells[kept], wings.digits[kept] = cells, held
        kept += (_surplus(cells, held, digits) > 0) & (digits & ~held != 0)
    return kept


@kernel
def _complete(position: View, found: View, line: int, box: int, core: Cells, digits: int) -> None:
    """Find the wings that go with some cells of a crossing, which have these digits."""
    in_line, in_box = local(CELL_SETS), local(CELL_SETS)
    line_wings = _wings(position, line, core, digits, in_line)
    box_wings = _wings(position, box, core, digits, in_box) if line_wings else 0
    for first in range(line_wings):
        line_cells, line_held = in_line.cells[first], in_line.digits[first]
        lacking = count(digits) - count(core) - _surplus(line_cells, line_held, digits)
        for second in range(box_wings if lacking > 0 else 0):
            box_cells, box_held = in_box.cells[second], in_box.digits[second]
            if line_held & box_held & digits or line_cells & box_cells:
                continue
            if _surplus(box_cells, box_held, digits) == lacking:
                line_digits, box_digits = (
                    line_held | digits & ~box_held,
                    box_held | digits & ~line_held,
                )
                eliminate_digits(position, found, line_digits, HOUSE[line] & ~core & ~line_cells)
                eliminate_digits(position, found, box_digits, HOUSE[box] & ~core & ~box_cells)
                conclude(
                    found,
                    digits=digits,
                    core=core,
                    line_wing=line_cells,
                    box_wing=box_cells,
                    line=1 << line,
                    box=1 << box,
                    box_wing_in_crossing=count(box_cells & HOUSE[line]),
                )


@finder
def sue_de_coq(position: View, found: View, bound: int) -> None:
    """Two or three cells where a line crosses a box, the core, have at least two more candidates
    than cells. Add a wing of other cells from the line and a wing from the box. Each wing has more
    cells than digits from outside the core, and no digit of the core is in both.

    Count the core's digits once, and each wing's further digits once for that wing. No digit can be
    used more often than it is counted, so if the count equals the number of cells, all are needed.
    The line wing's digits leave the rest of the line, the box wing's leave the rest of the box, and
    the core's remaining digits leave both.

    Pattern: the `core` with its `digits`, the `line_wing` and the `box_wing`, their `line` and
    `box`, and the number of cells of the `box_wing_in_crossing`.
    """
    cores = local(CELL_SETS)
    for line in range(BOXES):
        for third in range(3):
            box = _CROSSED[line][third]
            crossing = position.open & HOUSE[line] & HOUSE[box]
            if count(crossing) < 2 or not found.changed_houses & (1 << line | 1 << box):
                continue
            for index in range(list_sets(position, crossing, cores)):
                core, digits = cores.cells[index], cores.digits[index]
                if 2 <= count(core) <= count(digits) - 2:
                    _complete(position, found, line, box, core, digits)
