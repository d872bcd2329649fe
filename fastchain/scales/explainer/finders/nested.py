"""Dynamic chains with inner rules.

When a propagation comes to a standstill, the inner rules are tried in order. The first that finds
anything has all its removals queued (see `inner_rules.py`), and propagation goes on.

level 1        intersections, hidden pairs, naked pairs, X-Wings
level 2        and static chains
level 3        and static chains, multiple chains
level 4        and dynamic chains
level 5        and dynamic chains, level 2
levels 6 to 8  and level 1, 2 or 3: these are SukakuExplainer's
"""

from fastchain.finders.findings import finder
from fastchain.finders.layouts import FINDINGS, Findings
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.layout import View
from fastchain.jit.views import address_of, clear, copy, view_as
from fastchain.scales.explainer.finders.dynamic import search_dynamic
from fastchain.scales.explainer.finders.dynamic_screen import search_by_singles, search_screened
from fastchain.scales.explainer.finders.forcing_steps import (
    AROUND,
    EVERY_STEP,
    FIRST_HYPOTHESIS,
    THE_BATCH,
    THE_BEST,
    WITH_MULTIPLE,
    WITH_STATIC,
    begin,
    move_on,
    next_hypothesis,
    report,
)
from fastchain.scales.explainer.finders.graph import Graph, build, graph_of
from fastchain.scales.explainer.finders.inner_rules import (
    SCRATCH,
    Frame,
    strike,
    use_basics,
    use_chains,
)
from fastchain.scales.explainer.finders.multiple import search_multiple
from fastchain.scales.explainer.finders.propagation import (
    DYNAMIC,
    NO_CLASH,
    UNDERIVED,
    Proof,
    advance,
    assume,
)
from fastchain.scales.explainer.finders.reach_bounds import begin_bounds
from fastchain.scales.explainer.finders.reach_chains import close_bounds
from fastchain.scales.explainer.finders.static import search_static
from fastchain.scales.explainer.layouts import (
    BATCH,
    BY_FORCING,
    BY_STATIC,
    INQUIRY,
    OWN_BOUND,
    REVISED,
)
from fastchain.scales.layouts import JOB
from fastchain.sudoku.layouts import POSITION, Position

_WITH_DYNAMIC, _WITH_NESTED = 4, 5


@kernel
def _begin(frame: Frame, graph: Graph, position: Position, bound: int, wanted: int) -> None:
    begin(frame.forcing, graph, wanted, bound & OWN_BOUND)
    frame.real, frame.forcing.supports = address_of(position), address_of(frame.supports)
    frame.dialect, frame.inquiry, frame.prunes = bound & REVISED, 0, False


@kernel
def _assume(frame: Frame, graph: Graph, hypothesis: int) -> Proof:
    """Begin a propagation, and return its proof."""
    proof = frame.forcing.proofs[hypothesis]
    assume(graph, frame.forcing.work, proof, hypothesis)
    proof.supports = frame.forcing.support_count
    copy(frame.working, view_as(frame.real, POSITION))
    clear(frame.struck)
    clear(frame.changed)
    return proof


@kernel
def _needs_chains(found: Findings, frame: Frame, graph: Graph, proof: Proof) -> bool:
    """Propagate with the basic rules. Return True at a standstill with chain rules to try."""
    work = frame.forcing.work
    while not found.overflow and not (found.job and view_as(found.job, JOB).cancelled):
        first = work.head
        advance(graph, work, proof, DYNAMIC, UNDERIVED)
        if proof.clash != NO_CLASH:
            break
        change = strike(frame, graph, first)
        found.clock += 1
        for rule in range(4):
            frame.changed[rule] |= change
        if not use_basics(found, frame, graph, proof):
            if frame.forcing.level < WITH_STATIC:
                break
            build(frame.inner, frame.working)
            return True
    return False


@kernel
def _try_link_rules(found: Findings, frame: Frame, graph: Graph, proof: Proof) -> bool:
    """Try the chain rules of level 2 or 3. Return whether they queued a removal."""
    scratch = view_as(found.scratch, SCRATCH)
    search_static(scratch.static, frame.inner, frame.working)
    if use_chains(found, frame, graph, proof, BY_STATIC, scratch.plain):
        return True
    if frame.forcing.level != WITH_MULTIPLE:
        return False
    search_multiple(scratch.multiple, scratch.plain, frame.inner, False)
    return use_chains(found, frame, graph, proof, BY_FORCING, scratch.plain)


