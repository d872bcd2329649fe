"""A ladder, and the options that narrow it."""

import hashlib
import json
import math
import numbers
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, Self, TypedDict, Unpack

from fastchain.errors import FastchainError, escaped
from fastchain.finders.catalogue import Names, Technique, select, split_names
from fastchain.scales.bands import BAND_LIMITS, Bands, BandSource, load_bands
from fastchain.scales.layouts import MAX_RUNGS, MAX_TECHNIQUES

NO_LIMIT = 9999


class LadderOptions(TypedDict, total=False):
    """The options that change a ladder, in every call that takes one. None leaves one unset."""

    only: Names | None  # keep the singles and these techniques or families
    without: Names | None  # drop these, whatever `only` says
    max_links: int | None  # cap every loop and chain
    max_rating: float | None  # give up on a puzzle that needs more
    bands: BandSource | None  # a TOML file or a dictionary with your own bands


@dataclass(frozen=True)
class Rung:
    """A technique with a bound, a rating in whole tenths, and a weight in the effort."""

    technique: Technique
    rating: int
    bound: int
    weight: float = 0.0


@dataclass(frozen=True)
class Ladder:
    """A named, versioned list of rungs, in the order in which its driver tries them."""

    name: str
    version: int
    rungs: tuple[Rung, ...]
    band_limits: tuple[int, ...] = BAND_LIMITS  # of the five usual bands, in tenths
    limit: int = NO_LIMIT  # --max-rating, in tenths
    options: dict[str, Any] = field(default_factory=dict, compare=False)  # how it was narrowed
    own_bands: Bands | None = field(default=None, kw_only=True)  # these replace the usual ones

    @cached_property
    def techniques(self) -> tuple[Technique, ...]:
        """The techniques, each once, in the order of its first rung."""
        return tuple(dict.fromkeys(rung.technique for rung in self.rungs))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(technique.name for technique in self.techniques)

    @cached_property
    def quick_rungs(self) -> int:
        """The number of leading rungs whose searches surely end in a moment."""
        return len(list(takewhile(lambda rung: rung.technique.is_quick, self.rungs)))

    @cached_property
    def bands(self) -> Bands:
        return self.own_bands or Bands.usual(self.band_limits)

    def describe(self) -> dict[str, Any]:
        """Return what a stored result should record about how it was graded."""
        described = {"name": self.name, "version": self.version, "options": dict(self.options)}
        return described | ({"bands": self.own_bands.describe()} if self.own_bands else {})

    def identity(self) -> dict[str, Any]:
        """Return `describe`, with a digest that shows an edit under the same name and version."""
        rungs = [(r.technique.name, r.rating, _recorded_bound(r), r.weight) for r in self.rungs]
        bands = self.own_bands.listed if self.own_bands else self.band_limits
        digest = hashlib.sha256(json.dumps([rungs, bands]).encode()).hexdigest()
        return self.describe() | {"rungs": digest}

    def check_size(self) -> None:
        if len(self.rungs) > MAX_RUNGS or len(self.techniques) > MAX_TECHNIQUES:
            raise FastchainError(f"at most {MAX_RUNGS} rungs and {MAX_TECHNIQUES} techniques fit")

    def check_option(self, option: str) -> None:
        """Raise FastchainError if this kind of ladder does not take an option."""

    def check_score(self, score: str, purpose: str) -> None:
        """Raise FastchainError if this kind of ladder does not give a score."""

    def narrowed(self, **asked: Unpack[LadderOptions]) -> Self:
        """Return the ladder with some options applied. Raise TypeError for an unknown one."""
        for option, value in asked.items():
            if option not in LadderOptions.__annotations__:
                raise TypeError(f"unexpected keyword argument '{option}'")
            if value is not None:
                self.check_option(option)
        rungs, limit, options = list(self.rungs), self.limit, dict(self.options)
        if (only := asked.get("only")) is not None:
            options["only"] = only = split_names(only)
            kept = self.names_among(only)
            rungs = [
                r for r in rungs if r.technique.name in kept or r.technique.family == "singles"
            ]
        if (without := asked.get("without")) is not None:
            without = split_names(without)
            dropped = [technique.name for technique in select(without, self.techniques)]
            options["without"] = [*options.get("without", []), *without]
            rungs = [rung for rung in rungs if rung.technique.name not in dropped]
        if (max_links := asked.get("max_links")) is not None:
            options["max_links"] = check_links(max_links)
            rungs = _with_links(rungs, max_links)
        if (max_rating := asked.get("max_rating")) is not None:
            limit = min(limit, math.floor(tenths(max_rating, "max_rating") + 1e-6))
            options["max_rating"] = limit / 10
        bands = self.own_bands
        if (source := asked.get("bands")) is not None:
            bands = load_bands(source)
            for score in bands.scores:
                self.check_score(score, "for the bands to limit")
        return replace(self, rungs=tuple(rungs), limit=limit, options=options, own_bands=bands)

    def names_among(self, names: Names) -> list[str]:
        """Return the ladder's techniques among some names. Refuse a name that selects none."""
        kept = []
        for word in split_names(names):
            here = [t.name for t in select(word, self.techniques) if t.name in self.names]
            if not here:
                raise FastchainError(
                    f"'{word}' is not among the rungs in use of the {self.name} ladder"
                )
            kept += here
        return list(dict.fromkeys(kept))


