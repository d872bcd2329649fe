"""The built-in Explainer scales: which rungs each has, and the shortcuts that they allow."""

from dataclasses import replace
from functools import cache
from itertools import takewhile

from fastchain.scales.explainer import ratings
from fastchain.scales.explainer.rungs import ADDED_BY_EXCHANGE, ADDED_BY_SUKAKU, PLAIN, RUNGS, runs
from fastchain.scales.explainer.scale import EXCHANGE, NESTED, ORIGINAL, SUKAKU, ExplainerScale
from fastchain.scales.ladder import Rung
from fastchain.scales.scale import Shortcut

# The finders that follow SukakuExplainer's orders and rules when asked to.
_REVISED = (
    "basics:direct_intersection",
    "basics:first_intersection",
    "basics:first_wing",
    "unique_loops:unique_loop",
    "bug:bug",
    "aligned:aligned_triplet",
    "nested:nested_chain",
)


# Rungs by their ratings, each with a rung that does all that it would, given the singles.
_COVERED_BY = {10: 15, 12: 15, 17: 26, 19: 28, 20: 34, 25: 40}


def _shortcut(rung: Rung) -> Shortcut:
    if rung.rating in _COVERED_BY:
        return Shortcut(passed_over=_COVERED_BY[rung.rating])
    return Shortcut(at_once=rung.rating)


def _scale(name: str, rungs: tuple[Rung, ...], program: str = ORIGINAL) -> ExplainerScale:
    """While the rungs are singles and basics, no pattern is spoilt by another's removals: it stays,
    or falls apart into lower ones. So those that cannot raise a puzzle's rating stall at the same
    position in any order. Strong links are not so: a box's link can change its ends."""
    basics = list(takewhile(lambda rung: runs(rung, PLAIN), rungs))
    proven = tuple((rung, _shortcut(rung) if rung in basics else Shortcut()) for rung in rungs)
    return ExplainerScale(name, 1, rungs, proven=proven, program=program)


def _flagged(rung: Rung, flag: int, is_due: bool) -> Rung:
    return replace(rung, bound=rung.bound | flag) if is_due else rung


def _revised(name: str, program: str, added: dict[str, tuple[Rung, ...]]) -> ExplainerScale:
    rungs = (each for rung in RUNGS[:-1] for each in (rung, *added.get(rung.technique.name, ())))
    flagged = (_flagged(rung, ratings.REVISED, runs(rung, _REVISED)) for rung in rungs)
    return _scale(name, tuple(flagged), program)


LADDER = _scale("se", RUNGS)


@cache
def built_in(name: str) -> ExplainerScale:
    if name == "se-batch":
        return _scale(name, tuple(_flagged(r, ratings.BATCH, r.rating >= NESTED) for r in RUNGS))
    if name == "sudoku-exchange":
        return _revised(name, EXCHANGE, ADDED_BY_EXCHANGE)
    return _revised(name, SUKAKU, ADDED_BY_SUKAKU) if name == "sukaku" else LADDER
