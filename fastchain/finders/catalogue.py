"""The catalogue: every technique's name, family and finder. It does not import numba."""

from collections.abc import Iterable
from dataclasses import dataclass

from fastchain.errors import FastchainError, unknown

DEFAULT_LINKS = 24


@dataclass(frozen=True)
class Technique:
    """`bound` is what the finder gets unless a rung says otherwise.

    `unit` names what the bound counts. Where it is empty, the bound is part of the definition.
    """

    name: str
    family: str
    finder: str
    bound: int = 0
    unit: str = ""


def _family(family: str, *rows: tuple) -> list[Technique]:
    return [
        Technique(name, family, f"fastchain.finders.{finder}", *bound)
        for name, finder, *bound in rows
    ]


_LINKS = (DEFAULT_LINKS, "links")
_TECHNIQUES = [
    *_family(
        "singles",
        ("full-house", "patterns.singles:full_house"),
        ("hidden-single", "patterns.singles:hidden_single", 2, "reach"),
        ("naked-single", "patterns.singles:naked_single"),
    ),
    *_family(
        "intersections",
        ("pointing", "patterns.intersections:pointing"),
        ("claiming", "patterns.intersections:claiming"),
    ),
    *_family(
        "subsets",
        ("naked-pair", "patterns.subsets:naked_subset", 2),
        ("hidden-pair", "patterns.subsets:hidden_subset", 2),
        ("naked-triple", "patterns.subsets:naked_subset", 3),
        ("hidden-triple", "patterns.subsets:hidden_subset", 3),
        ("naked-quad", "patterns.subsets:naked_subset", 4),
        ("hidden-quad", "patterns.subsets:hidden_subset", 4),
    ),
    *_family(
        "fish",
        ("x-wing", "patterns.subsets:basic_fish", 2),
        ("swordfish", "patterns.subsets:basic_fish", 3),
        ("jellyfish", "patterns.subsets:basic_fish", 4),
        ("finned-x-wing", "patterns.fish:finned_fish", 2),
        ("finned-swordfish", "patterns.fish:finned_fish", 3),
        ("finned-jellyfish", "patterns.fish:finned_fish", 4),
        ("franken-fish", "patterns.fish:franken_fish", 4, "size"),
        ("mutant-fish", "patterns.fish:mutant_fish", 4, "size"),
    ),
    *_family(
        "single-digit",
        ("skyscraper", "patterns.single_digit:skyscraper"),
        ("two-string-kite", "patterns.single_digit:two_string_kite"),
        ("turbot-fish", "patterns.single_digit:turbot_fish"),
        ("empty-rectangle", "patterns.single_digit:empty_rectangle"),
    ),
    *_family(
        "wings",
        ("xy-wing", "patterns.wings:xy_wing"),
        ("xyz-wing", "patterns.wings:xyz_wing"),
        ("w-wing", "patterns.wings:w_wing"),
        ("remote-pair", "patterns.wings:remote_pair"),
        ("wxyz-wing", "patterns.wings:wxyz_wing"),
    ),
    *_family(
        "uniqueness",
        ("unique-rectangle", "patterns.rectangles:unique_rectangle"),
        ("hidden-rectangle", "patterns.rectangles:hidden_rectangle"),
        ("avoidable-rectangle", "patterns.rectangles:avoidable_rectangle"),
        ("unique-loop", "patterns.unique_loops:unique_loop"),
        ("bug", "patterns.bug:bug"),
    ),
    *_family(
        "almost-locked-candidates",
        ("almost-locked-pair", "patterns.crossings:almost_locked_candidates", 2),
        ("almost-locked-triple", "patterns.crossings:almost_locked_candidates", 3),
    ),
    *_family(
        "coloring",
        ("simple-colors", "patterns.coloring:simple_colors"),
        ("multi-colors", "patterns.coloring:multi_colors"),
        ("medusa", "patterns.medusa:medusa"),
    ),
    *_family(
        "x-cycle",
        ("continuous-x-cycle", "chains.loops:continuous_x_cycle", *_LINKS),
        ("discontinuous-x-cycle", "chains.loops:discontinuous_x_cycle", *_LINKS),
    ),
    *_family(
        "nice-loop",
        ("continuous-nice-loop", "chains.loops:continuous_nice_loop", *_LINKS),
        ("discontinuous-nice-loop", "chains.loops:discontinuous_nice_loop", *_LINKS),
    ),
    *_family(
        "chains",
        ("xy-chain", "chains.loops:xy_chain", *_LINKS),
        ("grouped-x-cycle", "chains.loops:grouped_x_cycle", *_LINKS),
        ("grouped-nice-loop", "chains.loops:grouped_nice_loop", *_LINKS),
        ("als-nice-loop", "chains.als:als_nice_loop", *_LINKS),
    ),
    *_family(
        "als",
        ("sue-de-coq", "patterns.sue_de_coq:sue_de_coq"),
        ("als-xz", "chains.als:als_xz"),
        ("als-xy-wing", "chains.als:als_xy_wing"),
        ("als-chain", "chains.als:als_chain", *_LINKS),
        ("death-blossom", "chains.als:death_blossom"),
    ),
    *_family(
        "forcing",
        ("template", "patterns.overlay:template"),
        ("forcing-chain", "chains.forcing:forcing_chain", *_LINKS),
        ("forcing-net", "chains.forcing:forcing_net", 81, "depth"),
        ("nested-net", "chains.forcing:nested_net", 3, "levels"),
    ),
]
CATALOGUE = {technique.name: technique for technique in _TECHNIQUES}
BASICS = ("singles", "intersections", "subsets")

Names = str | Iterable[str]


def split_names(names: Names) -> list[str]:
    """The names in one string or several, each of which may hold many, separated by commas."""
    joined = names if isinstance(names, str) else ",".join(names)
    return [word.strip().lower() for word in joined.split(",") if word.strip()]


def select(names: Names, known: Iterable[Technique] = ()) -> list[Technique]:
    """The techniques meant by some names of techniques or families, or by `basics`.

    `known` adds to the catalogue.
    """
    techniques = list((CATALOGUE | {technique.name: technique for technique in known}).values())
    chosen: dict[Technique, None] = {}
    for word in split_names(names):
        families = BASICS if word == "basics" else (word,)
        matches = [t for t in techniques if t.name == word or t.family in families]
        if not matches:
            valid = {"basics", *(t.name for t in techniques), *(t.family for t in techniques)}
            raise FastchainError(unknown("technique", word, sorted(valid)))
        chosen |= dict.fromkeys(matches)
    return list(chosen)
