"""The driver that only solves."""

from fastchain.finders.layouts import FINDINGS
from fastchain.machine.jit import entry
from fastchain.machine.layout import View, array
from fastchain.machine.views import local, view_as
from fastchain.scales.driving import claim, marks_of, settle_validity
from fastchain.scales.layouts import JOB
from fastchain.scales.solving.scale import Solving
from fastchain.sudoku.layouts import GRIDS, MARKS
from fastchain.sudoku.position import read_row

_RESULTS, _SHARE = array(Solving.result, 0), 64


@entry(JOB, FINDINGS)
def solve(job: View, found: View) -> None:
    """Solve rows of a job until none is left to claim."""
    marks, first = local(MARKS), claim(job, _SHARE)
    while first < job.count and not job.cancelled:
        for row in range(first, min(first + _SHARE, job.count)):
            result = view_as(job.results, _RESULTS)[row]
            read_row(view_as(job.givens, GRIDS)[row], marks_of(job, row), marks)
            result.status = settle_validity(job, marks, result.solution)
        first = claim(job, _SHARE)