def _recorded_bound(rung: Rung) -> int:
    """Return a bound as the records of stopped runs have it: 0 for two clusters of Multi-Colors."""
    return 0 if (rung.technique.unit, rung.bound) == ("clusters", 2) else rung.bound


def ladder_title(described: dict[str, Any]) -> str:
    """Put into words the name, version and options that `Ladder.describe` gave."""
    settings = [f"version {described['version']}"]
    for name, value in described["options"].items():
        words = ",".join(value) if isinstance(value, list) else value
        settings.append(f"--{name.replace('_', '-')} {words}")
    bands = " with your own bands" if "bands" in described else ""
    return escaped(f"{described['name']} ({' '.join(settings)}){bands}")


def tenths(rating: float, what: str) -> float:
    """Return a user's rating in tenths. Raise FastchainError unless it is a number from 0 up."""
    if isinstance(rating, bool) or not isinstance(rating, numbers.Real) or not rating >= 0:
        raise FastchainError(f"{what} must be a number of 0 or more, not {rating!r}")
    return min(10 * float(rating), NO_LIMIT)


def check_links(max_links: int) -> int:
    if not isinstance(max_links, numbers.Integral) or not 2 <= max_links <= 10_000:
        raise FastchainError(f"max_links must be a whole number from 2 to 10000, not {max_links!r}")
    return int(max_links)


def _with_links(rungs: list[Rung], links: int) -> list[Rung]:
    """Cap each rung that counts links, and let the last of each technique reach the cap."""
    last = {rung.technique: rung for rung in rungs}
    capped: dict[tuple[Technique, int], Rung] = {}
    for rung in rungs:
        bound = rung.bound
        if rung.technique.unit == "links":
            bound = links if rung is last[rung.technique] else min(bound, links)
        capped.setdefault((rung.technique, bound), replace(rung, bound=bound))
    return list(capped.values())


# [name, version]: the lowest rating whose results differ in the current version
_FIRST_CHANGE = {(name, 1): 10.0 for name in ("core", "standard", "full")}


def unchanged_below(older: dict[str, Any]) -> float:
    """Return the rating below which results on an older ladder still hold, or 0 if none do.

    `older` is what `Ladder.describe` gave for it.
    """
    return _FIRST_CHANGE.get((older["name"], older["version"]), 0)


@dataclass(frozen=True)
class TechniqueInfo:
    """A technique, with the (rating, bound) of each of its `rungs`. A ladder may have none.

    `unit` says what a bound counts; where there is nothing to bound, it is empty and bounds are
    None. `description` gives the pattern and why it is sound.
    """

    name: str
    family: str
    rungs: list[tuple[float, int | None]]
    unit: str
    description: str
