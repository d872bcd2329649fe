"""Kernels for every driver: claiming and solving a job's rows, and checking and logging steps."""

from fastchain.finders.layouts import FINDER, Findings
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import U16, View, table
from fastchain.jit.vectors import count, has, members
from fastchain.jit.views import call, clear, fetch_add, local, store, view_as
from fastchain.scales.layouts import (
    ENTRIES,
    LENGTHS,
    MANY_SOLUTIONS,
    MAX_LINKS,
    NO_SOLUTION,
    SOLVED,
    Job,
)
from fastchain.sudoku.geometry import (
    ALL_DIGITS,
    ALL_HOUSES,
    CELL,
    HOUSE_AT,
    HOUSE_MASKS,
    NO_CELLS,
    SPOT_BITS,
)
from fastchain.sudoku.layouts import GRID, GRIDS, MARK_GRIDS, MARKS, Position
from fastchain.sudoku.position import MARKS_OF, constraint_at, read_row, set_up, write_marks
from fastchain.sudoku.solver import count_solutions

EVERYTHING = ALL_DIGITS << 32 | ALL_HOUSES  # all digits and houses changed, as `apply` would say
_NO_MARKS = table(U16, [0] * 81)


@kernel
def claim(job: Job, rows: int) -> int:
    """Claim the next rows for this thread, and return the first, which may lie past the end."""
    return fetch_add(job, 0, rows)


@kernel
def marks_of(job: Job, row: int) -> View:
    """Return a row's pencil marks, or all zeros if the row came as givens."""
    return view_as(job.marks, MARK_GRIDS)[row] if job.marks else _NO_MARKS


@inline
def has_marks(job: Job, row: int) -> bool:
    marks, seen = marks_of(job, row), 0
    for cell in range(81):
        seen |= marks[cell]
    return seen != 0


@kernel
def set_up_row(job: Job, row: int, position: Position) -> None:
    """Set up a row's position. Pencil marks that flag no givens take all placed cells for those."""
    marks = local(MARKS)
    placed, given = read_row(view_as(job.givens, GRIDS)[row], marks_of(job, row), marks)
    set_up(position, marks, placed, given if given else placed)
    position.from_candidates = not given


@inline
def validity(solutions: int) -> int:
    """Return SOLVED for one solution, and otherwise the puzzle's fault."""
    return SOLVED if solutions == 1 else MANY_SOLUTIONS if solutions else NO_SOLUTION


@inline
def settle_validity(job: Job, marks: View, solution: View) -> int:
    """Write the solution, unless the job came with it. Return SOLVED or the puzzle's fault."""
    return validity(1 if job.solved else count_solutions(marks, solution))


@kernel
def check_givens(position: Position, solution: View) -> None:
    """Forget the givens of pencil marks, unless the givens alone have one solution."""
    if not position.from_candidates:
        marks, other = local(MARKS), local(GRID)
        for cell in range(81):
            marks[cell] = MARKS_OF[solution[cell] if has(position.given, cell) else 0]
        position.from_candidates = count_solutions(marks, other) != 1


@kernel
def learn_solution(found: Findings, grid: View, prunes: bool) -> None:
    """Give `found` a puzzle's solution, to check steps and perhaps to let finders prune.

    Set `found.prunes` to False before the next puzzle, and before the driver returns.
    """
    clear(found.solution)
    clear(found.true_spots)
    for cell in range(81):
        digit = grid[cell] - 1
        found.solution[digit] |= CELL[cell]
        found.true_digits[cell], found.true_cells[cell] = 1 << digit, cell
        spots = found.true_spots[digit]
        store(spots, view_as(spots, HOUSE_MASKS) | SPOT_BITS[cell])
        for kind in range(3):
            found.true_cells[constraint_at(digit, HOUSE_AT[cell][kind])] = cell
    found.prunes = prunes


@inline
def start_afresh(found: Findings) -> None:
    """Forget the findings, and the work that finders share, because the position has changed."""
    found.clock += 1
    clear(found.remove)
    clear(found.place)


@inline
def try_rung(rung: View, position: Position, found: Findings, change: int) -> None:
    """Call a rung's finder, and tell it the houses and digits that changed since it last ran."""
    found.changed_houses, found.changed_digits = change & 0xFFFFFFFF, change >> 32
    found.length = 0
    call(rung.finder, FINDER, (position, found, rung.bound))


@kernel
def is_sound(position: Position, found: Findings) -> bool:
    """Return whether the findings touch only live candidates and agree with the solution."""
    wrong = NO_CELLS
    for digit in range(9):
        wrong |= found.remove[digit] & (found.solution[digit] | ~position.places[digit])
        wrong |= found.place[digit] & ~(found.solution[digit] & position.places[digit])
    return not wrong


@kernel
def count_length(job: Job, found: Findings, technique: int) -> bool:
    """Count a loop's length, if the job counts lengths. Return False if it is over MAX_LINKS."""
    if found.length and job.lengths:
        if found.length > MAX_LINKS:
            return False
        fetch_add(view_as(job.lengths, LENGTHS)[technique], found.length, 1)
    return True


@kernel
def log_round(
    job: Job, position: Position, found: Findings, result: View, rung: int, rating: int
) -> None:
    """Append the findings to the job's log in reading order, before they are applied."""
    cells, total = NO_CELLS, 0
    for digit in range(9):
        touched = (found.remove[digit] | found.place[digit]) & position.places[digit]
        cells, total = cells | touched, total + count(touched)
    at = fetch_add(job, 1, total)
    result.logged += 1
    for cell in members(cells):
        for digit in members(position.cells[cell]):
            if has(found.remove[digit] | found.place[digit], cell):
                entry = view_as(job.log, ENTRIES)[at]
                entry.row, entry.round, entry.rating = result.row, result.logged, rating
                entry.rung, entry.length = rung, found.length
                entry.cell, entry.digit, entry.placed = cell, digit, has(found.place[digit], cell)
                at += 1


@kernel
def leave_unsolved(job: Job, row: int, position: Position, result: View) -> None:
    """Record the position at which a valid puzzle was left unsolved."""
    write_marks(position, view_as(job.ends, MARK_GRIDS)[row])
    result.open = count(position.open)
