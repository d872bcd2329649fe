"""Carries the outlook of static inner chains over from one step to the next.

A step only removes candidates, so each lane still turns off all that it did, and one that had
already turned those off is closed as it stands. That saves a seventh of an extreme puzzle's time.
An outlook that started with too much would only bound less, so no result rests on this.
"""

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import I64, LANES, U16, View, array, record
from fastchain.machine.vectors import has
from fastchain.machine.views import clear, local, view_as
from fastchain.scales.explainer.finders.graph import BATCHES, ROOM, lane
from fastchain.scales.explainer.finders.outlook import SETS, turn_over
from fastchain.sudoku.geometry import NO_LANES

_MEMORY = record(size=I64, code=array(U16, ROOM), clashing=array(LANES, BATCHES), struck=SETS)


@kernel
def remember(found: View, outlook: View, graph: View) -> None:
    memory = view_as(found.outlook, _MEMORY)
    memory.size, memory.code, memory.clashing = graph.size, graph.code, outlook.clashing
    for batch in range(graph.batches):
        for hypothesis in range(graph.size):
            memory.struck[batch][hypothesis] = outlook.struck[batch][hypothesis]


@inline
def _renumber(memory: View, graph: View, before: View, gone: View) -> bool:
    """Find each candidate's number in the memory, and those that have gone. False if one is new."""
    clear(gone)
    matched = 0
    for old in range(memory.size):
        if matched < graph.size and memory.code[old] == graph.code[matched]:
            before[matched] = old
            matched += 1
        else:
            gone[old >> 8] |= lane(old & 255, 0)
    return matched == graph.size


@kernel
def recall(found: View, outlook: View, graph: View, unsettled: View) -> None:
    """Add what is remembered to a new outlook, and take the lanes that are closed from a set."""
    memory, before, gone = view_as(found.outlook, _MEMORY), local(U16, ROOM), local(LANES, BATCHES)
    if not _renumber(memory, graph, before, gone):
        return
    batches, columns = memory.size + 255 >> 8, local(SETS)
    for hypothesis in range(graph.size):
        old, missed = before[hypothesis], NO_LANES
        for batch in range(batches):
            outlook.struck[batch][hypothesis] = memory.struck[batch][old]
            missed |= gone[batch] & ~memory.struck[batch][old]
        if has(memory.clashing[old >> 8], old & 255):
            outlook.clashing[hypothesis >> 8] |= lane(hypothesis & 255, 0)
        if not missed:
            unsettled[hypothesis >> 8] ^= lane(hypothesis & 255, 0)
    for batch in range(batches):
        for hypothesis in range(graph.size, 256 * batches):
            outlook.struck[batch][hypothesis] = NO_LANES
    turn_over(batches, outlook.struck, columns)
    for batch in range(graph.batches):
        for candidate in range(graph.size):
            outlook.off[batch][candidate] |= columns[batch][before[candidate]]
