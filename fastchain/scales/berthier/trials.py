"""Trial and error: place a candidate in a copy, apply some rules, and see if that refutes it.

The rules are a `depth` of further trials, with braids of at most some `length` in the innermost.
Braids of any length are one more depth with singles alone. The order of removals never matters.
"""

from fastchain.machine.jit import inline, kernel
from fastchain.machine.layout import U16, View
from fastchain.machine.vectors import count
from fastchain.machine.views import local
from fastchain.scales.berthier.fields import NOTHING
from fastchain.scales.berthier.layouts import ANY_LENGTH, PROBE
from fastchain.scales.berthier.placing import (
    apply_singles,
    assume,
    bit_of,
    copy_state,
    is_open,
    is_stopped,
    list_targets,
    rounds_for,
    take_out,
)
from fastchain.scales.berthier.sweeps import apply_braids, sweep

_HOPE = 4
_NOT_BEGUN, _FAILED = -1, -2


@inline
def _strength(depth: int, length: int) -> int:
    """Rules of greater strength do all that the lesser do. Singles alone have 0."""
    return depth * ANY_LENGTH + length


@kernel
def begin_trials(search: View, frame: int) -> None:
    """Forget the trials at a level of nesting, before they are made on an unrelated state."""
    trials = search.trials[frame]
    for candidate in range(search.candidates):
        trials.stalled[candidate] = _NOT_BEGUN


@kernel
def _catch_up(search: View, trials: View, state: View, target: int) -> bool:
    """Bring a trial up to date with the state that it was made on. False if singles refute it."""
    trial = trials.states[target]
    if trials.stalled[target] == _FAILED:
        return False
    if trials.stalled[target] == _NOT_BEGUN:
        trials.stalled[target] = 0
        return not assume(search, state, trial, target, rounds_for(ANY_LENGTH))[0]
    lost = NOTHING
    for chunk in range(search.width):
        lost |= trial.live[chunk] & ~state.live[chunk]
        trial.live[chunk] &= state.live[chunk]
    if not lost:
        return True
    trials.stalled[target] = 0
    return apply_singles(search, trial)


@kernel
def _order(search: View, trials: View, state: View, spared: bool) -> int:
    """List the targets, those first whose trials leave least. They are the likeliest to fail."""
    targets, order = local(U16, 729), trials.order
    listed = list_targets(search, state, spared, targets)
    for index in range(listed):
        target, left = targets[index], 0
        if _catch_up(search, trials, state, target):
            for chunk in range(search.width):
                left += count(trials.states[target].live[chunk])
        else:
            trials.stalled[target] = _FAILED
        trials.safe[target], key, at = 0, left << 16 | target, index
        while at and order[at - 1] > key:
            order[at] = order[at - 1]
            at -= 1
        order[at] = key
    return listed


@kernel
def _mark_safe(search: View, trials: View, trial: View, stamp: int) -> None:
    """What a surviving trial has placed would survive a trial of its own."""
    for candidate in range(search.candidates):
        is_placed = bit_of(trial.live, search.home[candidate]) & ~is_open(search, trial, candidate)
        trials.safe[candidate] = stamp if is_placed else trials.safe[candidate]


@kernel
def apply_trials(search: View, frame: int, state: View, depth: int, length: int) -> bool:
    """Apply the rules until nothing changes. Returns False on a contradiction.

    The state has had the rules of every lesser depth. If `spared`, the solution prunes.
    """
    spared, below = frame <= PROBE, max(frame, PROBE) + 1
    if not depth:
        return sweep(search, state, length, True) if spared else apply_braids(search, state, length)
    trials, strength = search.trials[frame], _strength(depth - 1, length)
    is_idle, removals = False, 1
    while not is_idle:
        is_idle = True
        for index in range(_order(search, trials, state, spared)):
            target = trials.order[index] & 0xFFFF
            if trials.safe[target] == removals or not is_open(search, state, target):
                continue
            if is_stopped(search):
                return True
            trial = trials.states[target]
            survives = _catch_up(search, trials, state, target)
            if (
                survives
                and depth == 1
                and _HOPE <= length < ANY_LENGTH
                and trials.stalled[target] < strength
            ):
                copy_state(search, search.hope, trial)
                if sweep(search, search.hope, ANY_LENGTH, False):
                    trials.stalled[target] = ANY_LENGTH
            if survives and trials.stalled[target] < strength:
                if depth > 1:
                    begin_trials(search, below)
                for inner in range(trials.stalled[target] // ANY_LENGTH, depth):
                    bound = length if inner == depth - 1 else ANY_LENGTH
                    survives = survives and apply_trials(search, below, trial, inner, bound)
                trials.stalled[target] = strength
            if survives:
                _mark_safe(search, trials, trial, removals)
                continue
            take_out(search, state, target)
            if not apply_singles(search, state):
                return False
            is_idle, removals = False, removals + 1
    return True
