"""A ladder in the form that drivers read: a PLAN record of finder addresses."""

from typing import Any

from fastchain.finders.layouts import FINDER
from fastchain.machine import native
from fastchain.machine.layout import allocate
from fastchain.scales.ladder import Ladder
from fastchain.scales.layouts import PLAN

# What `lanes.py` knows how to do, in its order.
_SINGLES = (("full-house", 0), ("hidden-single", 1), ("hidden-single", 2), ("naked-single", 0))


def make_plan(ladder: Ladder) -> Any:
    """Load the ladder's driver and finders, compiling them if need be."""
    finders = [rung.technique.finder for rung in ladder.rungs]
    plan = allocate(PLAN)
    plan["count"], plan["limit"] = len(finders), ladder.limit
    native.load([ladder.driver, *finders])
    for index, rung in enumerate(ladder.rungs):
        address = native.entry_address(rung.technique.finder, FINDER)
        number = ladder.techniques.index(rung.technique)
        plan["rungs"][index] = (address, rung.bound, rung.rating, number, rung.weight)
    for rung, single in zip(ladder.rungs, _SINGLES, strict=False):
        if (rung.technique.name, rung.bound) != single or rung.rating > ladder.limit:
            break
        plan["singles"] += 1
    return plan
