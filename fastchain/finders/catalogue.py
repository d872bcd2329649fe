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
        ("full-house", "singles:full_house"),
        ("hidden-single", "singles:hidden_single", 2, "reach"),
        ("naked-single", "singles:naked_single"),
    ),
    *_family(
        "intersections",
        ("pointing", "intersections:pointing"),
        ("claiming", "intersections:claiming"),
    ),
    *_family(
        "subsets",
        ("naked-pair", "subsets:naked_subset", 2),
        ("hidden-pair", "subsets:hidden_subset", 2),
        ("naked-triple", "subsets:naked_subset", 3),
        ("hidden-triple", "subsets:hidden_subset", 3),
        ("naked-quad", "subsets:naked_subset", 4),
        ("hidden-quad", "subsets:hidden_subset", 4),
    ),
    *_family(
        "fish",
        ("x-wing", "subsets:basic_fish", 2),
        ("swordfish", "subsets:basic_fish", 3),
        ("jellyfish", "subsets:basic_fish", 4),
        ("finned-x-wing", "fish:finned_fish", 2),
        ("finned-swordfish", "fish:finned_fish", 3),
        ("finned-jellyfish", "fish:finned_fish", 4),
        ("franken-fish", "fish:franken_fish", 4, "size"),
        ("mutant-fish", "fish:mutant_fish", 4, "size"),
    ),
    *_family(
        "single-digit",
        ("skyscraper", "single_digit:skyscraper"),
        ("two-string-kite", "single_digit:two_string_kite"),
        ("turbot-fish", "single_digit:turbot_fish"),
        ("empty-rectangle", "single_digit:empty_rectangle"),
    ),
    *_family(
        "wings",
        ("xy-wing", "wings:xy_wing"),
        ("xyz-wing", "wings:xyz_wing"),
        ("w-wing", "wings:w_wing"),
        ("remote-pair", "wings:remote_pair"),
        ("wxyz-wing", "wings:wxyz_wing"),
    ),
    *_family(
        "uniqueness",
        ("unique-rectangle", "rectangles:unique_rectangle"),
        ("hidden-rectangle", "rectangles:hidden_rectangle"),
        ("avoidable-rectangle", "rectangles:avoidable_rectangle"),
        ("unique-loop", "unique_loops:unique_loop"),
        ("bug", "bug:bug"),
    ),
    *_family(
        "almost-locked-candidates",
        ("almost-locked-pair", "crossings:almost_locked_candidates", 2),
        ("almost-locked-triple", "crossings:almost_locked_candidates", 3),
    ),
    *_family(
        "coloring",
        ("simple-colors", "coloring:simple_colors"),
        ("multi-colors", "coloring:multi_colors"),
        ("medusa", "medusa:medusa"),
    ),
    *_family(
        "x-cycle",
        ("continuous-x-cycle", "loops:continuous_x_cycle", *_LINKS),
        ("discontinuous-x-cycle", "loops:discontinuous_x_cycle", *_LINKS),
    ),
    *_family(
        "nice-loop",
        ("continuous-nice-loop", "loops:continuous_nice_loop", *_LINKS),
        ("discontinuous-nice-loop", "loops:discontinuous_nice_loop", *_LINKS),
    ),
    *_family(
        "chains",
        ("xy-chain", "loops:xy_chain", *_LINKS),
        ("grouped-x-cycle", "loops:grouped_x_cycle", *_LINKS),
        ("grouped-nice-loop", "loops:grouped_nice_loop", *_LINKS),
        ("als-nice-loop", "als:als_nice_loop", *_LINKS),
    ),
    *_family(
        "als",
        ("sue-de-coq", "sue_de_coq:sue_de_coq"),
        ("als-xz", "als:als_xz"),
        ("als-xy-wing", "als:als_xy_wing"),
        ("als-chain", "als:als_chain", *_LINKS),
        ("death-blossom", "als:death_blossom"),
    ),
    *_family(
        "forcing",
        ("template", "overlay:template"),
        ("forcing-chain", "forcing:forcing_chain", *_LINKS),
        ("forcing-net", "forcing:forcing_net", 81, "depth"),
        ("nested-net", "forcing:nested_net", 3, "levels"),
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
