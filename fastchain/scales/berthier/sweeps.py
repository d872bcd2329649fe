"""Tries chains on every target of a state."""

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U16, View
from fastchain.machine.views import local
from fastchain.scales.berthier.braids import search_braids
from fastchain.scales.berthier.layouts import ANY_LENGTH
from fastchain.scales.berthier.placing import (
    apply_singles,
    assume,
    empties,
    is_open,
    list_targets,
    rounds_for,
    take_out,
)
from fastchain.scales.berthier.whips import search_whips

_BOUNDED = 3
_SHORT = 2


@inline
def has_chain(search: View, state: View, target: int, length: int, whips: bool) -> bool:
    """Whether a whip or braid of at most some length removes a target."""
    if length == 1:
        return empties(search, state, target)
    if search.safe[target] == search.clock:
        return False
    if length >= _BOUNDED:
        is_refuted, placed, end = assume(search, state, search.spare, target, rounds_for(length))
        if not is_refuted:
            if placed == end:  # a standstill, so nothing in it leads further
                for index in range(end):
                    search.safe[search.queue[index]] = search.clock
            return False
        if not whips and (placed <= length or length == ANY_LENGTH):
            return True
    if whips:
        return search_whips(search, state, target, length)
    return search_braids(search, state, target, length)


@kernel
def all_targets(search: View, state: View, length: int, whips: bool, targets: View) -> int:
    """Write every candidate that a chain removes from this very state. Returns how many."""
    removed = 0
    search.clock += 1
    for index in range(list_targets(search, state, True, targets)):
        target = targets[removed] = targets[index]
        removed += has_chain(search, state, target, length, whips)
    return removed


@kernel
def sweep(search: View, state: View, length: int, spared: bool) -> bool:
    """Apply braids as they are found, with singles, until a whole lap of the targets is idle.

    Returns False on a contradiction.
    """
    targets = local(U16, 729)
    listed = list_targets(search, state, spared, targets)
    index, idle = 0, 0
    search.clock += 1
    while idle < listed:
        target = targets[index]
        index, idle = index + 1 if index + 1 < listed else 0, idle + 1
        if is_open(search, state, target) and has_chain(search, state, target, length, False):
            take_out(search, state, target)
            if not apply_singles(search, state):
                return False
            idle = 1
    return True


@kernel
def apply_braids(search: View, state: View, length: int) -> bool:
    """The same inside a trial, where short braids often end it before the long ones are needed."""
    if length != ANY_LENGTH:
        for shorter in range(1, length - _SHORT + 1):
            if not sweep(search, state, shorter, False):
                return False
    return sweep(search, state, length, False)
