"""Refuses to add up statistics whose ratings are on different scales."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from fastchain.analysis.stats import Stats
from fastchain.engine.engine import Engine
from fastchain.errors import FastchainError, escaped
from fastchain.scales.bands import BANDS
from fastchain.scales.ladder import ladder_title, unchanged_below
from fastchain.scales.lookup import load
from fastchain.scales.registry import BUILT_IN
from fastchain.sudoku.puzzles import from_texts

_SAMPLES = 4  # the lowest ratings, which are the quickest to check


@cache
def _gives(name: str, rating: float, puzzle: str) -> bool:
    engine = Engine(load(name, max_rating=rating), 1, counted=False)
    return bool(engine.grade(from_texts([puzzle])).score("rating")[0] == rating)


def _names(stats: Stats) -> list[str]:
    """Return the ladders that the counts can be from. A text file does not record that."""
    if stats.ladder:
        return [stats.ladder["name"]]
    names = [name for name in BUILT_IN if {*load(name).names} == stats.techniques.keys()]
    if stats.whole and len(names) > 1:  # the three scales of trials have the same columns
        samples = sorted((kind[0], puzzle) for kind, puzzle in stats.samples.items())[:_SAMPLES]
        return [name for name in names if all(_gives(name, *each) for each in samples)] or names
    return names


def _title(stats: Stats) -> str:
    if stats.ladder:
        return ladder_title(stats.ladder)
    title = " or ".join(_names(stats)) or f"a ladder of {len(stats.techniques)} techniques"
    names = stats.band_names
    return title if names == BANDS else f"{title} with the bands {', '.join(names)}"


def _share_bands(first: Stats, second: Stats) -> bool:
    """Return False if two counts have different bands. A text file shows only their names."""
    if first.ladder and second.ladder:
        return first.ladder.get("bands") == second.ladder.get("bands")
    recorded = (stats.band_names for stats in (first, second) if stats.ladder)
    return all({*first.bands, *second.bands} <= {*names} for names in recorded)


def _agree(first: Stats, second: Stats) -> bool:
    if first.techniques.keys() != second.techniques.keys() or not _share_bands(first, second):
        return False
    if not (first.ladder and second.ladder):
        names = [{*_names(each)} for each in (first, second)]
        return not all(each & {*BUILT_IN} for each in names) or bool(names[0] & names[1])
    one, other = first.ladder, second.ladder
    if len({(each["name"], each["options"].get("max_links")) for each in (one, other)}) > 1:
        return False
    older, stats = (one, first) if one["version"] < other["version"] else (other, second)
    is_unchanged = max(stats.ratings, default=0) < unchanged_below(older)
    return one["version"] == other["version"] or is_unchanged


def check_one_scale(parts: Sequence[tuple[str, Stats]]) -> None:
    """Raise FastchainError if two of some named counts are on different scales."""
    counted = [(name, stats) for name, stats in parts if stats.rows]
    kinds: dict[tuple, tuple[str, Stats]] = {}  # a folder may have thousands of files of one kind
    for name, stats in counted if len(counted) > 1 else ():
        kind = (str(stats.ladder), max(stats.ratings, default=0), *stats.techniques, *_names(stats))
        kinds.setdefault((*kind, *stats.band_names), (name, stats))
    for (name, first), (other, second) in combinations(kinds.values(), 2):
        if not _agree(first, second):
            raise FastchainError(
                f"{escaped(name)} is graded on {_title(first)}, and {escaped(other)} on"
                f" {_title(second)}; these cannot be added up. Count each alone, or give --ladder"
                " to grade them all again"
            )
