"""Bands: the named levels of difficulty, each with the highest rating, effort and seconds in it."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, cast
from unicodedata import normalize

import numpy as np

from fastchain.errors import FastchainError, escaped, naming, unknown
from fastchain.system.decoding import read_toml

BANDS = ("easy", "medium", "hard", "expert", "extreme")
BAND_LIMITS = (23, 40, 69, 87)  # the highest rating in each band but the last, in tenths
_REST, _LIMITED = BANDS[-1], ("rating", "effort", "seconds")


def label_key(label: str) -> str:
    """Return what two labels share if they differ only in case and outer spaces."""
    return normalize("NFC", label.strip().casefold())


class Band(NamedTuple):
    """A name, and the highest value of each score that it limits."""

    name: str
    limits: tuple[tuple[str, float], ...] = ()

    def highest(self, score: str) -> float:
        return dict(self.limits).get(score, math.inf)


@dataclass(frozen=True)
class Bands:
    """Some bands, easiest first. A puzzle gets the first whose limits all hold.

    The last of `listed` has no limit, and may have the name of an earlier one.
    """

    listed: tuple[Band, ...]

    @classmethod
    def usual(cls, limits: Iterable[int]) -> Self:
        """Return the five usual bands, given the highest rating of four of them in tenths."""
        pairs = zip(BANDS, limits, strict=False)
        return cls((*(Band(name, (("rating", most / 10),)) for name, most in pairs), Band(_REST)))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(band.name for band in self.listed))

    @cached_property
    def scores(self) -> tuple[str, ...]:
        """The scores that some band limits."""
        return tuple(dict.fromkeys(score for band in self.listed for score, _ in band.limits))

    def describe(self) -> dict[str, dict[str, float]]:
        """Return a table from which `from_table` makes bands with the same results."""
        table: dict[str, dict[str, float]] = {}
        for band in self.listed:
            table.setdefault(band.name, dict(band.limits))
        return table

    def numbers(self, score: Callable[[str], np.ndarray], rows: int) -> np.ndarray:
        """Return each row's index into `names`, given a function from a score to its column."""
        columns = {name: score(name) for name in self.scores}
        found = np.empty(rows, np.intp)
        for band in reversed(self.listed):
            holds: Any = True
            for name, most in band.limits:
                holds &= columns[name] <= most
            found[holds] = self.names.index(band.name)
        return found

    def possible_at(self, rating: float) -> set[int]:
        """Return the indices of the bands that a puzzle with this rating may be in."""
        found = set()
        for band in self.listed:
            if rating <= band.highest("rating"):
                found.add(self.names.index(band.name))
                if all(score == "rating" for score, _ in band.limits):
                    break
        return found

    def named(self, names: str | Iterable[str]) -> list[int]:
        """Return the indices of some bands. Commas separate names, unless one name has them."""
        known, found = {label_key(name): index for index, name in enumerate(self.names)}, []
        for given in map(str, [names] if isinstance(names, str | int) else names):
            for word in [given] if label_key(given) in known else given.split(","):
                if label_key(word) in known:
                    found.append(known[label_key(word)])
                elif word.strip():
                    raise FastchainError(unknown("band", word.strip(), self.names))
        return found


BandSource = str | os.PathLike[str] | Mapping[Any, Any] | Bands


def _band(name: str, value: Any) -> Band:
    limits = value if isinstance(value, Mapping) else {"rating": value}
    for score, most in limits.items():
        if score not in _LIMITED:
            raise FastchainError(unknown("limit", str(score), _LIMITED))
        if (
            isinstance(most, bool)
            or not isinstance(most, numbers.Real)
            or not 0 <= cast(float, most) < 1e17
        ):
            raise FastchainError(f"its highest {score} must be a number of 0 or more, not {most!r}")
    return Band(name, tuple((score, float(limits[score])) for score in _LIMITED if score in limits))


def from_table(table: Any) -> Bands:
    """Return the bands of a user's table. Raise FastchainError for one that no puzzle can get."""
    if not isinstance(table, Mapping) or not table:
        raise FastchainError(f"bands must be a table of names and their limits, not {table!r}")
    listed: list[Band] = []
    for key, value in table.items():
        if not (name := str(key).strip()) or escaped(name) != name:
            raise FastchainError(f"bands: {key!r} cannot be a name")
        with naming(f"band '{name}'"):
            band = _band(name, value)
            for earlier in listed:
                if label_key(earlier.name) == label_key(name):
                    raise FastchainError(f"it has the name of '{earlier.name}'")
                if all(band.highest(score) <= most for score, most in earlier.limits):
                    taken = f"'{earlier.name}' takes all its puzzles"
                    raise FastchainError(f"{taken}; the limits must rise, easiest first")
        listed.append(band)
    if listed[-1].limits:
        listed.append(Band(next((b.name for b in listed if label_key(b.name) == _REST), _REST)))
    return Bands(tuple(listed))


def is_usual(table: Any) -> bool:
    """Return whether the table of a ladder file only moves the limits of the usual bands."""
    return isinstance(table, dict) and all(
        name in BANDS[:-1] and not isinstance(value, dict) for name, value in table.items()
    )


def usual_limits(table: dict[str, Any]) -> tuple[int, ...]:
    """Return in tenths the limits of the usual bands, some of which a table has moved."""
    limits = tuple(
        whole_tenths(table[band], f"bands.{band}") if band in table else usual
        for band, usual in zip(BANDS, BAND_LIMITS, strict=False)
    )
    if list(limits) != sorted(limits):
        pairs = zip(BANDS, limits, strict=False)
        listed = ", ".join(f"{band} {limit / 10}" for band, limit in pairs)
        advice = f"to have only the bands that you list, end them with {_REST} = {{}}"
        raise FastchainError(f"the band limits must rise, but they are {listed}; {advice}")
    return limits


def whole_tenths(rating: Any, what: str) -> int:
    """Return a rating of a ladder file in tenths. Raise FastchainError if it is none."""
    if type(rating) not in (int, float) or not 0 < rating < 100:
        raise FastchainError(f"{what} must be a number from 0.1 to 99.9, not {rating!r}")
    if not math.isclose(10 * rating, round(10 * rating)):
        raise FastchainError(f"{what} must be in whole tenths, not {rating}")
    return round(10 * rating)


def _of_file(data: dict[str, Any]) -> Bands:
    if "bands" not in data:
        raise FastchainError("it has no table [bands]")
    if ("rungs" in data or "extends" in data) and is_usual(data["bands"]):  # a ladder file
        return Bands.usual(usual_limits(data["bands"]))
    return from_table(data["bands"])


def load_bands(source: BandSource) -> Bands:
    """Return the bands of a TOML file or of a dictionary."""
    if isinstance(source, str | os.PathLike):
        return read_toml(Path(source), "the bands", _of_file)
    return source if isinstance(source, Bands) else from_table(source)
