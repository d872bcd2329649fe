"""A scale in the form that its driver reads: a PLAN record of finders' addresses."""

from collections.abc import Iterable
from typing import Any

from fastchain.finders.layouts import FINDER
from fastchain.jit import native
from fastchain.jit.layout import allocate
from fastchain.scales.layouts import BY_PATTERNS, PLAN, SINGLE, TRACED
from fastchain.scales.scale import Driven
from fastchain.sudoku.layouts import MINIMISE


def load_kernels(*scales: Driven, others: Iterable[str] = ()) -> None:
    """Load the drivers and finders of some scales, and some other entries.

    Name at once all that a command will need. On a first run they then compile in one wait.
    """
    drivers = [scale.driver for scale in scales]
    finders = [finder for driver in drivers for finder in driver.finders]
    if any(driver.canonical for driver in drivers):
        others = [*others, MINIMISE]
    native.load([*(driver.entry for driver in drivers), *finders, *others])


def make_plan(scale: Driven) -> Any:
    scale.check_size()
    load_kernels(scale)
    plan, driver = allocate(PLAN), scale.driver
    plan["count"], plan["limit"] = len(scale.rungs), scale.limit
    plan["singles"], plan["setting"] = driver.opening, driver.setting
    numbers = {technique: number for number, technique in enumerate(scale.techniques)}
    for index, rung in enumerate(scale.rungs):
        entry = rung.technique.finder
        finder = native.entry_address(entry, FINDER) if entry in driver.finders else 0
        number, kind = numbers[rung.technique], TRACED if rung.technique.traced else BY_PATTERNS
        if rung.technique.family == "singles":
            kind = SINGLE
        plan["rungs"][index] = (finder, rung.bound, rung.rating, number, rung.weight, 0, 0, kind)
    if shortcuts := driver.shortcuts:
        plan["has_shortcuts"] = True
        plan["rungs"]["at_once"][: len(shortcuts)] = [each.at_once for each in shortcuts]
        plan["rungs"]["passed_over"][: len(shortcuts)] = [each.passed_over for each in shortcuts]
    return plan
