"""The two ways into the search for a short way: for the rows of a job, and for one position."""

from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry
from fastchain.jit.layout import I64, View, array
from fastchain.jit.views import address_of, copy, view_as
from fastchain.scales.driver_kernels import (
    check_givens,
    claim,
    has_marks,
    learn_solution,
    leave_unsolved,
    set_up_row,
)
from fastchain.scales.layouts import JOB, PLAN, SINGLE, STUCK, Job
from fastchain.scales.short.layouts import RESULT, SEARCH
from fastchain.scales.short.offers import rung_at
from fastchain.scales.short.search import add_singles, shorten
from fastchain.sudoku.layouts import GRID, POSITION, Position

_RESULTS = array(RESULT, 0)


@entry(JOB, FINDINGS)
def count_steps(job: Job, found: Findings) -> None:
    """Rate each row, which is valid and has its solution, by the steps of its short path."""
    search, row = view_as(found.way, SEARCH), claim(job, 1)
    search.plan, search.job, found.overflow = job.plan, address_of(job), False
    while row < job.count and not job.cancelled:
        result = view_as(job.results, _RESULTS)[row]
        set_up_row(job, row, search.start)
        search.goal = 0
        if has_marks(job, row):
            check_givens(search.start, result.solution)
        learn_solution(found, result.solution, not job.thorough)
        shorten(search, found, 0)
        result.status = search.status if search.status or not search.goal else STUCK
        for index in range(search.best.count):
            if rung_at(search, search.best.items[index].rung).kind != SINGLE:
                result.rating += 10
        if search.status:
            result.hardest = rung_at(search, search.culprit).technique
            leave_unsolved(job, row, search.start, result)
        row = claim(job, 1)
    found.prunes = False


@entry(PLAN, POSITION, GRID, FINDINGS, I64, I64)
def find_way(
    plan: View, start: Position, solution: View, found: Findings, goal: int, quick_rungs: int
) -> None:
    """Leave in the SEARCH's `trial` a way to `goal` open cells, or as far as the rungs get."""
    search = view_as(found.way, SEARCH)
    search.plan, search.job, search.goal = address_of(plan), 0, goal
    copy(search.start, start)
    check_givens(search.start, solution)
    learn_solution(found, solution, True)
    shorten(search, found, quick_rungs)
    add_singles(search, found)
    found.prunes = False