@kernel
def _search_inside(
    found: Findings, frame: Frame, graph: Graph, position: Position, bound: int
) -> None:
    """Run an inner search of level 1 to 3, in its own loop: kernels cannot recurse mutually."""
    _begin(frame, graph, position, bound, EVERY_STEP)
    hypothesis = FIRST_HYPOTHESIS
    while hypothesis >= 0:
        proof = _assume(frame, graph, hypothesis)
        while _needs_chains(found, frame, graph, proof):
            if not _try_link_rules(found, frame, graph, proof):
                break
        hypothesis = next_hypothesis(frame.forcing, graph, hypothesis)


@kernel
def _propagate_plainly(found: Findings, graph: Graph, hypothesis: int) -> None:
    forcing = view_as(found.scratch, SCRATCH).plain
    assume(graph, forcing.work, forcing.proofs[hypothesis], hypothesis)
    advance(graph, forcing.work, forcing.proofs[hypothesis], DYNAMIC, UNDERIVED - 1)


@kernel
def _try_chain_rules(found: Findings, frame: Frame, graph: Graph, proof: Proof) -> bool:
    """Try the chain rules of the outer search's level. Return whether they queued a removal."""
    scratch, level = view_as(found.scratch, SCRATCH), frame.forcing.level
    if level < _WITH_DYNAMIC:
        return _try_link_rules(found, frame, graph, proof)
    if level <= _WITH_NESTED:
        if frame.prunes:  # at these levels, the outer search has no use for the bounds
            begin(scratch.plain, frame.inner, EVERY_STEP, 0)
            search_by_singles(scratch.bounds, scratch.plain, frame.inner, _propagate_plainly, found)
        else:
            search_dynamic(scratch.plain, frame.inner, EVERY_STEP)
        if use_chains(found, frame, graph, proof, BY_FORCING, scratch.plain):
            return True
    if level == _WITH_DYNAMIC:
        return False
    below, level = scratch.frames[1], WITH_STATIC if level == _WITH_NESTED else level - AROUND
    _search_inside(found, below, frame.inner, frame.working, level | frame.dialect)
    return use_chains(found, frame, graph, proof, BY_FORCING, below.forcing)


@kernel
def _propagate(found: Findings, graph: Graph, hypothesis: int) -> None:
    frame = view_as(found.scratch, SCRATCH).frames[0]
    proof = _assume(frame, graph, hypothesis)
    while _needs_chains(found, frame, graph, proof):
        if not _try_chain_rules(found, frame, graph, proof):
            break


@finder
def nested_chain(position: Position, found: Findings, bound: int) -> None:
    """The least complex dynamic step, with the inner rules of the bound's level.

    The pattern is as `forcing_steps.report` says. Branches list only the outer literals. Of a
    batch, a log gets only the best step, and then `next_of_batch` gives the others.
    """
    scratch, level = view_as(found.scratch, SCRATCH), bound & OWN_BOUND
    frame, graph = scratch.frames[0], graph_of(position, found)
    _begin(frame, graph, position, bound, THE_BATCH if bound & BATCH else THE_BEST)
    frame.prunes, found.prunes = found.prunes, False  # a working grid need not fit the solution
    # `_propagate` must compile first. Inside `search_screened`, numba would take it for recursion.
    if not frame.prunes or level > WITH_MULTIPLE:
        hypothesis = FIRST_HYPOTHESIS
        while hypothesis >= 0:
            _propagate(found, graph, hypothesis)
            hypothesis = next_hypothesis(frame.forcing, graph, hypothesis)
    else:
        begin_bounds(scratch.bounds, graph)
        close_bounds(found, scratch.inner_links, scratch.bounds, graph, position, level)
        search_screened(scratch.bounds, frame.forcing, graph, _propagate, found)
    found.prunes = frame.prunes
    report(frame.forcing, graph, found)
    while not found.log and move_on(frame.forcing, graph):
        report(frame.forcing, graph, found)


@entry(FINDINGS)
def next_of_batch(found: Findings) -> None:
    """Report the next step of the batch that `nested_chain` has just found, if any is left."""
    scratch = view_as(found.scratch, SCRATCH)
    move_on(scratch.frames[0].forcing, scratch.graph)
    report(scratch.frames[0].forcing, scratch.graph, found)


@entry(INQUIRY, POSITION, FINDINGS)
def retrace(inquiry: View, position: Position, found: Findings) -> None:
    """Propagate a hypothesis again; write an ANSWER for each step that makes a wanted removal."""
    frame, graph = view_as(found.scratch, SCRATCH).frames[0], graph_of(position, found)
    _begin(frame, graph, position, inquiry.bound, THE_BEST)
    frame.inquiry = address_of(inquiry)
    _propagate(found, graph, 2 * graph.number[inquiry.hypothesis >> 1] + (inquiry.hypothesis & 1))
