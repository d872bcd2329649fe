"""The scale of each of Berthier's ratings: the singles, and one rung whose level is the rating."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import CATALOGUE, Shape, Technique, Traced
from fastchain.scales.berthier.layouts import (
    DEPTH,
    GROUPED,
    LONGEST,
    RESULT,
    SINGLES,
    TRIALS_AROUND,
    WHIPS,
)
from fastchain.scales.ladder import Rung
from fastchain.scales.layouts import LANE_SINGLES, STUCK
from fastchain.scales.scale import ONLY_BY_ROUNDS, Climb, Driver, Scale, Score, Shortcut, in_tenths
from fastchain.scales.short.layouts import FIND_WAY
from fastchain.scales.short.scale import Shortener
from fastchain.sudoku.notation import Position

if TYPE_CHECKING:
    from fastchain.proofs.rounds import PathSegment
    from fastchain.proofs.step import Step

DEPTH_BANDS = (0, 0, 10, 10)
_FIXED = "as its rules are fixed by its definition"


@dataclass(frozen=True)
class BerthierScale(Scale):
    """A rating of Berthier's, known as `symbol`. `variant` has the flags of `layouts.py`."""

    symbol: str = ""
    variant: int = 0

    scores: ClassVar[Mapping[str, Score]] = {"rating": in_tenths("rating", whole=True)}
    refused: ClassVar[Mapping[str, str]] = {
        "only": f"takes no --only, {_FIXED}",
        "without": f"takes no --without, {_FIXED}",
        "needs": f"takes no --needs, {_FIXED}; try --uses or --min-rating",
        "teaches": f"takes no --teaches, {_FIXED}; try --uses or --min-rating",
        "coverage": f"has no coverage, {_FIXED}; try stats",
        **ONLY_BY_ROUNDS,
        "max_links": "takes no --max-links; --max-rating bounds its search",
    }

    @property
    def by_trials(self) -> bool:
        return bool(self.variant & (TRIALS_AROUND | DEPTH))

    @cached_property
    def driver(self) -> Driver:
        return Driver(
            "fastchain.scales.berthier.driver:climb",
            RESULT,
            [rung.technique.finder for rung in self.rungs[:SINGLES]],
            setting=self.variant,
            opening=SINGLES,
            # Without counts, the driver need not go by rounds. That takes no setting on any rung.
            shortcuts=[Shortcut()] * len(self.rungs),
        )

    def usual_bands(self, results: np.ndarray) -> np.ndarray:
        """Band BxB and BxBB by the depth, since a rating of 0 says little there."""
        if self.variant & TRIALS_AROUND:
            return np.searchsorted(DEPTH_BANDS, 10 * results["depth"])
        return super().usual_bands(results)

    def took_steps(self, results: np.ndarray) -> np.ndarray:
        return results["stepped"] > 0

    def notes(self, results: np.ndarray) -> dict[int, str]:
        rows = np.flatnonzero(results["status"] == STUCK)
        return {
            row: f"T&E depth {depth}: no finite {self.symbol}"
            for row, depth in zip(rows.tolist(), results["depth"][rows].tolist(), strict=True)
        }

    def own_search(self, technique: Technique) -> "Callable[[Position], list[Step]] | None":
        from fastchain.scales.berthier.path import shallowest_trials

        is_trials = self.by_trials and technique == self.rungs[-1].technique
        return partial(shallowest_trials, name=technique.name) if is_trials else None

    def hint_kernels(self) -> list[str]:
        return [FIND_WAY, *self.path_finders()]

    def hint_steps(self, position: Position) -> "list[Step]":
        from fastchain.scales.short.path import way_to_a_digit

        *singles, chain = self.rungs
        lengths = range(1, min(chain.bound, self.limit // 10) + 1)
        rungs = (*singles, *(Rung(chain.technique, 10 * n, n) for n in lengths))
        steps = way_to_a_digit(Shortener(self.name, 1, rungs), position)
        return [replace(step, rating=int(step.rating or 0)) for step in steps]

    def path_finders(self) -> list[str]:
        if self.by_trials:
            raise FastchainError(
                f"the {self.name} ladder has no path for explain or --paths, and no --steps"
                " or hints;"
                " try braids, whips, g-braids or g-whips"
            )
        return super().path_finders()

    def paths(self, climbs: Iterable[Climb]) -> "Iterator[list[PathSegment]]":
        from fastchain.scales.berthier.path import chains_path  # grading needs none of its tables

        return (chains_path(self, climb) for climb in climbs)


_HERE = "fastchain.scales.berthier"
_FIND_LENGTH = 8  # unless `find` is given another
_CHAIN_BANDS, _DEEP_BANDS = (0, 20, 30, 60), (0, 0, 0, 0)

_SINGLES = tuple(Rung(CATALOGUE[name], 0, bound) for name, bound in LANE_SINGLES)
_TRIALS = Technique("trial-and-error", "berthier", f"{_HERE}.trials:apply_trials")


def _chain(variant: int) -> Technique:
    kind = "whip" if variant & WHIPS else "braid"
    name = f"g-{kind}" if variant & GROUPED else kind
    finder = f"{_HERE}.finders:{name.replace('-', '_')}"
    traced = Traced(Shape.NET, tracer=f"{_HERE}.path:{kind}s")
    return Technique(name, "berthier", finder, "whips:whip", _FIND_LENGTH, "length", traced)


def _by_chains(symbol: str, variant: int) -> BerthierScale:
    rung = Rung(_chain(variant), 10, LONGEST)
    name, rungs = f"{rung.technique.name}s", (*_SINGLES, rung)
    return BerthierScale(name, 1, rungs, _CHAIN_BANDS, symbol=symbol, variant=variant)


def _by_trials(name: str, symbol: str, variant: int) -> BerthierScale:
    version, least, bands = (1, 10, DEPTH_BANDS) if variant == DEPTH else (2, 0, _DEEP_BANDS)
    rungs = (*_SINGLES, Rung(_TRIALS, least, 0))
    return BerthierScale(name, version, rungs, bands, symbol=symbol, variant=variant)


_SCALES = {
    scale.name: scale
    for scale in (
        _by_chains("B", 0),
        _by_chains("W", WHIPS),
        _by_chains("gB", GROUPED),
        _by_chains("gW", GROUPED | WHIPS),
        _by_trials("te-depth", "depth", DEPTH),
        _by_trials("bxb", "BxB", 1),
        _by_trials("bxbb", "BxBB", 2),
    )
}


def built_in(name: str) -> BerthierScale:
    return _SCALES[name]
