"""Sudoku Explainer 1.2.1's ladder. Rungs are tried in this order, whatever their ratings.

A rating here is the least that a rung gives: subsets in loops and the length of chains add to it.
"""

from fastchain.finders.catalogue import Technique
from fastchain.scales.explainer import ratings
from fastchain.scales.explainer.scale import ExplainerScale
from fastchain.scales.ladder import Rung


def _rung(name: str, family: str, finder: str, rating: int, bound: int = 0) -> Rung:
    return Rung(
        Technique(name, family, f"fastchain.scales.explainer.finders.{finder}"), rating, bound
    )


def _unique(name: str, kind: int) -> Rung:
    rating, bound = ratings.UNIQUE_RATINGS[kind], ratings.RIVAL | 1 << kind
    return _rung(name, "uniqueness", "unique_loops:unique_loop", rating, bound)


def _static(name: str, family: str, kind: int) -> Rung:
    rating, bound = ratings.STATIC_RATINGS[kind], ratings.RIVAL | 1 << kind
    return _rung(name, family, "static:static_chain", rating, bound)


_RUNGS = (
    _rung("full-house", "singles", "singles:full_house", 10),
    _rung("hidden-single", "singles", "singles:hidden_single", 12, 1),
    _rung("hidden-single", "singles", "singles:hidden_single", 15, 2),
    _rung("direct-pointing", "intersections", "basics:direct_intersection", 17, 0),
    _rung("direct-claiming", "intersections", "basics:direct_intersection", 19, 1),
    _rung("direct-hidden-pair", "subsets", "basics:direct_hidden_subset", 20, 2),
    _rung("naked-single", "singles", "singles:naked_single", 23),
    _rung("direct-hidden-triple", "subsets", "basics:direct_hidden_subset", 25, 3),
    _rung("pointing", "intersections", "basics:first_intersection", 26, 0),
    _rung("claiming", "intersections", "basics:first_intersection", 28, 1),
    _rung("naked-pair", "subsets", "basics:first_naked_subset", 30, 2),
    _rung("x-wing", "fish", "basics:first_fish", 32, 2),
    _rung("hidden-pair", "subsets", "basics:first_hidden_subset", 34, 2),
    _rung("naked-triple", "subsets", "basics:first_naked_subset", 36, 3),
    _rung("swordfish", "fish", "basics:first_fish", 38, 3),
    _rung("hidden-triple", "subsets", "basics:first_hidden_subset", 40, 3),
    _rung("xy-wing", "wings", "basics:first_wing", 42, 2),
    _rung("xyz-wing", "wings", "basics:first_wing", 44, 3),
    _unique("unique-rectangle", ratings.RECTANGLE),
    _unique("unique-loop", ratings.LOOP),
    _rung("naked-quad", "subsets", "basics:first_naked_subset", 50, 4),
    _rung("jellyfish", "fish", "basics:first_fish", 52, 4),
    _rung("hidden-quad", "subsets", "basics:first_hidden_subset", 54, 4),
    _rung("bug", "uniqueness", "bug:bug", 56),
    _rung("aligned-pair-exclusion", "aligned-exclusion", "aligned:aligned_pair", 62),
    _static("continuous-x-cycle", "x-cycle", ratings.X_CYCLE),
    _static("y-cycle", "chains", ratings.Y_CYCLE),
    _static("discontinuous-x-cycle", "x-cycle", ratings.X_CHAIN),
    _static("continuous-nice-loop", "nice-loop", ratings.CYCLE),
    _static("discontinuous-nice-loop", "nice-loop", ratings.CHAIN),
    _rung("aligned-triplet-exclusion", "aligned-exclusion", "aligned:aligned_triplet", 75),
    _rung("nishio", "forcing", "dynamic:nishio", 75),
    _rung("forcing-chain", "forcing", "dynamic:multiple_chain", 80),
    _rung("dynamic-chain", "forcing", "dynamic:dynamic_chain", 85),
    _rung("dynamic-chain-plus", "forcing", "nested:nested_chain", 90, 1),
    _rung("nested-chain", "forcing", "nested:nested_chain", 95, 2),
    _rung("nested-multiple-chain", "forcing", "nested:nested_chain", 100, 3),
    _rung("nested-dynamic-chain", "forcing", "nested:nested_chain", 105, 4),
    _rung("doubly-nested-chain", "forcing", "nested:nested_chain", 110, 5),
)

LADDER = ExplainerScale("se", 1, _RUNGS)


def built_in(name: str) -> ExplainerScale:
    return {"se": LADDER}[name]
