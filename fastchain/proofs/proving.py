"""Turns what a finder reports into steps, each with its proof."""

import pkgutil
from dataclasses import replace
from functools import partial

import numpy as np

from fastchain.finders.catalogue import Shape, Technique, Traced
from fastchain.finders.chains.graph import BY_CELL, BY_HOUSE
from fastchain.proofs.board import to_steps
from fastchain.proofs.nets import trace_nets
from fastchain.proofs.pattern import Part, Pattern
from fastchain.proofs.step import Step, conclusions
from fastchain.proofs.tracing import Tracer
from fastchain.sudoku.notation import Position

_GROUPS = {Shape.STEM: (BY_CELL,), Shape.CASES: (BY_CELL, BY_HOUSE)}


def _with_chains(step: Step, traced: Traced, tracer: Tracer, bound: int) -> Step:
    (conclusion,) = conclusions(step)
    if traced.shape in _GROUPS:
        return replace(step, chains=tracer.branches(conclusion, _GROUPS[traced.shape]))
    if traced.shape is Shape.CONTINUOUS:
        return replace(step, chains=(tracer.continuous(conclusion),))
    if chain := tracer.discontinuous(conclusion, traced.links or bound):
        return replace(step, chains=(chain,))
    chain, first, second = tracer.doubly_linked(conclusion)
    sets = (Part("cells", "first_set", first), Part("cells", "second_set", second))
    return replace(step, chains=(chain,), pattern=Pattern(sets))


def prove(technique: Technique, bound: int, patterns: np.ndarray, position: Position) -> list[Step]:
    """The steps behind what `Board.patterns` has just returned on this thread.

    Loops, chains and nets report only their conclusions. Each becomes a step with a shortest
    proof, and the short ones come first.
    """
    reported, traced = to_steps(technique, patterns, position), technique.traced
    if not reported or not traced:
        return reported
    (whole,) = reported
    steps = [replace(whole, eliminations=[], placements=[c]) for c in whole.placements]
    steps += [replace(whole, eliminations=[c], placements=[]) for c in whole.eliminations]
    if traced.shape is Shape.NET:
        usual = partial(trace_nets, bound=bound)
        trace = pkgutil.resolve_name(traced.tracer) if traced.tracer else usual
        nets = zip(trace(position, conclusions(whole)), steps, strict=True)
        ordered = sorted(nets, key=lambda pair: len(pair[0].moves))
        return [replace(step, net=net) for net, step in ordered]
    tracer = Tracer(traced.graph)
    steps = [_with_chains(step, traced, tracer, bound) for step in steps]
    # Conclusions of the same continuous loop stay together.
    turns = {chains: turn for turn, chains in enumerate(step.chains for step in steps)}
    return sorted(steps, key=lambda step: (sum(map(len, step.chains)), turns[step.chains]))
