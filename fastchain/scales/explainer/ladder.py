"""Sudoku Explainer 1.2.1's ladder. Rungs are tried in this order, whatever their ratings.

A rating here is the least that a rung gives: subsets in loops and the length of chains add to it.
"""

from fastchain.finders.catalogue import CATALOGUE, Technique
from fastchain.scales.explainer import ratings
from fastchain.scales.explainer.scale import ExplainerScale
from fastchain.scales.ladder import Rung
from fastchain.scales.scale import Shortcut


def _rung(name: str, finder: str, rating: int, bound: int = 0, own: tuple[str, ...] = ()) -> Rung:
    """`own` has the family and the account of a technique that the catalogue lacks."""
    family, account = own or (CATALOGUE[name].family, CATALOGUE[name].account)
    finder = f"fastchain.scales.explainer.finders.{finder}"
    return Rung(Technique(name, family, finder, account), rating, bound)


def _unique(name: str, kind: int) -> Rung:
    rating, bound = ratings.UNIQUE_RATINGS[kind], ratings.RIVAL | 1 << kind
    return _rung(name, "unique_loops:unique_loop", rating, bound)


def _static(name: str, kind: int, own: tuple[str, ...] = ()) -> Rung:
    rating, bound = ratings.STATIC_RATINGS[kind], ratings.RIVAL | 1 << kind
    return _rung(name, "static:static_chain", rating, bound, own)


_INTERSECTION = ("intersections", "basics:direct_intersection")
_SUBSET = ("subsets", "basics:direct_hidden_subset")
_ALIGNED = ("aligned-exclusion", "basics:aligned_exclusion")
_DYNAMIC = ("forcing", "nets:dynamic_chain")
_RUNGS = (
    _rung("full-house", "singles:full_house", 10),
    _rung("hidden-single", "singles:hidden_single", 12, 1),
    _rung("hidden-single", "singles:hidden_single", 15, 2),
    _rung("direct-pointing", "basics:direct_intersection", 17, 0, _INTERSECTION),
    _rung("direct-claiming", "basics:direct_intersection", 19, 1, _INTERSECTION),
    _rung("direct-hidden-pair", "basics:direct_hidden_subset", 20, 2, _SUBSET),
    _rung("naked-single", "singles:naked_single", 23),
    _rung("direct-hidden-triple", "basics:direct_hidden_subset", 25, 3, _SUBSET),
    _rung("pointing", "basics:first_intersection", 26, 0),
    _rung("claiming", "basics:first_intersection", 28, 1),
    _rung("naked-pair", "basics:first_naked_subset", 30, 2),
    _rung("x-wing", "basics:first_fish", 32, 2),
    _rung("hidden-pair", "basics:first_hidden_subset", 34, 2),
    _rung("naked-triple", "basics:first_naked_subset", 36, 3),
    _rung("swordfish", "basics:first_fish", 38, 3),
    _rung("hidden-triple", "basics:first_hidden_subset", 40, 3),
    _rung("xy-wing", "basics:first_wing", 42, 2),
    _rung("xyz-wing", "basics:first_wing", 44, 3),
    _unique("unique-rectangle", ratings.RECTANGLE),
    _unique("unique-loop", ratings.LOOP),
    _rung("naked-quad", "basics:first_naked_subset", 50, 4),
    _rung("jellyfish", "basics:first_fish", 52, 4),
    _rung("hidden-quad", "basics:first_hidden_subset", 54, 4),
    _rung("bug", "bug:bug", 56),
    _rung("aligned-pair-exclusion", "aligned:aligned_pair", 62, 0, _ALIGNED),
    _static("continuous-x-cycle", ratings.X_CYCLE),
    _static("y-cycle", ratings.Y_CYCLE, ("chains", "chains:loop")),
    _static("discontinuous-x-cycle", ratings.X_CHAIN),
    _static("continuous-nice-loop", ratings.CYCLE),
    _static("discontinuous-nice-loop", ratings.CHAIN),
    _rung("aligned-triplet-exclusion", "aligned:aligned_triplet", 75, 0, _ALIGNED),
    _rung("nishio", "dynamic:nishio", 75, 0, _DYNAMIC),
    _rung("forcing-chain", "dynamic:multiple_chain", 80),
    _rung("dynamic-chain", "dynamic:dynamic_chain", 85, 0, _DYNAMIC),
    _rung("dynamic-chain-plus", "nested:nested_chain", 90, 1, _DYNAMIC),
    _rung("nested-chain", "nested:nested_chain", 95, 2, _DYNAMIC),
    _rung("nested-multiple-chain", "nested:nested_chain", 100, 3, _DYNAMIC),
    _rung("nested-dynamic-chain", "nested:nested_chain", 105, 4, _DYNAMIC),
    _rung("doubly-nested-chain", "nested:nested_chain", 110, 5, _DYNAMIC),
)

# Up to here, no pattern is spoilt by another's removals: it stays, or falls apart into lower ones.
# So the rungs that cannot raise a puzzle's rating stall at the same position in any order.
_LAST_IN_ANY_ORDER = 44
# Rungs by their ratings, each with a rung that does all that it would, given the singles.
_COVERED_BY = {10: 15, 12: 15, 17: 26, 19: 28, 20: 34, 25: 40}


def _shortcut(rung: Rung) -> Shortcut:
    if rung.rating in _COVERED_BY:
        return Shortcut(passed_over=_COVERED_BY[rung.rating])
    return Shortcut(at_once=rung.rating) if rung.rating <= _LAST_IN_ANY_ORDER else Shortcut()


LADDER = ExplainerScale("se", 1, _RUNGS, proven=tuple((rung, _shortcut(rung)) for rung in _RUNGS))


def built_in(name: str) -> ExplainerScale:
    return {"se": LADDER}[name]
