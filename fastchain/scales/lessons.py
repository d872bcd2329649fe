"""What makes a puzzle a lesson on a technique: one ladder solves it, and another does not."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fastchain.errors import FastchainError
from fastchain.finders.catalogue import CATALOGUE, Names, select, split_names
from fastchain.scales.ladder import NO_LIMIT, Rung
from fastchain.scales.ladder_files import built_in
from fastchain.scales.scale import Driven

_TWO_LINKS = "x-wing, skyscraper, two-string-kite, turbot-fish"
_ONE_DIGIT = "single-digit, simple-colors, multi-colors, x-cycle, grouped-x-cycle"
_WINGS = "xy-wing, xyz-wing, w-wing, remote-pair"
# Techniques, the least bound that they need, and those whose every step they then make too.
COVERS = (
    ("turbot-fish", 0, "skyscraper, two-string-kite"),
    ("discontinuous-x-cycle, grouped-x-cycle", 5, _TWO_LINKS),
    ("xy-chain", 7, "xy-wing"),
    ("discontinuous-nice-loop, grouped-nice-loop", 7, f"{_TWO_LINKS}, xy-wing, w-wing"),
    ("franken-fish, mutant-fish", 4, "intersections, x-wing, swordfish, jellyfish"),
    ("template", 0, f"intersections, fish, {_ONE_DIGIT}"),
    ("forcing-net", 81, f"intersections, naked-pair, hidden-pair, x-wing, {_WINGS}, {_ONE_DIGIT}"),
    ("forcing-net", 81, "medusa, nice-loop, xy-chain, grouped-nice-loop, forcing-chain"),
)


class Lesson(NamedTuple):
    """`enough` has the singles and the `taught` rungs. `too_little` has all below their first.

    A lesson has a rating from `least` to `most`, in tenths.
    """

    taught: list[Rung]
    enough: Driven
    too_little: Driven
    least: int
    most: int


def _has(rungs: Sequence[Rung], name: str, bound: int = 0) -> bool:
    return any(rung.technique == CATALOGUE[name] and rung.bound >= bound for rung in rungs)


def _covering(below: Sequence[Rung], taught: Rung) -> str | None:
    """Return a technique among some rungs that leaves nothing for a higher rung to find."""
    if _has(below, "hidden-single", 2) and _has(below, "naked-single"):
        for covers, bound, covered in COVERS:
            for name in split_names(covers):
                if _has(below, name, bound) and taught.technique in select(covered):
                    return name
    return None


def _highest_rating(ladder: Driven, taught: Sequence[Rung]) -> int:
    """Return in tenths the most that a puzzle rates if singles and some rungs solve it.

    Where other steps take a candidate from a pattern, a simpler pattern does its work, and `core`
    has those. That fails for uniqueness, and is not known of a user's own technique.
    """
    most = max(rung.rating for rung in taught)
    simpler = {rung for rung in built_in("core").rungs if rung.rating <= most}
    is_known = all(rung.technique.family not in ("uniqueness", "custom") for rung in taught)
    return most if is_known and simpler <= {*ladder.rungs} else NO_LIMIT


def lesson_on(ladder: Driven, names: Names) -> Lesson:
    """Return the lesson on some techniques. Raise FastchainError if no puzzle can be one."""
    ladder.check_option("teaches")
    if not (chosen := ladder.names_among(names)):
        raise FastchainError("teaches needs the name of a technique or family")
    taught = [rung for rung in ladder.rungs if rung.technique.name in chosen]
    taught = [rung for rung in taught if rung.technique.family != "singles"] or taught
    refusal = f"no puzzle teaches {', '.join(split_names(names))} on the {ladder.name} ladder"
    if min(rung.rating for rung in taught) > ladder.limit:
        raise FastchainError(f"{refusal}: it is rated over the limit of {ladder.limit / 10}")
    first = ladder.rungs.index(taught[0])
    below, least = ladder.rungs[:first], min(rung.rating for rung in ladder.rungs[first:])
    if all(covers := [_covering(below, rung) for rung in taught]):
        raise FastchainError(f"{refusal}: {covers[0]} comes before it, and makes all its steps")
    enough, too_little = ladder.narrowed(only=chosen), replace(ladder, rungs=below)
    return Lesson(taught, enough, too_little, least, _highest_rating(ladder, taught))
