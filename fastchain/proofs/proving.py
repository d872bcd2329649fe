"""Turns what a finder reports into steps, each with its proof."""

from dataclasses import replace

import numpy as np

from fastchain.finders.catalogue import Technique
from fastchain.finders.chains import graph
from fastchain.proofs.board import to_steps
from fastchain.proofs.nets import trace_nets
from fastchain.proofs.step import Literal, Pattern, Step, as_literal
from fastchain.proofs.tracing import Tracer
from fastchain.sudoku.notation import Position

_GRAPHS = {
    "continuous-x-cycle": graph.X_GRAPH,
    "discontinuous-x-cycle": graph.X_GRAPH,
    "continuous-nice-loop": graph.NICE_GRAPH,
    "discontinuous-nice-loop": graph.NICE_GRAPH,
    "xy-chain": graph.XY_GRAPH,
    "grouped-x-cycle": graph.GROUPED_X_GRAPH,
    "grouped-nice-loop": graph.GROUPED_GRAPH,
    "als-nice-loop": graph.FULL_GRAPH,
    "als-xz": graph.ALS_GRAPH,
    "als-xy-wing": graph.ALS_GRAPH,
    "als-chain": graph.ALS_GRAPH,
    "death-blossom": graph.ALS_GRAPH,
    "forcing-chain": graph.NICE_GRAPH,
}
_NETS = ("forcing-net", "nested-net")
_STEMS = {"death-blossom": (graph.BY_CELL,), "forcing-chain": (graph.BY_CELL, graph.BY_HOUSE)}
_LINKS_OF_SETS = {"als-xz": 5, "als-xy-wing": 7}


def _with_chains(step: Step, conclusion: Literal, tracer: Tracer, bound: int) -> Step:
    name = step.technique
    if name in _STEMS:
        return replace(step, chains=tracer.branches(conclusion, _STEMS[name]))
    if name.startswith("continuous"):
        return replace(step, chains=(tracer.continuous(conclusion),))
    if chain := tracer.discontinuous(conclusion, _LINKS_OF_SETS.get(name, bound)):
        return replace(step, chains=(chain,))
    chain, first, second = tracer.doubly_linked(conclusion)
    return replace(step, chains=(chain,), pattern=Pattern(cells=first, others=second))


def prove(technique: Technique, bound: int, patterns: np.ndarray, position: Position) -> list[Step]:
    """The steps behind what `Board.patterns` has just returned on this thread.

    Loops, chains and nets report only their conclusions. Each becomes a step with a shortest
    proof, and the short ones come first.
    """
    reported = to_steps(technique, patterns, position)
    if not reported or technique.name not in (*_GRAPHS, *_NETS):
        return reported
    (whole,) = reported
    steps = [replace(whole, eliminations=[], placements=[c]) for c in whole.placements]
    steps += [replace(whole, eliminations=[c], placements=[]) for c in whole.eliminations]
    conclusions = [as_literal(c, True) for c in whole.placements]
    conclusions += [as_literal(c, False) for c in whole.eliminations]
    if technique.name in _NETS:
        nets = zip(trace_nets(position, conclusions), steps, strict=True)
        ordered = sorted(nets, key=lambda pair: len(pair[0].moves))
        return [replace(step, net=net) for net, step in ordered]
    tracer = Tracer(_GRAPHS[technique.name])
    steps = [_with_chains(*pair, tracer, bound) for pair in zip(steps, conclusions, strict=True)]
    # Conclusions of the same continuous loop stay together.
    turns = {chains: turn for turn, chains in enumerate(step.chains for step in steps)}
    return sorted(steps, key=lambda step: (sum(map(len, step.chains)), turns[step.chains]))
