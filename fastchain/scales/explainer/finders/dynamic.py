"""Nishio, multiple chains and dynamic chains. `forcing_steps.report` describes their patterns."""

from fastchain.finders.findings import finder
from fastchain.finders.layouts import Findings
from fastchain.finders.screens import promising_digits, targets
from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import record
from fastchain.jit.vectors import has, members
from fastchain.jit.views import view_as
from fastchain.scales.explainer.finders.dynamic_screen import search_by_singles
from fastchain.scales.explainer.finders.forcing_steps import (
    FIRST_HYPOTHESIS,
    FORCING,
    THE_BEST,
    Forcing,
    begin,
    ceiling,
    next_hypothesis,
    offer_contradiction,
    report,
)
from fastchain.scales.explainer.finders.graph import GRAPH, Graph, graph_of, partner
from fastchain.scales.explainer.finders.multiple import MULTIPLE, search_multiple
from fastchain.scales.explainer.finders.propagation import (
    DYNAMIC,
    NISHIO,
    UNDERIVED,
    advance,
    assume,
)
from fastchain.scales.explainer.finders.reach_bounds import (
    REACH_BOUNDS,
)
from fastchain.scales.explainer.layouts import STEP
from fastchain.sudoku.geometry import Cells
from fastchain.sudoku.layouts import Position

_SCRATCH = record(step=STEP, graph=GRAPH, multiple=MULTIPLE, bounds=REACH_BOUNDS, forcing=FORCING)


@inline
def _may_clash(graph: Graph, candidate: int, doomed: Cells) -> tuple[bool, bool]:
    """Return whether a candidate may clash within its digit when off, and when on.

    No template agrees with a hypothesis that clashes. So "on" needs a candidate that is in no
    template (one of the `doomed`), and "off" needs a doomed partner.
    """
    as_off = False
    for home in range(1, 4):
        other = partner(graph, candidate, home)
        as_off |= other >= 0 and has(doomed, graph.homes[other][0])
    return as_off, has(doomed, graph.homes[candidate][0])


@finder
def nishio(position: Position, found: Findings, bound: int) -> None:
    """A hypothesis clashes within its own digit, as houses run out of places for it."""
    digits, fruitful = promising_digits(position, found), 0
    if not digits:
        return
    graph, forcing = graph_of(position, found), view_as(found.scratch, _SCRATCH).forcing
    begin(forcing, graph, THE_BEST, 0)
    for digit in members(digits):
        doomed = targets(position, found, digit)
        for cell in members(position.places[digit]):
            candidate = graph.number[9 * cell + digit]
            as_off, as_on = _may_clash(graph, candidate, doomed)
            for hypothesis in range(2 * candidate + 1 - as_off, 2 * candidate + 1 + as_on):
                proof = forcing.proofs[hypothesis]
                assume(graph, forcing.work, proof, hypothesis)
                advance(graph, forcing.work, proof, NISHIO, UNDERIVED)
                if proof.clash >= 0:
                    fruitful |= 1 << digit
                    offer_contradiction(forcing, graph, hypothesis)
    found.changed_digits = fruitful
    report(forcing, graph, found)


@finder
def multiple_chain(position: Position, found: Findings, bound: int) -> None:
    """Every candidate of a cell, or every place of a digit in a house, implies the same literal."""
    graph, scratch = graph_of(position, found), view_as(found.scratch, _SCRATCH)
    search_multiple(scratch.multiple, scratch.forcing, graph, True)
    report(scratch.forcing, graph, found)


@kernel
def search_dynamic(forcing: Forcing, graph: Graph, wanted: int) -> None:
    """Offer the dynamic steps of all four kinds, with no inner rules."""
    begin(forcing, graph, wanted, 0)
    hypothesis = FIRST_HYPOTHESIS
    while hypothesis >= 0:
        assume(graph, forcing.work, forcing.proofs[hypothesis], hypothesis)
        advance(graph, forcing.work, forcing.proofs[hypothesis], DYNAMIC, ceiling(forcing))
        hypothesis = next_hypothesis(forcing, graph, hypothesis)


@kernel
def _propagate(found: Findings, graph: Graph, hypothesis: int) -> None:
    forcing = view_as(found.scratch, _SCRATCH).forcing
    assume(graph, forcing.work, forcing.proofs[hypothesis], hypothesis)
    advance(graph, forcing.work, forcing.proofs[hypothesis], DYNAMIC, ceiling(forcing))


@finder
def dynamic_chain(position: Position, found: Findings, bound: int) -> None:
    """The least complex step of all four kinds, with constraints that shrink as candidates go."""
    graph, scratch = graph_of(position, found), view_as(found.scratch, _SCRATCH)
    if found.prunes:
        begin(scratch.forcing, graph, THE_BEST, 0)
        search_by_singles(scratch.bounds, scratch.forcing, graph, _propagate, found)
    else:
        search_dynamic(scratch.forcing, graph, THE_BEST)
    report(scratch.forcing, graph, found)
