"""The scales of Sudoku Explainer and its descendants: their rungs, and the shortcuts they allow."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING, ClassVar, Literal, Self

import numpy as np

from fastchain.finders.catalogue import Technique
from fastchain.scales.explainer import layouts
from fastchain.scales.explainer.layouts import AS_DRAWN, DIAMOND_SHIFT, PEARL_SHIFT, RESULT
from fastchain.scales.explainer.rungs import (
    ADDED_BY_EXCHANGE,
    ADDED_BY_SUKAKU,
    PLAIN,
    RUNGS,
    runs,
)
from fastchain.scales.ladder import Rung
from fastchain.scales.registry import EXPLAINERS
from fastchain.scales.scale import ONLY_BY_ROUNDS, Climb, Driver, Scale, Score, Shortcut, in_tenths
from fastchain.sudoku.notation import Position, parse_position

if TYPE_CHECKING:
    from fastchain.proofs.rounds import PathSegment
    from fastchain.proofs.step import Step

ORIGINAL, EXCHANGE, SUKAKU = (EXPLAINERS[name] for name in ("se", "sudoku-exchange", "sukaku"))
_DRIVERS = {None: "climb", "pearl": "climb_pearls", "diamond": "climb_diamonds"}
NESTED_FROM = 95  # the lowest rating of a chain with chains inside
MOST_ADDED = 20  # tenths by which the length of a chain may raise its rung's rating


@dataclass(frozen=True)
class ExplainerScale(Scale):
    """Rungs are tried in their order, and the first that finds a step applies just that one.

    With `stop_above`, a puzzle is over the limit once its rating passes that score of its own.
    It is over the limit too once its EP or ED is known to be under its `floors`.
    `program` is the version of the Java program that it follows.
    """

    program: str = field(default=ORIGINAL, kw_only=True)
    stop_above: Literal["pearl", "diamond"] | None = None
    floors: tuple[int, int] = field(default=(0, 0), kw_only=True)
    # Shortcuts rest on the rungs around them, so they go with the first rung that is dropped.
    proven: tuple[tuple[Rung, Shortcut], ...] = field(default=(), compare=False, repr=False)

    scores: ClassVar[Mapping[str, Score]] = {
        name: in_tenths(name, early=name != "rating") for name in ("rating", "pearl", "diamond")
    }
    refused: ClassVar[Mapping[str, str]] = {
        "max_links": "has no bound on links to set",
        **ONLY_BY_ROUNDS,
    }
    turn = "step"

    @property
    def as_drawn(self) -> bool:
        """SukakuExplainer takes a last candidate as a given only if no peer has it too."""
        return self.program != ORIGINAL

    @cached_property
    def driver(self) -> Driver:
        pearl, diamond = self.floors
        setting = pearl << PEARL_SHIFT | diamond << DIAMOND_SHIFT
        if self.as_drawn:
            setting |= AS_DRAWN
        # Singles only place what the givens force, so a grid that they fill is the solution.
        singles = takewhile(lambda rung: rung.technique.family == "singles", self.rungs)
        is_whole = self.rungs == tuple(rung for rung, _ in self.proven)
        return Driver(
            f"fastchain.scales.explainer.driver:{_DRIVERS[self.stop_above]}",
            RESULT,
            self.path_finders(),
            setting=setting,
            opening=len(list(singles)),
            quick_rungs=len(list(takewhile(lambda rung: rung.rating < NESTED_FROM, self.rungs))),
            shortcuts=[shortcut for _, shortcut in self.proven] if is_whole else (),
        )

    def requiring(self, floors: Mapping[str, int]) -> Self:
        return replace(self, floors=(floors.get("pearl", 0), floors.get("diamond", 0)))

    def start(self, puzzle: str) -> Position:
        return parse_position(puzzle, self.as_drawn)

    def paths(self, climbs: Iterable[Climb]) -> "Iterator[list[PathSegment]]":
        from fastchain.scales.explainer.path import logged_paths  # grading needs none of it

        return logged_paths(self, climbs)

    def own_search(self, technique: Technique) -> "Callable[[Position], list[Step]] | None":
        """Give only the step that the Java program would take."""
        from fastchain.scales.explainer.path import first_turn

        rungs = tuple(rung for rung in self.rungs if rung.technique == technique)
        return partial(first_turn, ladder=replace(self, rungs=rungs)) if rungs else None

    def hint_steps(self, position: Position) -> "list[Step]":
        """Give the steps that the Java program would take."""
        from fastchain.scales.explainer.path import turns_to_a_digit

        return turns_to_a_digit(position, self)

    def reached(self, results: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Return ER, EP and ED as far as each puzzle got, as tenths, techniques and variants."""
        return [
            (results["rating"], results["hardest"], results["hardest_variant"]),
            (results["pearl"], results["pearl_technique"], results["pearl_variant"]),
            (results["diamond"], results["diamond_technique"], results["diamond_variant"]),
        ]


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
    """Make a scale with the shortcuts that its rungs allow.

    While the rungs are singles and basics, no pattern is spoilt by another's removals: it stays,
    or falls apart into lower ones. So those that cannot raise a puzzle's rating stall at the same
    position in any order. Strong links are not so: a box's link can change its ends.
    """
    basics = list(takewhile(lambda rung: runs(rung, PLAIN), rungs))
    proven = tuple((rung, _shortcut(rung) if rung in basics else Shortcut()) for rung in rungs)
    return ExplainerScale(name, 1, rungs, proven=proven, program=program)


def _flagged(rung: Rung, flag: int, is_due: bool) -> Rung:
    return replace(rung, bound=rung.bound | flag) if is_due else rung


def _revised(name: str, program: str, added: dict[str, tuple[Rung, ...]]) -> ExplainerScale:
    rungs = (each for rung in RUNGS[:-1] for each in (rung, *added.get(rung.technique.name, ())))
    flagged = (_flagged(rung, layouts.REVISED, runs(rung, _REVISED)) for rung in rungs)
    return _scale(name, tuple(flagged), program)


LADDER = _scale("se", RUNGS)


@cache
def built_in(name: str) -> ExplainerScale:
    if name == "se-batch":
        return _scale(
            name, tuple(_flagged(r, layouts.BATCH, r.rating >= NESTED_FROM) for r in RUNGS)
        )
    if name == "sudoku-exchange":
        return _revised(name, EXCHANGE, ADDED_BY_EXCHANGE)
    return _revised(name, SUKAKU, ADDED_BY_SUKAKU) if name == "sukaku" else LADDER
