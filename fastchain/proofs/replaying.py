"""Takes rounds of singles again, and keeps their steps. Five in six of a path's are those."""

from fastchain.finders.layouts import FINDER, FINDINGS
from fastchain.machine.jit import entry
from fastchain.machine.layout import I64, View
from fastchain.machine.views import address_of, call, clear, copy, local
from fastchain.proofs.layouts import ROOM, TRAIL
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES, NO_CELLS
from fastchain.sudoku.layouts import PLANES, POSITION
from fastchain.sudoku.position import apply, write_marks


@entry(POSITION, FINDINGS, TRAIL, I64, result=I64)
def take_singles(position: View, found: View, trail: View, rounds: int) -> int:
    """Make the trail's first calls, and return how many steps there are. None is there twice."""
    placed, kept = local(PLANES), 0
    clear(found.remove)
    clear(found.place)
    for number in range(rounds + 1):
        write_marks(position, trail.marks[number])
        trail.open[number] = position.open
        if number == rounds:
            break
        found.changed_digits, found.changed_houses = ALL_DIGITS, ALL_HOUSES
        found.log, found.log_room, found.log_count = address_of(trail.steps[kept]), ROOM, 0
        found.clock += 1
        call(trail.calls[number][0], FINDER, (position, found, trail.calls[number][1]))
        clear(placed)
        for index in range(kept, kept + found.log_count):
            step, news = trail.steps[index], NO_CELLS
            for digit in range(9):
                news |= step.place[digit] & ~placed[digit]
                placed[digit] |= step.place[digit]
            if news:
                if index != kept:
                    copy(trail.steps[kept], step)
                trail.rounds[kept] = number
                kept += 1
        apply(position, found.remove, placed)
    found.log = 0
    return kept
